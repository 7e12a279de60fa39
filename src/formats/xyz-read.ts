/**
 * Lines of x, y and height on a regular grid, in any order. GDAL's reader is not used, because it needs the lines
 * sorted, and turns a word that is not a number into 0.
 */
import { InputError } from '../core/errors.ts';
import { MAX_SIDE } from '../core/grid.ts';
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

function firstLines(bytes: Uint8Array): string[] {
  return headOf(bytes, HEAD_BYTES).split(/\r\n|\r|\n/);
}

export function isXyz(bytes: Uint8Array, name: string): boolean {
  if (/\.xyz$/i.test(name)) return true;
  const isPoint = (line: string): boolean => line.length < 100 && line.split(',').length < 5 && POINT_LINE.test(line);
  return firstLines(bytes).slice(0, 12).filter(isPoint).length >= 4;
}

/** Calls `visit` with each point, after any lines of titles. */
function readPoints(bytes: Uint8Array, visit: (x: number, y: number, z: number) => void): void {
  const lines = firstLines(bytes);
  const start = Math.max(
    lines.findIndex((line) => /^[\s"]*[+\-−]?[.,]?\d[^a-df-z]*(nan\W*)?$/i.test(line)),
    0,
  );
  const latitudeFirst = /^\W*(lat|y\b|north)/i.test(lines.slice(0, start).findLast((line) => /\w/.test(line)) ?? '');
  const words = new Tokenizer(bytes);
  words.commasSeparate = /,\s/.test(lines[start]) || !/\d"?[\s;]+"?[-+−\d]/.test(lines[start]);
  let more = words.next();
  while (more && words.line <= start) more = words.next();
  const point = [0, 0, 0];
  while (more) {
    const { line } = words;
    let count = 0;
    for (; more && words.line === line; more = words.next()) point[Math.min(count++, 2)] = words.number();
    if (count !== 3 || Number.isNaN(point[0] + point[1])) {
      throw new InputError(`Line ${line} has ${count} values, and each line needs three: x, y and height. Correct it.`);
    }
    if (latitudeFirst) visit(point[1], point[0], point[2]);
    else visit(point[0], point[1], point[2]);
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
