/** What the app does when the GPU has no room: the map stays, and a size that fits is offered. */

import { fitBelow } from '../../api/view.ts';
import { isOutOfMemory } from '../../core/errors.ts';
import type { Size } from '../../core/grid.ts';
import type { App } from '../app.ts';
import { RemediableError, type Remedy, report } from '../page.ts';

/** How work is done again at a smaller size. */
export interface SmallerRetry {
  readonly verb: string;
  retry(size: Size): Promise<void>;
  /** Only a size with more cells than this is of use. */
  readonly above?: Size;
  /** The map is a world, which is made from its recipe. */
  readonly generated?: boolean;
}

export const FREE_SOME = 'Close other tabs and programs that use the GPU, and try again.';

function cellsOf({ width, height }: Size): number {
  return width * height;
}

export function textOf({ width, height }: Size): string {
  return `${width} × ${height}`;
}

export function remedyOf({ verb, retry }: SmallerRetry, size: Size): Remedy {
  return { label: `${verb} ${textOf(size)}`, take: () => retry(size).catch(report) };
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
    const fit = await fitBelow(app.backend, size, smaller.generated);
    const useful = fit && (!smaller.above || cellsOf(fit) > cellsOf(smaller.above));
    const beside = app.map ? ' beside the one that is open, which is unchanged' : '';
    throw new RemediableError(
      `The GPU has no room for a map of ${textOf(size)} cells${beside}. ${useful ? `There is room for ${textOf(fit)}.` : FREE_SOME}`,
      useful ? remedyOf(smaller, fit) : undefined,
    );
  }
}
