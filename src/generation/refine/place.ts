/** Where cells lie in the world. Noise is taken there, so a window has the same as the whole, and a planet has no seam. */
import type { FieldType } from '../../compute/field.ts';
import { type Rect, type Size, wholeRect } from '../../core/grid.ts';

/** Texel i holds column i's (a, b) and row i's (c, d), and the cell lies at (a c, b c, d). A GPU's sine is too rough. */
export const AXES: FieldType<'rgba32float'> = {
  format: 'rgba32float',
  coarse: ({ width, height }) => ({ width: Math.max(width, height), height: 1 }),
};

/** Places in units of the side of a square with the world's area. */
export function axesOf(world: Size, planet: boolean, window: Rect = wholeRect(world)): Float32Array {
  const { width, height } = world;
  const axes = new Float32Array(4 * Math.max(window.width, window.height));
  const side = Math.sqrt(width * height);
  const radius = width / side / (2 * Math.PI);
  for (let i = 0; i < axes.length / 4; i++) {
    const [x, y] = [window.x + i + 0.5, window.y + i + 0.5];
    const [longitude, latitude] = [(2 * Math.PI * x) / width, Math.PI * (0.5 - y / height)];
    const onSphere = [
      Math.cos(longitude),
      Math.sin(longitude),
      radius * Math.cos(latitude),
      radius * Math.sin(latitude),
    ];
    axes.set(planet ? onSphere : [x / side, 0, 1, y / side], 4 * i);
  }
  return axes;
}

export function placeOf(axes: Float32Array, x: number, y: number): [number, number, number] {
  return [axes[4 * x] * axes[4 * y + 2], axes[4 * x + 1] * axes[4 * y + 2], axes[4 * y + 3]];
}
