import type { Size } from '../../core/grid.ts';
import { clamp } from '../../core/math.ts';
import type { Pair } from './raster.ts';

/** Of the boxes, in cells: the wide ones tilt broad treads, and the narrow ones round what is left. */
const RADII = [12, 6, 3, 2, 1, 1];

/** Fewer levels are a drawing, or a chance. */
const MIN_LEVELS = 4;

/**
 * Codes from one level to the next, if there are at most 256 levels. `seen` marks the codes that a 16-bit file uses:
 * programs widen 8 bits by multiplying them by 257 or 256.
 */
export function terraceStep(codes: Pair | undefined, seen: Uint8Array | undefined): number | undefined {
  if (codes && codes[1] - codes[0] < 256) return 1;
  const used = [...(seen?.keys() ?? [])].filter((code) => seen?.[code]);
  return used.length < MIN_LEVELS ? undefined : [257, 256].find((step) => used.every((code) => code % step === 0));
}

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
 * Turns the steps of coarse codes back into slopes, in place. No cell moves by more than half a step, so the result is
 * ground that could have given the file. Code 0 stays, since it is usually the sea.
 */
export function smoothTerraces({ width, height }: Size, values: Float32Array, step: number): void {
  const codes = values.slice();
  for (const radius of RADII) {
    blurLines(values, height, width, width, 1, radius);
    blurLines(values, width, 1, height, width, radius);
    for (let i = 0; i < values.length; i++) {
      values[i] = codes[i] === 0 ? 0 : clamp(values[i], codes[i] - step / 2, codes[i] + step / 2);
    }
  }
}
