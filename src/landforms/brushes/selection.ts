/** Where a field is filled: a share from 0 to 1 for each texel of the paint's grid. */
import type { Size } from '../../core/grid.ts';
import type { Heightmap } from '../../core/heightmap.ts';
import { clamp, smoothstep } from '../../core/math.ts';
import { paintSize, paintStride } from '../../domain/paint.ts';
import type { Picture } from './stamp.ts';

export interface HeightsAndSlopes extends Size {
  readonly heightM: Float32Array;
  readonly slopeDeg: Float32Array;
}

/** The ground at the middle of each texel, and its slope across it. */
export function reliefOnPaint({ grid, heights }: Heightmap): HeightsAndSlopes {
  const [size, stride] = [paintSize(grid), paintStride(grid)];
  const [heightM, slopeDeg] = [0, 1].map(() => new Float32Array(size.width * size.height));
  const reach = Math.ceil(stride / 2);
  for (let texel = 0; texel < heightM.length; texel++) {
    const x = Math.min((texel % size.width) * stride + (stride >> 1), grid.width - 1);
    const y = Math.min(Math.floor(texel / size.width) * stride + (stride >> 1), grid.height - 1);
    const [west, east] = [x - reach, x + reach].map((own) => clamp(own, 0, grid.width - 1));
    const [north, south] = [y - reach, y + reach].map((own) => clamp(own, 0, grid.height - 1));
    const across =
      (heights[y * grid.width + east] - heights[y * grid.width + west]) / ((east - west) * grid.cellSizeM[0]);
    const down =
      (heights[south * grid.width + x] - heights[north * grid.width + x]) / ((south - north) * grid.cellSizeM[1]);
    heightM[texel] = heights[y * grid.width + x];
    slopeDeg[texel] = (Math.atan(Math.hypot(across || 0, down || 0)) * 180) / Math.PI;
  }
  return { ...size, heightM, slopeDeg };
}

/** 1 from `low` to `high`, fading to 0 over `fade` beyond them. */
export function withinRange(values: Float32Array, low: number, high: number, fade: number): Float32Array {
  return values.map((value) => {
    const beyond = Math.max(low - value, value - high);
    return beyond <= 0 ? 1 : 1 - smoothstep(0, fade, beyond) || 0;
  });
}

/** A picture stretched to a size. Each value is the mean of the pixels under it. */
export function stretched({ width, height, values }: Picture, size: Size): Float32Array {
  const under = (index: number, from: number, to: number): number[] => {
    const first = Math.floor((index * from) / to);
    return [first, Math.max(Math.floor(((index + 1) * from) / to), first + 1)];
  };
  return new Float32Array(size.width * size.height).map((_, index) => {
    const [left, right] = under(index % size.width, width, size.width);
    const [top, bottom] = under(Math.floor(index / size.width), height, size.height);
    let sum = 0;
    for (let y = top; y < bottom; y++) for (let x = left; x < right; x++) sum += values[y * width + x];
    return sum / ((right - left) * (bottom - top));
  });
}
