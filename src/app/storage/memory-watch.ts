/** What the app does when the GPU runs out of memory in later work on the open map. */

import { fitBelow, needsDrainage } from '../../api/view.ts';
import { isOutOfMemory } from '../../core/errors.ts';
import type { Size } from '../../core/grid.ts';
import type { App } from '../app.ts';
import type { OpenMap } from '../open-map.ts';
import { failureHandlers, tell } from '../page.ts';
import { FREE_SOME, remedyOf, textOf } from './memory.ts';

/** Turns off what takes memory only to be looked at, since it would fail again at every change. True if any was on. */
export function disableMemoryHeavyViews(app: App): boolean {
  const { settings } = app;
  const before = JSON.stringify([settings, app.tool.label, app.catchmentAt]);
  Object.assign(settings, { rivers: false, natural: false, sites: false, wipe: false });
  if (needsDrainage(settings.overlay) || ['rainfall', 'change'].includes(settings.overlay)) settings.overlay = 'none';
  if (app.tool.needsCellDetails || app.overlay === 'rainfall') app.tool = app.tools.look;
  app.catchmentAt = undefined;
  return before !== JSON.stringify([settings, app.tool.label, app.catchmentAt]);
}

async function offerResampling(app: App, map: OpenMap): Promise<void> {
  const { grid } = map.terrain;
  const hidden = disableMemoryHeavyViews(app)
    ? ' Rivers, biome colours and other views that take memory are now off.'
    : '';
  const fit = map.lesson ? undefined : await fitBelow(app.backend, grid, Boolean(map.recipe));
  const retry = async (size: Size): Promise<void> =>
    (await import('../files/resampling.ts')).resampleTo(app, map, size);
  tell(
    `The GPU has no room for that work on a map of ${textOf(grid)} cells. The map is unharmed.${hidden} ${fit ? `There is room for it at ${textOf(fit)}.` : FREE_SOME}`,
    'error',
    ...(fit ? [remedyOf({ verb: 'Resample to', retry }, fit)] : []),
  );
}

/** Answers a lack of memory in work such as a step or its drainage. */
export function watchMemory(app: App): void {
  let asking = false;
  failureHandlers.add((error) => {
    const { map } = app;
    if (!map || !isOutOfMemory(error)) return false;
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
