/** How far the ground is protected, from 0 to 1, laid out as the paint is. */
import type { FieldType } from '../compute/field.ts';
import type { Size } from '../core/grid.ts';
import { clamp } from '../core/math.ts';
import { paintSampler, paintSize, texelFinder } from './paint.ts';

export const MASK: FieldType<'r32float'> = { format: 'r32float', coarse: paintSize };

/** The share of a change that a cell takes. It reaches 0 a little early, so that rounding cannot leak through a mask. */
export function unmaskedShareSampler(mask: Float32Array, size: Size): (x: number, y: number) => number {
  const maskAt = paintSampler(mask, size, 0, 1);
  return (x, y) => clamp(1 - 1.015625 * maskAt(x, y), 0, 1);
}

/** Whether a cell is kept out of exchanges with its neighbours, which both sides must agree on exactly. */
export function pinnedSampler(mask: Float32Array, size: Size): (x: number, y: number) => boolean {
  const texelAt = texelFinder(mask, size, 1);
  return (x, y) => mask[texelAt(x, y)] > 0.5;
}
