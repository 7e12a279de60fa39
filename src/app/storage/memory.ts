/** What the app does when the GPU has no room: the map stays, and a size that fits is offered. */

import { isOutOfMemory, OutOfMemoryError } from '../../core/errors.ts';
import type { Size } from '../../core/grid.ts';
import { CELLS } from '../../domain/cells.ts';
import { isLarge } from '../../engine/routing.ts';
import { canAllocate, type FieldRequest, largestFit, workingSetOf } from '../../generation/world/memory.ts';
import { hasCloseUp, MAX_LAYER_SIDE } from '../../render/surface.ts';
import type { App } from '../app.ts';
import { RemediableError, type Remedy, report } from '../page.ts';

/** How work is done again at a smaller size. */
export interface SmallerRetry {
  readonly verb: string;
  retry(size: Size): Promise<void>;
  /** Only a size with more cells than this is of use. */
  readonly above?: Size;
}

export const FREE_SOME = 'Close other tabs and programs that use the GPU, and try again.';

function cellsOf({ width, height }: Size): number {
  return width * height;
}

export function textOf({ width, height }: Size): string {
  return `${width} × ${height}`;
}

/** The view bakes 32 bytes a texel into each of its layers. */
function viewOf(size: Size): FieldRequest[] {
  const layer = { width: Math.min(size.width, MAX_LAYER_SIDE), height: Math.min(size.height, MAX_LAYER_SIDE) };
  return Array.from({ length: hasCloseUp(size) ? 4 : 2 }, () => [CELLS, layer]);
}

export function fitBelow({ backend }: App, size: Size): Promise<Size | undefined> {
  // Only on a large map does drainage borrow Storm's memory.
  const apart = (own: Size): FieldRequest[] => Array(isLarge(own) ? 0 : 2).fill([CELLS, own]);
  return largestFit(backend, size, (own) => [...workingSetOf(own), ...apart(own), ...viewOf(own)]);
}

export function remedyOf({ verb, retry }: SmallerRetry, size: Size): Remedy {
  return { label: `${verb} ${textOf(size)}`, take: () => retry(size).catch(report) };
}

/** The view cannot ask whether it got its textures, so this asks before a larger map is shown. */
export async function checkMemoryForView({ backend, viewState }: App, size: Size): Promise<void> {
  const needOf = (own: Size): number => viewOf(own).reduce((sum, [, layer]) => sum + cellsOf(layer), 0);
  if (backend.kind === 'cpu' || (viewState && needOf(size) <= needOf(viewState.terrain.grid))) return;
  if (!(await canAllocate(backend, viewOf(size)))) throw new OutOfMemoryError('The GPU has no room to draw the map.');
}

/** For work within a job that makes a map of `size`. If there is no room, it fails with an offer of one that fits. */
export async function withMemoryFallback(
  app: App,
  size: Size,
  smaller: SmallerRetry,
  work: () => Promise<void>,
): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (!isOutOfMemory(error)) throw error;
    const fit = await fitBelow(app, size);
    const useful = fit && (!smaller.above || cellsOf(fit) > cellsOf(smaller.above));
    const beside = app.map ? ' beside the one that is open, which is unchanged' : '';
    throw new RemediableError(
      `The GPU has no room for a map of ${textOf(size)} cells${beside}. ${useful ? `There is room for ${textOf(fit)}.` : FREE_SOME}`,
      useful ? remedyOf(smaller, fit) : undefined,
    );
  }
}
