/**
 * The same ground on another grid, one axis after the other. Enlarging uses a monotone cubic, and shrinking a mean over
 * each new cell, so neither leaves the range of the heights, rings at a cliff, or bends a ramp. A new cell is a void if
 * most of it was.
 */

import type { Grid, Size } from '../core/grid.ts';
import { checkSides, checkValueCount } from '../core/grid.ts';
import type { Heightmap } from '../core/heightmap.ts';
import { clamp } from '../core/math.ts';

export interface ResampleOptions {
  /**
   * `edges`, the default, keeps the outer edges of the cells, as a GIS does. `corners` keeps the four corner samples
   * and their heights, as the vertices of an engine's terrain need.
   */
  readonly align?: 'edges' | 'corners';
  /** The map joins east to west. Only with `edges`. */
  readonly wrap?: boolean;
}

/** Up to this many old cells to a new one, a mean would blur more than it would keep from aliasing. */
const MAX_INTERPOLATED_RATIO = 1.5;

/** The old samples, from `first` on, that make a new one: with `weights`, or as a cubic between the middle two of four. */
interface Taps {
  readonly first: number;
  readonly count: number;
  readonly weights?: readonly number[];
  readonly share: number;
}

/** Old cells to a new one. */
function ratioOf(from: number, to: number, corners: boolean): number {
  return corners && from > 1 && to > 1 ? (from - 1) / (to - 1) : from / to;
}

function tapsOf(from: number, to: number, corners: boolean, wrap: boolean): Taps[] {
  const ratio = ratioOf(from, to, corners);
  const tentUpTo = (x: number): number => (x < 0 ? Math.max(1 + x, 0) ** 2 / 2 : 1 - Math.max(1 - x, 0) ** 2 / 2);
  return Array.from({ length: to }, (_, i) => {
    const free = (from - 1) / 2 + (i - (to - 1) / 2) * ratio;
    // Rounding must not move a new sample off an old one that it lies on.
    const snapped = Math.abs(free - Math.round(free)) < 1e-9 ? Math.round(free) : free;
    const centre = wrap ? snapped : clamp(snapped, 0, from - 1);
    const reach = Math.min((ratio - 1) / 2, centre, from - 1 - centre);
    if (ratio <= MAX_INTERPOLATED_RATIO || reach <= 0) {
      return { first: Math.floor(centre) - 1, count: 4, share: centre - Math.floor(centre) };
    }
    const first = Math.max(Math.floor(centre - reach), 0);
    const count = Math.min(Math.ceil(centre + reach), from - 1) - first + 1;
    const weights = Array.from(
      { length: count },
      (_, k) => (tentUpTo(centre + reach - first - k) - tentUpTo(centre - reach - first - k)) / (2 * reach),
    );
    return { first, count, weights, share: 0 };
  });
}

/** The slope at one end of a span that rises by `rise`, limited so that the span stays monotone. */
function slopeAt(rise: number, beyond: number): number {
  if (Number.isNaN(beyond)) return rise;
  if (rise * beyond <= 0) return 0;
  return Math.sign(rise) * Math.min(Math.abs(rise + beyond) / 2, 3 * Math.abs(rise), 3 * Math.abs(beyond));
}

function cubic(a: number, b: number, c: number, d: number, t: number): number {
  const rise = c - b;
  if (t === 0 || Number.isNaN(rise)) return t <= 0.5 ? b : c;
  const from = slopeAt(rise, b - a);
  const to = slopeAt(rise, d - c);
  return b + t * (from + t * (3 * rise - 2 * from - to + t * (from + to - 2 * rise)));
}

/** `stride` apart from `start`, in a ring. */
function mean(weights: readonly number[], values: Float32Array, start: number, stride: number): number {
  let sum = 0;
  let ground = 0;
  for (let k = 0, at = start; k < weights.length; k++, at += stride) {
    if (at >= values.length) at -= values.length;
    if (Number.isNaN(values[at])) continue;
    sum += weights[k] * values[at];
    ground += weights[k];
  }
  return ground > 0.499 ? sum / ground : NaN;
}

/** Takes each row once, in order, and keeps only the few that it still needs. */
export function resampleRows(
  rows: Iterable<Float32Array>,
  from: Size,
  to: Size,
  { align, wrap = false }: ResampleOptions = {},
): Float32Array {
  const corners = align === 'corners';
  const wraps = wrap && !corners;
  const { width } = to;
  const across = tapsOf(from.width, width, corners, wraps);
  const down = tapsOf(from.height, to.height, corners, false);
  const kept = down.reduce((most, { count }) => Math.max(most, count), 0);
  const ring = new Float32Array(kept * width);
  const nothing = new Float32Array(width).fill(NaN);
  const keptRow = (y: number): Float32Array =>
    y < 0 || y >= from.height ? nothing : ring.subarray((y % kept) * width, ((y % kept) + 1) * width);
  // Two more samples at each end: voids, or the other side of the map.
  const padded = new Float32Array(from.width + 4).fill(NaN);
  const result = new Float32Array(width * to.height);

  let y = 0;
  let next = 0;
  for (const row of rows) {
    padded.set(row, 2);
    if (wraps) for (const x of [-2, -1, row.length, row.length + 1]) padded[x + 2] = row.at(x % row.length) ?? NaN;
    const narrowed = keptRow(y);
    for (let x = 0; x < width; x++) {
      const { first, weights, share } = across[x];
      narrowed[x] = weights
        ? mean(weights, padded, first + 2, 1)
        : cubic(padded[first + 2], padded[first + 3], padded[first + 4], padded[first + 5], share);
    }
    y++;
    for (; next < to.height && Math.min(down[next].first + down[next].count, from.height) <= y; next++) {
      const { first, weights, share } = down[next];
      const start = next * width;
      if (weights) {
        for (let x = 0; x < width; x++) result[start + x] = mean(weights, ring, (first % kept) * width + x, width);
      } else {
        const [a, b, c, d] = [0, 1, 2, 3].map((k) => keptRow(first + k));
        for (let x = 0; x < width; x++) result[start + x] = cubic(a[x], b[x], c[x], d[x], share);
      }
    }
  }
  return result;
}

export function* rowsOf(values: Float32Array, width: number): Generator<Float32Array> {
  for (let start = 0; start < values.length; start += width) yield values.subarray(start, start + width);
}

/** The grid that covers the same ground with another number of cells. */
export function resampledGrid(grid: Grid, { width, height }: Size, { align }: ResampleOptions = {}): Grid {
  const x = ratioOf(grid.width, width, align === 'corners');
  const y = ratioOf(grid.height, height, align === 'corners');
  const resized: Grid = { ...grid, width, height, cellSizeM: [grid.cellSizeM[0] * x, grid.cellSizeM[1] * y] };
  if (!grid.georeference) return resized;
  const { origin, step } = grid.georeference;
  // The centre stays where it is.
  const [east, south] = align === 'corners' ? [(grid.width - x * width) / 2, (grid.height - y * height) / 2] : [0, 0];
  return {
    ...resized,
    georeference: {
      ...grid.georeference,
      origin: [origin[0] + east * step[0], origin[1] - south * step[1]],
      step: [step[0] * x, step[1] * y],
    },
  };
}

/** The map with another number of cells, in the same place. */
export function resample({ grid, heights }: Heightmap, size: Size, options: ResampleOptions = {}): Heightmap {
  checkValueCount(grid.width, grid.height, heights.length);
  checkSides(size.width, size.height);
  return {
    grid: resampledGrid(grid, size, options),
    heights: resampleRows(rowsOf(heights, grid.width), grid, size, options),
  };
}

/** The size with this longer side and the same shape. */
export function sizeWithin({ width, height }: Size, longerSide: number): Size {
  const scaled = (side: number): number => Math.max(Math.round((side * longerSide) / Math.max(width, height)), 1);
  return width >= height ? { width: longerSide, height: scaled(height) } : { width: scaled(width), height: longerSide };
}
