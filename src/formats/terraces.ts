import type { Size } from '../core/grid.ts';
import { clamp } from '../core/math.ts';

/** Of the boxes, in cells: the wide ones tilt broad treads, and the narrow ones round what is left. */
const RADII = [12, 6, 3, 2, 1, 1];

/** A mean along each line, in place. It narrows towards the ends, so that a ramp stays one. */
function blurLines(
  values: Float32Array,
  lines: number,
  apart: number,
  length: number,
  stride: number,
  radius: number,
): void {
  const sums = new Float64Array(length + 1);
  const counts = new Int32Array(length + 1);
  for (let line = 0; line < lines; line++) {
    for (let i = 0, at = line * apart; i < length; i++, at += stride) {
      const ground = !Number.isNaN(values[at]);
      sums[i + 1] = sums[i] + (ground ? values[at] : 0);
      counts[i + 1] = counts[i] + (ground ? 1 : 0);
    }
    for (let i = 0, at = line * apart; i < length; i++, at += stride) {
      if (counts[i + 1] === counts[i]) continue;
      const reach = Math.min(radius, i, length - 1 - i);
      values[at] = (sums[i + reach + 1] - sums[i - reach]) / (counts[i + reach + 1] - counts[i - reach]);
    }
  }
}

/**
 * Turns the steps of coarse codes back into slopes, in place. No cell moves by more than half a code, so the result is
 * ground that could have given the file. Code 0 stays, since it is usually the sea.
 */
export function smoothTerraces({ width, height }: Size, values: Float32Array): void {
  const codes = values.slice();
  for (const radius of RADII) {
    blurLines(values, height, width, width, 1, radius);
    blurLines(values, width, 1, height, width, radius);
    for (let i = 0; i < values.length; i++) {
      values[i] = codes[i] === 0 ? 0 : clamp(values[i], codes[i] - 0.5, codes[i] + 0.5);
    }
  }
}
