/**
 * Bounds on how far a shader's floats may lie from exact arithmetic. WGSL lets each addition or multiplication round
 * either way, which is one unit in the last place (ULP) of its result; a division take 2.5; `log2` 3; and `exp2` 3 and
 * twice its argument. It also lets a driver reorder a sum, so the error follows the largest term and not the result.
 */
import type { Size } from '../core/grid.ts';

/** So many ULPs of a float of this size. */
export function ulps(count: number, size: number): number {
  return count * Math.abs(size) * 2 ** -23;
}

/** How far two floats that differ by `error` may lie apart once each is rounded to a whole number. */
export function wholeUnits(error: number): number {
  return Math.floor(error) + 1;
}

/** The largest magnitude, in one of so many lanes. Voids, which are marked by the most negative values, do not count. */
export function largestIn(values: ArrayLike<number>, lane = 0, lanes = 1): number {
  let largest = 0;
  for (let i = lane; i < values.length; i += lanes)
    if (values[i] > -(2 ** 31)) largest = Math.max(largest, Math.abs(values[i]));
  return largest;
}

/** Roundings at each cell up a river go either way, so they add up as the root of its length. */
export function roundingsUpRiver({ width, height }: Size): number {
  return 2 * Math.sqrt(width + height);
}
