/** River splines and scatter points, in the axes, the origin and the units of a target. */
import { TREE_SPACING_M } from '../../cartography/materials.ts';
import { placeOf } from '../../core/coordinates.ts';
import { discard } from '../../core/discard.ts';
import { type Grid, meanCellSizeM, type Rect, wholeRect } from '../../core/grid.ts';
import { hash } from '../../core/hash.ts';
import { clamp } from '../../core/math.ts';
import { interpolate } from '../../core/raster.ts';
import { simplify } from '../../landforms/rivers/line.ts';
import { utf8 } from '../formats/pieces.ts';
import { spanM } from './layout.ts';
import { materialWeights } from './masks-cover.ts';
import type { MapSource } from './masks-source.ts';
import { waterMask } from './masks-water.ts';
import { plainNamesOf } from './material-files.ts';
import type { ExportPlan } from './plan.ts';
import { GODOT_SPACING } from './targets.ts';
import type { Stream, WaterPoint } from './water-surface.ts';

/** A map that would have more places to try than this has its trees further apart. */
const MOST_PLACES = 250_000;
/** Of the places on a material of each texture, the share that has a tree or a rock. */
const DENSITIES: Readonly<Record<string, readonly [kind: string, share: number]>> = {
  trees: ['tree', 0.9],
  scree: ['rock', 0.25],
  rock: ['rock', 0.06],
};
/** A spline strays from its river by at most this share of a cell. */
const STRAY_CELLS = 0.1;

export interface Axes {
  /** As a sentence. */
  readonly described: string;
  /** Of lengths. */
  readonly perM: number;
  point(column: number, row: number, heightM: number): number[];
}

function rounded(value: number): number {
  return Number(value.toFixed(3));
}

/** They put a point on the terrain that the export's notes set up. */
export function axesOf(map: Grid, { target, layout }: ExportPlan): Axes {
  const [widthM, lengthM] = spanM(layout.grid);
  const of = (
    described: string,
    perM: number,
    order: (eastM: number, southM: number, upM: number) => number[],
  ): Axes => ({
    described,
    perM,
    point: (column, row, heightM) =>
      order((column * widthM) / (map.width - 1), (row * lengthM) / (map.height - 1), heightM).map((metres) =>
        rounded(metres * perM),
      ),
  });
  const cellM = meanCellSizeM(layout.grid);
  switch (target) {
    case 'unreal':
      return of('Centimetres from the north-west sample: x is east, y is south and z is up', 100, (east, south, up) => [
        east,
        south,
        up,
      ]);
    case 'unity':
      return of('Metres from the south-west sample: x is east, y is up and z is north', 1, (east, south, up) => [
        east,
        up,
        (layout.size.height - 1) * layout.grid.cellSizeM[1] - south,
      ]);
    case 'godot':
      return of(
        'Godot units from the north-west sample: x is east, y is up and z is south',
        clamp(cellM, GODOT_SPACING.least, GODOT_SPACING.most) / cellM,
        (east, south, up) => [east, up, south],
      );
    case 'blender':
      return of('Metres from the centre: x is east, y is north and z is up', 1, (east, south, up) => [
        east - widthM / 2,
        lengthM / 2 - south,
        up,
      ]);
  }
  return {
    described: 'The map’s own coordinates, and z is metres up',
    perM: 1,
    point: (column, row, heightM) => [...placeOf(map, [column, row]), rounded(heightM)],
  };
}

function thinned(line: readonly WaterPoint[], cellM: number): WaterPoint[] {
  const error = (point: number, first: number, last: number): number => {
    const [own, a, b] = [point, first, last].map((index) => [line[index].x, line[index].y, line[index].levelM / cellM]);
    const along = b.map((value, axis) => value - a[axis]);
    const share = clamp(
      along.reduce((sum, value, axis) => sum + value * (own[axis] - a[axis]), 0) / Math.hypot(...along) ** 2 || 0,
      0,
      1,
    );
    return Math.hypot(...own.map((value, axis) => value - a[axis] - share * along[axis])) / STRAY_CELLS;
  };
  return simplify(line.length, error).map((index) => line[index]);
}

/** JSON, with a reach to a line. */
export function writeSplines(grid: Grid, streams: readonly Stream[], axes: Axes): Uint8Array {
  const reaches = streams.map(({ line: whole, properties, dischargeM3PerS }) => {
    const line = thinned(whole, meanCellSizeM(grid));
    return JSON.stringify({
      ...properties,
      discharge: Number(dischargeM3PerS.toPrecision(5)),
      points: line.map(({ x, y, levelM }) => axes.point(x, y, levelM)),
      widths: line.map(({ widthM }) => rounded(widthM * axes.perM)),
      depths: line.map(({ depthM }) => rounded(depthM * axes.perM)),
    });
  });
  return utf8(`{"thalweg":"splines","axes":${JSON.stringify(axes.described)},"rivers":[\n${reaches.join(',\n')}\n]}\n`);
}

/** Of the places that are tried on a map, or on each tile of this size. */
export function scatterSpacingM(grid: Grid): number {
  const [widthM, lengthM] = spanM(grid);
  return Math.max(TREE_SPACING_M, Math.sqrt((widthM * lengthM) / MOST_PLACES));
}

/**
 * CSV. Each place is drawn from its own hash, so an edit elsewhere does not move it. A tile has those in its `cells` of
 * the whole.
 */
export async function writeScatter(
  source: MapSource,
  axes: Axes,
  cells: Rect = wholeRect(source.grid),
  spacingM = scatterSpacingM(source.grid),
): Promise<{ bytes: Uint8Array; count: number; spacingM: number }> {
  const { grid } = source;
  const { width, height, cellSizeM } = grid;
  const water = (await waterMask(source)).data;
  source.release?.();
  const { ids, weights, materials } = await materialWeights(source);
  source.release?.();
  const [heights, names] = [await source.heights(), plainNamesOf(materials)];
  const { seaLevelM = -Infinity, whole: { x: west = 0, y: north = 0 } = {} } = source.settings;
  const [across, down] = cellSizeM.map((sideM) => spacingM / sideM);
  const [right, bottom] = [cells.x + cells.width, cells.y + cells.height];
  const lines = ['x,y,z,kind,material,scale,turn'];
  for (let row = Math.floor(cells.y / down); row < bottom / down; row++) {
    for (let column = Math.floor(cells.x / across); column < right / across; column++) {
      const random = (draw: number): number => (hash(column, row, draw) >>> 8) / 2 ** 24;
      const [east, south] = [(column + random(1)) * across, (row + random(2)) * down];
      if (east < cells.x || east >= right || south < cells.y || south >= bottom) continue;
      const [x, y] = [east - west, south - north];
      const cell = Math.round(y) * width + Math.round(x);
      if (x > width - 1 || y > height - 1 || water[cell] > 32) continue;
      let [rank, left] = [0, 255 * random(3)];
      for (; rank < 3 && left >= weights[4 * cell + rank]; rank++) left -= weights[4 * cell + rank];
      const material = (ids[cell] >> (4 * rank)) & 15;
      const [kind, share] = DENSITIES[materials[material].texture] ?? [];
      const heightM = interpolate({ width, height, wrap: false }, heights, x, y);
      if (!kind || random(4) > share || !(heightM > seaLevelM)) continue;
      lines.push(
        [
          ...axes.point(east, south, heightM),
          kind,
          names[material],
          (0.7 + 0.6 * random(5)).toFixed(2),
          Math.floor(360 * random(6)),
        ].join(),
      );
    }
  }
  discard([water.buffer, ids.buffer, weights.buffer]);
  return { bytes: utf8(`${lines.join('\n')}\n`), count: lines.length - 1, spacingM };
}
