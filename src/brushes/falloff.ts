import { clamp } from '../core/math.ts';
import type { UniformValues } from '../core/pass.ts';

/** Where a dab lies: a soft-edged capsule along the path that the pointer took since the last dab. */
export const PATH_UNIFORMS = {
  /** The path starts at `start` + `startOffset` cells. The whole part is apart so that floats stay small. */
  start: 'vec2i',
  startOffset: 'vec2f',
  /** From the path's start to its end, in radii. */
  path: 'vec2f',
  radiiPerCell: 'vec2f',
} as const;
export type Path = UniformValues<typeof PATH_UNIFORMS>;

/** From 1 on the path to 0 at a radius from it. */
export function falloff({ start, startOffset, path, radiiPerCell }: Path, x: number, y: number): number {
  const offsetX = (x - start[0] - startOffset[0]) * radiiPerCell[0];
  const offsetY = (y - start[1] - startOffset[1]) * radiiPerCell[1];
  const along = clamp((offsetX * path[0] + offsetY * path[1]) / (path[0] ** 2 + path[1] ** 2 + 1e-12), 0, 1);
  return Math.max(1 - (offsetX - along * path[0]) ** 2 - (offsetY - along * path[1]) ** 2, 0) ** 2;
}
