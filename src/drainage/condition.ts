/** Makes the surface that is routed: small inner voids get heights, and depressions are breached if that is asked for. */
import type { Size } from '../core/grid.ts';
import { fillVoids, findInnerVoids } from '../core/inner-voids.ts';
import { breachDepressions } from './breach.ts';
import type { DrainageParameters } from './parameters.ts';

/** A void of more than this share of the map is likelier to be a sea, or land that was left out, than a gap. */
const MAX_CROSSED_SHARE = 0.02;
const ALWAYS_CROSSED_CELLS = 64;

/** The cells of each void that water crosses. */
export function crossedVoids(size: Size, heights: Float32Array): Int32Array[] {
  if (!heights.includes(NaN)) return [];
  return findInnerVoids(size, heights, Math.max(ALWAYS_CROSSED_CELLS, MAX_CROSSED_SHARE * heights.length));
}

/** Changes the heights in place, and returns the voids that it filled. */
export async function condition(
  size: Size,
  heights: Float32Array,
  parameters: DrainageParameters,
  signal?: AbortSignal,
): Promise<Int32Array[]> {
  const voids = crossedVoids(size, heights);
  fillVoids(size, heights, voids);
  if (parameters.breachDepthM > 0) await breachDepressions(size, heights, parameters, parameters.breachDepthM, signal);
  return voids;
}
