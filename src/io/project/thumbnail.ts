/** A project's ground at a few cells a side, from one strip at a time. */

import type { Heightmap } from '../../core/heightmap.ts';
import { GROUND_UNITS_PER_M, VOID } from '../../domain/cells.ts';
import type { Project } from './manifest.ts';
import { stripsOf } from './parts.ts';

/** The cell at the middle of each of at most `side` samples each way. */
export async function thumbnailOf(project: Project, side: number, signal?: AbortSignal): Promise<Heightmap> {
  const { grid } = project.manifest;
  const share = Math.min(side / Math.max(grid.width, grid.height), 1);
  const [width, height] = [grid.width, grid.height].map((cells) => Math.max(Math.round(share * cells), 1));
  const rowOf = (y: number): number => Math.floor(((y + 0.5) * grid.height) / height);
  const heights = new Float32Array(width * height);
  let y = 0;
  for (const [index, strip] of stripsOf(grid).entries()) {
    const inStrip = (): boolean => y < height && rowOf(y) < strip.y + strip.height;
    if (!inStrip()) continue;
    signal?.throwIfAborted();
    const words = await project.part(`ground/${index}`, strip.width * strip.height);
    for (; inStrip(); y++) {
      for (let x = 0; x < width; x++) {
        const ground = words[(rowOf(y) - strip.y) * grid.width + Math.floor(((x + 0.5) * grid.width) / width)] | 0;
        heights[y * width + x] = ground === VOID ? NaN : ground / GROUND_UNITS_PER_M;
      }
    }
  }
  const [east, south] = grid.cellSizeM;
  return {
    grid: { width, height, cellSizeM: [(east * grid.width) / width, (south * grid.height) / height] },
    heights,
  };
}
