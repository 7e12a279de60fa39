/** What the app does when the GPU has no room: the map stays, and a size that fits is offered. */

import { isLackOfRoom, OutOfMemoryError } from '../../core/errors.ts';
import type { Size } from '../../core/grid.ts';
import { CELLS } from '../../domain/cells.ts';
import { TIGHT_CELLS } from '../../engine/routing.ts';
import { type Claim, hasRoom, largestFit, workingSetOf } from '../../generation/world/room.ts';
import { showsDrainage } from '../../render/overlays.ts';
import { hasCloseUp, MAX_LAYER_SIDE } from '../../render/surface.ts';
import type { App } from '../app.ts';
import type { OpenMap } from '../open-map.ts';
import { failureHandlers, RemediableError, type Remedy, report, tell } from '../page.ts';

/** How work is done again at a smaller size. */
export interface Smaller {
  readonly verb: string;
  retry(size: Size): Promise<void>;
  /** Only a size with more cells than this is of use. */
  readonly above?: Size;
}

const FREE_SOME = 'Close other tabs and programs that use the GPU, and try again.';

function cellsOf({ width, height }: Size): number {
  return width * height;
}

function textOf({ width, height }: Size): string {
  return `${width} × ${height}`;
}

/** The view bakes 32 bytes a texel into each of its layers. */
function viewOf(size: Size): Claim[] {
  const layer = { width: Math.min(size.width, MAX_LAYER_SIDE), height: Math.min(size.height, MAX_LAYER_SIDE) };
  return Array.from({ length: hasCloseUp(size) ? 4 : 2 }, () => [CELLS, layer]);
}

function fitBelow({ backend }: App, size: Size): Promise<Size | undefined> {
  // Only on a large map does drainage borrow Storm's memory.
  const apart = (own: Size): Claim[] => Array(cellsOf(own) < TIGHT_CELLS ? 2 : 0).fill([CELLS, own]);
  return largestFit(backend, size, (own) => [...workingSetOf(own), ...apart(own), ...viewOf(own)]);
}

function remedyOf({ verb, retry }: Smaller, size: Size): Remedy {
  return { label: `${verb} ${textOf(size)}`, take: () => retry(size).catch(report) };
}

/** The view cannot ask whether it got its textures, so this asks before a larger map is shown. */
export async function checkRoomForView({ backend, sight }: App, size: Size): Promise<void> {
  const needOf = (own: Size): number => viewOf(own).reduce((sum, [, layer]) => sum + cellsOf(layer), 0);
  if (backend.kind === 'cpu' || (sight && needOf(size) <= needOf(sight.terrain.grid))) return;
  if (!(await hasRoom(backend, viewOf(size)))) throw new OutOfMemoryError('The GPU has no room to draw the map.');
}

/** For work within a job that makes a map of `size`. If there is no room, it fails with an offer of one that fits. */
export async function withRoom(app: App, size: Size, smaller: Smaller, work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (!isLackOfRoom(error)) throw error;
    const fit = await fitBelow(app, size);
    const useful = fit && (!smaller.above || cellsOf(fit) > cellsOf(smaller.above));
    const beside = app.map ? ' beside the one that is open, which is unchanged' : '';
    throw new RemediableError(
      `The GPU has no room for a map of ${textOf(size)} cells${beside}. ${useful ? `There is room for ${textOf(fit)}.` : FREE_SOME}`,
      useful ? remedyOf(smaller, fit) : undefined,
    );
  }
}

/** Turns off what takes memory only to be looked at, since it would fail again at every change. True if any was on. */
export function showLess(app: App): boolean {
  const { settings, follower } = app;
  const before = JSON.stringify([settings, app.pointer, follower.chosen]);
  Object.assign(settings, { rivers: false, natural: false, sites: false, wipe: false });
  if (showsDrainage(settings.overlay) || ['rainfall', 'change'].includes(settings.overlay)) settings.overlay = 'none';
  if (app.pointer === 'inspect' || app.overlay === 'rainfall') app.pointer = 'look';
  follower.chosen = undefined;
  app.repaint();
  return before !== JSON.stringify([settings, app.pointer, follower.chosen]);
}

async function offerResampling(app: App, map: OpenMap): Promise<void> {
  const { grid } = map.terrain;
  const hidden = showLess(app) ? ' Rivers, biome colours and other views that take memory are now off.' : '';
  const fit = map.lesson ? undefined : await fitBelow(app, grid);
  const retry = async (size: Size): Promise<void> =>
    (await import('../files/resampling.ts')).resampleTo(app, map, size);
  tell(
    `The GPU has no room for that work on a map of ${textOf(grid)} cells. The map is unharmed.${hidden} ${fit ? `There is room for it at ${textOf(fit)}.` : FREE_SOME}`,
    'error',
    ...(fit ? [remedyOf({ verb: 'Resample to', retry }, fit)] : []),
  );
}

/** Answers a lack of room in later work on the open map, such as a step or its drainage. */
export function watchRoom(app: App): void {
  let asking = false;
  failureHandlers.add((error) => {
    const { map } = app;
    if (!map || !isLackOfRoom(error)) return false;
    if (asking) return true;
    asking = true;
    void app
      .job('Finding a size that fits', async () => (map === app.map ? offerResampling(app, map) : undefined))
      .then(() => {
        asking = false;
      });
    return true;
  });
}
