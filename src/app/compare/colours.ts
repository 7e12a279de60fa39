/** Turns what the two backends computed into pixels. Both pictures of a pair share one scale. */

import { gapBetween, type Output } from '../../api/checks.ts';
import type { Size } from '../../core/grid.ts';
import { hash } from '../../core/hash.ts';
import { clamp } from '../../core/math.ts';

export type Colour = readonly [red: number, green: number, blue: number];

export interface Palette {
  /** Evenly spaced from `low` to `high`. */
  readonly ramp: readonly Colour[];
  readonly low: number;
  readonly high: number;
  colourOf(value: number): Colour;
}

export const EQUAL: Colour = [13, 18, 25];
export const WITHIN: Colour = [108, 200, 245];
export const BEYOND: Colour = [255, 110, 70];
const NO_VALUE: Colour = [84, 88, 96];
const RISING: readonly Colour[] = [EQUAL, [44, 70, 128], [40, 140, 146], [128, 200, 110], [250, 236, 150]];
const SIGNED: readonly Colour[] = [[255, 214, 160], [200, 104, 44], EQUAL, [46, 120, 200], [190, 232, 255]];
const GAPS: readonly Colour[] = [[50, 104, 160], WITHIN, [255, 255, 255]];
/** When the median value lies below this share of the range, a linear scale would show only the peaks. */
const SKEWED_MEDIAN = 0.1;

function along(ramp: readonly Colour[], share: number): Colour {
  const place = clamp(share || 0, 0, 1) * (ramp.length - 1);
  const [from, to] = [ramp[Math.floor(place)], ramp[Math.ceil(place)]];
  const mix = (channel: number): number => from[channel] + (to[channel] - from[channel]) * (place % 1);
  return [mix(0), mix(1), mix(2)];
}

/** A backend's values, or how it changed them. Voids become NaN. */
export function valuesOf({ before, none, ...output }: Output, side: 'gpu' | 'cpu', asChange: boolean): Float64Array {
  return output[side].map((value, texel) => {
    if (value === none) return NaN;
    return asChange && before && before[texel] !== none ? value - before[texel] : value;
  });
}

export function amountPalette(pair: readonly Float64Array[], aroundZero: boolean): Palette {
  let [low, high] = [Infinity, -Infinity];
  for (const values of pair) {
    for (const value of values) if (Number.isFinite(value)) [low, high] = [Math.min(low, value), Math.max(high, value)];
  }
  if (low > high) [low, high] = [0, 0];
  const signed = aroundZero && low < 0;
  const [origin, span] = signed ? [0, Math.max(-low, high)] : [low, high - low];
  const reach = (value: number): number => Math.abs(value - origin) / span || 0;
  const reaches = pair[1].map(reach).filter((share) => share > 0);
  const median = reaches.sort()[reaches.length >> 1] ?? 1;
  // The power that brings the median to a third of the ramp.
  const power = median < SKEWED_MEDIAN ? Math.log(1 / 3) / Math.log(median) : 1;
  const ramp = signed ? SIGNED : RISING;
  return {
    ramp,
    low: signed ? -span : low,
    high: origin + span,
    colourOf(value) {
      const share = reach(value) ** power;
      return along(ramp, signed ? 0.5 + 0.5 * Math.sign(value) * share : share);
    },
  };
}

export function classColour(kind: number): Colour {
  const bits = hash(kind, 0, 3);
  return kind === 0 ? EQUAL : [70 + (bits & 127), 80 + ((bits >> 8) & 127), 90 + ((bits >> 16) & 127)];
}

/** Any difference at all stands out from none. With a tolerance, the colour says on which side of it a cell is. */
export function gapPalette(maxError: number, tolerance?: number): Palette {
  const colourOf = (gap: number): Colour => {
    if (gap === 0) return EQUAL;
    if (tolerance === undefined) return along(GAPS, Math.sqrt(gap / maxError));
    return gap <= tolerance ? WITHIN : BEYOND;
  };
  return { ramp: [EQUAL, ...GAPS], low: 0, high: maxError, colourOf };
}

export function gapsOf({ gpu, cpu }: Output): Float64Array {
  return gpu.map((value, texel) => gapBetween(value, cpu[texel]));
}

export function pixelsOf({ width, height }: Size, values: Float64Array, colourOf: Palette['colourOf']): ImageData {
  const image = new ImageData(width, height);
  image.data.fill(255);
  for (let texel = 0; texel < values.length; texel++) {
    image.data.set(Number.isNaN(values[texel]) ? NO_VALUE : colourOf(values[texel]), 4 * texel);
  }
  return image;
}
