import type { UniformValues } from '../../compute/pass.ts';
import { clamp } from '../../core/math.ts';

/** Where a dab lies: a soft-edged disc, swept along the path that the pointer took since the last dab. */
export const PATH_UNIFORMS = {
  /** The path starts at `start` + `startOffset` cells. The whole part is apart so that floats stay small. */
  start: 'vec2i',
  startOffset: 'vec2f',
  /** From the path's start to its end, in radii. */
  path: 'vec2f',
  radiiPerCell: 'vec2f',
} as const;
export type Path = UniformValues<typeof PATH_UNIFORMS>;

/** Gauss's three points, which average a quartic exactly, lie this share of an interval from its middle. */
const GAUSS_POINT = Math.sqrt(0.15);

/**
 * The mean, over the dab's time, of (1 − r²)² at r radii from the moving centre. It is exact, so the dabs of a stroke sum
 * to the same however it is cut.
 */
export function falloff({ start, startOffset, path, radiiPerCell }: Path, x: number, y: number): number {
  const offsetX = (x - start[0] - startOffset[0]) * radiiPerCell[0];
  const offsetY = (y - start[1] - startOffset[1]) * radiiPerCell[1];
  const bell = (time: number): number =>
    Math.max(1 - (offsetX - time * path[0]) ** 2 - (offsetY - time * path[1]) ** 2, 0) ** 2;
  const length2 = path[0] ** 2 + path[1] ** 2;
  if (length2 < 1e-8) return bell(0.5);
  const nearest = (offsetX * path[0] + offsetY * path[1]) / length2;
  const half = Math.sqrt(Math.sqrt(bell(nearest)) / length2);
  const first = clamp(nearest - half, 0, 1);
  const span = clamp(nearest + half, 0, 1) - first;
  const middle = first + span / 2;
  return (span * (8 * bell(middle) + 5 * (bell(middle - GAUSS_POINT * span) + bell(middle + GAUSS_POINT * span)))) / 18;
}
