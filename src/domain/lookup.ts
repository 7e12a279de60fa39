/** Reads a coarser grid of the same ground at a cell. The twins of `shaders/domain/lookup.wgsl`. */
import type { FieldType } from '../compute/field.ts';
import type { Size } from '../core/grid.ts';
import { clamp } from '../core/math.ts';
import { columnOn, type WrappingSize } from '../core/raster.ts';

/** Generation makes these at sizes of its own. A check of one pass makes them half of the map's. */
const half = ({ width, height }: Size): Size => ({ width: Math.ceil(width / 2), height: Math.ceil(height / 2) });
export const PLAN: FieldType<'rgba32float'> = { format: 'rgba32float', coarse: half };
export const COARSER: FieldType<'r32float'> = { format: 'r32float', coarse: half };

export function wrappingSizeOf(size: ArrayLike<number>, wrap: number): WrappingSize {
  return { width: size[0], height: size[1], wrap };
}

/** Where a cell of `map` lies on `sheet`. */
export function placeOn(raster: Size, map: Size, x: number, y: number): [x: number, y: number] {
  return [((x + 0.5) * raster.width) / map.width - 0.5, ((y + 0.5) * raster.height) / map.height - 0.5];
}

function weights(t: number, sharp: boolean): number[] {
  const s = 1 - t;
  if (sharp) return [-0.5 * t * s * s, 1 + t * t * (1.5 * t - 2.5), 1 + s * s * (1.5 * s - 2.5), -0.5 * s * t * t];
  return [(s * s * s) / 6, 2 / 3 + t * t * (0.5 * t - 1), 2 / 3 + s * s * (0.5 * s - 1), (t * t * t) / 6];
}

/** A cubic over 4×4 cells: a B-spline, or if `sharp` one that passes through them. */
export function cubic(
  raster: WrappingSize,
  x: number,
  y: number,
  sharp: boolean,
  valueAt: (index: number) => number,
): number {
  const [left, top] = [Math.floor(x), Math.floor(y)];
  const [across, down] = [weights(x - left, sharp), weights(y - top, sharp)];
  let sum = 0;
  for (let j = 0; j < 4; j++) {
    const row = clamp(top + j - 1, 0, raster.height - 1) * raster.width;
    for (let i = 0; i < 4; i++) sum += across[i] * down[j] * valueAt(row + columnOn(raster, left + i - 1));
  }
  return sum;
}
