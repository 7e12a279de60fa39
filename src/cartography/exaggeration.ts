import { type Grid, meanCellSizeM } from '../core/grid.ts';
import { clamp } from '../core/math.ts';
import type { MapScale } from '../domain/parameters.ts';

/** Wide or gentle country is drawn taller, or it would look like a sheet of paper. */
export function exaggerationOf({ grid, scale }: { readonly grid: Grid; readonly scale: MapScale }): number {
  const steepness = scale.reliefM / (meanCellSizeM(grid) * Math.max(grid.width, grid.height));
  // The wider a map is, the narrower its ranges, so it is drawn less tall.
  const tallness = clamp(0.06 * (steepness / 0.06) ** 0.25, 0.012, 0.06);
  return Number(clamp(tallness / (steepness || 1), 1, 200).toPrecision(2));
}
