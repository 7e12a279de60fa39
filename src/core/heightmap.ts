import { InputError } from './errors.ts';
import { checkGrid, type Grid } from './grid.ts';
import { yieldIfDue } from './time-slicer.ts';

/** Heights stay within ± this, so that the drop between any two water surfaces fits the fixed-point ground. */
export const MAX_HEIGHT_M = 14_000;

export interface Heightmap {
  readonly grid: Grid;
  /** Metres, north row first. NaN is a void. */
  readonly heights: Float32Array;
}

export interface HeightStatistics {
  /** NaN, like `max` and `mean`, when every cell is a void. */
  readonly min: number;
  readonly max: number;
  readonly mean: number;
  readonly voids: number;
}

export function checkValues(grid: Grid, name: string, values: Float32Array, min: number, max: number): void {
  const { width, height } = grid;
  if (values.length !== width * height) {
    throw new InputError(`A map of ${width}×${height} cells needs ${width * height} ${name}s, not ${values.length}.`);
  }
  for (let i = 0; i < values.length; i++) {
    if (!(values[i] < min || values[i] > max)) continue;
    throw new InputError(
      `The ${name} ${values[i]} m at column ${i % width}, row ${Math.floor(i / width)} is out of range: ` +
        `it must be from ${min} to ${max} m. Check the map’s height range and its nodata value.`,
    );
  }
}

export function heightStatistics(heights: Float32Array): HeightStatistics {
  let min = Infinity;
  let max = -Infinity;
  let sum = 0;
  let voids = 0;
  for (let i = 0; i < heights.length; i++) {
    const height = heights[i];
    if (Number.isNaN(height)) {
      voids++;
      continue;
    }
    if (height < min) min = height;
    if (height > max) max = height;
    sum += height;
  }
  const count = heights.length - voids;
  return count === 0 ? { min: NaN, max: NaN, mean: NaN, voids } : { min, max, mean: sum / count, voids };
}

/** As `heightStatistics`, but it throws unless the heights fill the grid and lie within ± `most`. */
export function checkedStatistics(
  { grid, heights }: Heightmap,
  most: number,
  statistics = heightStatistics(heights),
): HeightStatistics {
  checkGrid(grid);
  if (heights.length !== grid.width * grid.height || statistics.min < -most || statistics.max > most) {
    checkValues(grid, 'height', heights, -most, most);
  }
  return statistics;
}

const SLICE_CELLS = 1 << 18;

/** As `heightStatistics`, for a map that is too large for one task. */
export async function slicedStatistics(heights: Float32Array): Promise<HeightStatistics> {
  let [min, max, sum, voids] = [Infinity, -Infinity, 0, 0];
  for (let first = 0; first < heights.length; first += SLICE_CELLS) {
    await yieldIfDue();
    const slice = heights.subarray(first, first + SLICE_CELLS);
    const own = heightStatistics(slice);
    voids += own.voids;
    if (own.voids === slice.length) continue;
    [min, max] = [Math.min(min, own.min), Math.max(max, own.max)];
    sum += own.mean * (slice.length - own.voids);
  }
  return voids === heights.length
    ? { min: NaN, max: NaN, mean: NaN, voids }
    : { min, max, mean: sum / (heights.length - voids), voids };
}
