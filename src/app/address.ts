/** Keeps the page's address and the world in step, so that the address is always a link to it. */

import { isStandard } from '../api/maps.ts';
import { TERRAIN_PARAMETERS } from '../api/parameters.ts';
import { EXPERIMENTS, type ExperimentName, extrasOf, type FullRecipe, linkOf, recipeOf } from '../api/worlds.ts';
import { InputError } from '../core/errors.ts';
import type { App } from './app.ts';
import { whenChanged } from './observable.ts';
import { changedSettingsOf, linkOfMap, type OpenMap } from './open-map.ts';
import { generateWorld, startLesson } from './opening.ts';
import { report } from './page.ts';
import { resume } from './storage/saving.ts';

function addressOf(link: string): string {
  return `${location.origin}${location.pathname}${location.search}${link ? `#${link}` : ''}`;
}

/** The open map's own, with the settings and the biomes that have been changed since it was generated. */
export function fullLinkOf({ terrain }: OpenMap, recipe: FullRecipe): string {
  const biomes = isStandard(terrain.biomes) ? undefined : terrain.biomes;
  return addressOf(linkOf(recipe, { settings: changedSettingsOf(terrain, recipe), biomes }));
}

/** Brings back the map that was kept, or else makes the address's world or lesson. True if it is a new world. */
export async function followAddress(app: App): Promise<boolean> {
  const opening = app.openingWorld;
  const show = (): void => {
    if (app.map) history.replaceState(null, '', addressOf(linkOfMap(app.map)));
  };
  const visit = async (): Promise<void> => {
    const link = location.hash.slice(1);
    const lesson = new URLSearchParams(link).get('lesson');
    try {
      if (lesson !== null && !Object.hasOwn(EXPERIMENTS, lesson))
        throw new InputError(`There is no lesson "${lesson}". Choose from: ${Object.keys(EXPERIMENTS).join(', ')}.`);
      if (lesson !== null) await startLesson(app, lesson as ExperimentName);
      else
        await generateWorld(app, {
          recipe: link ? recipeOf(link, opening.width) : opening,
          ...extrasOf(link, TERRAIN_PARAMETERS),
        });
    } catch (error) {
      if (!app.map) await generateWorld(app);
      report(error);
    }
    // A link that was refused or cancelled is not this map's.
    if (location.hash.slice(1) === link) show();
  };
  whenChanged(() => [app.map], show);
  window.addEventListener('hashchange', () => void visit());
  // Once the device has been lost, the person chooses what to load next.
  if ((await resume(app, location.hash.slice(1))) || app.device.everLost) return false;
  await visit();
  return app.map?.recipe !== undefined && !app.device.everLost;
}
