/** Where cells lie in the world. Noise is taken there, so a window has the same as the whole, and a planet has no seam. */
import type { FieldType } from '../../compute/field.ts';
import { type Rect, type Size, wholeRect } from '../../core/grid.ts';

/** Texel i holds column i's (a, b) and row i's (c, d), and the cell lies at (a c, b c, d). A GPU's sine is too rough. */
export const AXES: FieldType<'rgba32float'> = {
  format: 'rgba32float',
  coarse: ({ width, height }) => ({ width: Math.max(width, height), height: 1 }),
};

/** A column's (a, b) and a row's (c, d), for a place that is in cells from the world's corner. */
function axesAt({ width, height }: Size, planet: boolean, x: number, y: number): number[] {
  const side = Math.sqrt(width * height);
  if (!planet) return [x / side, 0, 1, y / side];
  const radius = width / side / (2 * Math.PI);
  const longitude = (2 * Math.PI * (x - width * Math.floor(x / width))) / width;
  const latitude = Math.PI * (0.5 - y / height);
  return [Math.cos(longitude), Math.sin(longitude), radius * Math.cos(latitude), radius * Math.sin(latitude)];
}

/** Places in units of the side of a square with the world's area. */
export function axesOf(world: Size, planet: boolean, window: Rect = wholeRect(world)): Float32Array {
  const axes = new Float32Array(4 * Math.max(window.width, window.height));
  for (let i = 0; i < axes.length / 4; i++)
    axes.set(axesAt(world, planet, window.x + i + 0.5, window.y + i + 0.5), 4 * i);
  return axes;
}

export function placeOf(axes: Float32Array, x: number, y: number): [number, number, number] {
  return [axes[4 * x] * axes[4 * y + 2], axes[4 * x + 1] * axes[4 * y + 2], axes[4 * y + 3]];
}

/** As `placeOf`, anywhere. */
export function placeAt(world: Size, planet: boolean, x: number, y: number): [number, number, number] {
  const [a, b, c, d] = axesAt(world, planet, x, y);
  return [a * c, b * c, d];
}
