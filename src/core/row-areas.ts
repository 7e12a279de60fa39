/**
 * On a map in degrees or on Mercator's, a cell's area changes from row to row. A counter set that is given those areas sums
 * true volumes beside its exact counts, and lets its passes conserve volume between rows: where a depth crosses a face,
 * the smaller cell changes by all of it, and the larger one by less. The twins of `shaders/core/row-areas.wgsl`.
 */
import { cellAreaM2, type Grid, rowCellSizeM } from './grid.ts';
import { portion } from './portion.ts';

/** For each row, a cell's area as a multiple of that at the map's centre. Undefined where they are all alike. */
export type RowAreas = Float32Array | undefined;

export function rowAreasOf(grid: Grid): RowAreas {
  const areas = Float32Array.from({ length: grid.height }, (_, row) => {
    const [x, y] = rowCellSizeM(grid, row);
    return (x * y) / cellAreaM2(grid);
  });
  return areas.every((area) => area === 1) ? undefined : areas;
}

/** The share by which a cell of row `own` changes less than the depth that it exchanges with row `other`, in 2³² parts. */
export function trimBetween(areas: RowAreas, own: number, other: number): number {
  const ratio = areas?.[other] === undefined ? 1 : areas[other] / areas[own];
  return Math.min(Math.round(Math.max(1 - ratio, 0) * 2 ** 32), 2 ** 32 - 1);
}

/** What turns a depth on a cell at the map's centre into the depth of that volume in this row, in 65,536ths. */
export function stretchOf(areas: RowAreas, row: number): number {
  return Math.round(65536 / (areas?.[row] ?? 1));
}

/** Four words a row, for the shaders: the area as a float, the trims to the north and to the south, and the stretch. */
export function rowAreaTable(areas: Float32Array): Uint32Array<ArrayBuffer> {
  const table = new Uint32Array(4 * areas.length);
  const floats = new Float32Array(table.buffer);
  for (const [row, area] of areas.entries()) {
    floats[4 * row] = area;
    table.set([trimBetween(areas, row, row - 1), trimBetween(areas, row, row + 1), stretchOf(areas, row)], 4 * row + 1);
  }
  return table;
}

/** What to add to a cell that has gained a depth in full, or if negative lost it, to allow for its own larger area. */
export function resizing(gained: number, trim: number, bits: number): number {
  return trim === 0 ? 0 : -Math.sign(gained) * portion(Math.abs(gained), trim, bits);
}
