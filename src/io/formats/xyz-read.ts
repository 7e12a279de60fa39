/**
 * Lines of x, y and height on a regular grid, in any order. GDAL's reader is not used, because it needs the lines
 * sorted, and turns a word that is not a number into 0.
 */
import { InputError } from '../../core/errors.ts';
import { MAX_SIDE } from '../../core/grid.ts';
import { ALREADY_METRES, type Raster, sampledRows } from './raster.ts';
import { headOf } from './text.ts';
import { Tokenizer } from './tokenizer.ts';

const HEAD_BYTES = 4096;
/** A point may lie this far from its cell's centre, in cells: files round their coordinates. */
const MAX_OFFSET_CELLS = 0.2;
/** Scattered points with rounded coordinates lie on a grid too, but a nearly empty one. */
const MIN_FILLED_SHARE = 0.02;
const MAX_CELLS = 4 * MAX_SIDE ** 2;
const NOT_A_GRID =
  'The points do not lie on a regular grid. If they are a point cloud, make a grid of them first, for example with gdal_grid.';
const NUMBER = '"?[+-]?[\\d.,]*\\d[\\d.,]*(e[+-]?\\d+)?"?';
const POINT_LINE = new RegExp(`^\\s*${NUMBER}([\\s;]+|,\\s*)${NUMBER}([\\s;]+|,\\s*)${NUMBER}[\\s;,]*$`, 'i');

const STARTS_WITH_POSITION = /^[\s"]*[+\-−]?[.,]?\d[\d.e+-]*[\s",;]+[+\-−]?[.,]?\d/i;
const COLUMN_NAMES = [
  /^(x(?![a-z])|lon|lng|east)/i,
  /^(y(?![a-z])|lat|north)/i,
  /^(z(?![a-z])|elev|height|alt|value)/i,
];

function firstLines(bytes: Uint8Array): string[] {
  return headOf(bytes, HEAD_BYTES).split(/\r\n|\r|\n/);
}

/** Which of a line's values are x, y and height, and how many it has. */
interface Columns {
  readonly chosen: readonly number[];
  readonly count: number;
}

function namedColumns(titles: string): Columns | undefined {
  const names = titles.split(/[,;\t]/.test(titles) ? /[,;\t]/ : ' ').filter((name) => /\w/.test(name));
  const chosen = COLUMN_NAMES.map((pattern) => names.findIndex((name) => pattern.test(name.replace(/^\W+/, ''))));
  if (names.length === 3 && chosen[0] >= 0 && chosen[1] >= 0) chosen[2] = 3 - chosen[0] - chosen[1];
  return chosen.includes(-1) ? undefined : { chosen, count: names.length };
}

export function isXyz(bytes: Uint8Array, name: string): boolean {
  if (/\.xyz$/i.test(name)) return true;
  const lines = firstLines(bytes).slice(0, 12);
  const isPoint = (line: string): boolean => line.length < 100 && line.split(',').length < 5 && POINT_LINE.test(line);
  return lines.filter(isPoint).length >= 4 || (/\.(csv|txt)$/i.test(name) && lines.some(namedColumns));
}

/** Calls `visit` with each point, after any lines of titles. */
function readPoints(bytes: Uint8Array, visit: (x: number, y: number, z: number) => void): void {
  const lines = firstLines(bytes);
  const titles = lines.slice(0, 12).findIndex(namedColumns);
  const { chosen, count: expected } = namedColumns(lines[titles] ?? '') ?? { chosen: [0, 1, 2], count: 3 };
  const start = Math.max(
    lines.findIndex((line, index) => index > titles && (titles < 0 ? STARTS_WITH_POSITION : /\d/).test(line)),
    titles + 1,
  );
  const words = new Tokenizer(bytes);
  const first = lines[start] ?? '';
  words.commasSeparate = /,\s/.test(first) || !/\d"?[\s;]+"?[-+−\d]/.test(first) || /,/.test(lines[titles] ?? '');
  let more = words.next();
  while (more && words.line <= start) more = words.next();
  const point = [0, 0, 0];
  while (more) {
    const { line } = words;
    let count = 0;
    for (; more && words.line === line; more = words.next()) {
      const slot = chosen.indexOf(count++);
      if (slot >= 0) point[slot] = words.number();
    }
    if (count !== expected || Number.isNaN(point[0] + point[1])) {
      throw new InputError(
        `Line ${line} has ${count} values where ${expected} are expected, with x, y and a height among them. Correct it.`,
      );
    }
    visit(point[0], point[1], point[2]);
  }
  words.checkCommas();
}

/** The even spacing that the distinct coordinates have, of which some may be missing. */
function axisOf(coordinates: ReadonlySet<number>): { first: number; step: number; count: number } {
  const sorted = Float64Array.from(coordinates).sort();
  const gaps = sorted.subarray(1).map((value, i) => value - sorted[i]);
  const usual = gaps.toSorted()[Math.floor((gaps.length - 1) / 2)];
  const steps = gaps.reduce((sum, gap) => sum + Math.round(gap / usual), 0);
  const [first] = sorted;
  const step = Number(((sorted[sorted.length - 1] - first) / steps).toPrecision(12));
  const offset = (value: number): number => Math.abs((value - first) / step - Math.round((value - first) / step));
  if (!(step > 0) || sorted.some((value) => offset(value) > MAX_OFFSET_CELLS)) throw new InputError(NOT_A_GRID);
  return { first, step, count: steps + 1 };
}

export function readXyz(bytes: Uint8Array): Raster {
  const [xs, ys] = [new Set<number>(), new Set<number>()];
  let points = 0;
  readPoints(bytes, (x, y) => {
    points++;
    if (xs.add(x).size * ys.add(y).size > MAX_CELLS) throw new InputError(NOT_A_GRID);
  });
  if (points === 0) throw new InputError('The file lists no points. Export it again.');
  const [east, north] = [axisOf(xs), axisOf(ys)];
  const [width, height] = [east.count, north.count];
  if (width * height > Math.min(MAX_CELLS, points / MIN_FILLED_SHARE)) throw new InputError(NOT_A_GRID);
  const values = new Float32Array(width * height).fill(NaN);
  readPoints(bytes, (x, y, z) => {
    const cell = Math.round((y - north.first) / north.step) * width + Math.round((x - east.first) / east.step);
    if (!Number.isNaN(values[cell]) && values[cell] !== Math.fround(z)) {
      throw new InputError(`The point (${x}, ${y}) has two different heights. Remove one.`);
    }
    values[cell] = z;
  });
  const missing = width * height - points;
  return {
    format: 'XYZ',
    width,
    height,
    rows: (window) => sampledRows(width, window, (cell) => values[cell]),
    southUp: true,
    toMetres: ALREADY_METRES,
    georeference: {
      origin: [east.first - east.step / 2, north.first + (height - 0.5) * north.step],
      step: [east.step, north.step],
      frame: 'local',
    },
    warnings:
      missing > 0 ? [`The file has no point for ${missing} of the grid's cells, which were read as voids.`] : [],
  };
}
