/** Keeps the page's address and the world in step, so that the address is always a link to it. */

import { InputError } from '../core/errors.ts';
import { EXPERIMENTS, type ExperimentName } from '../lessons/experiments.ts';
import { recipeOf } from '../world/link.ts';
import type { App } from './app.ts';
import { resume } from './keeping/saving.ts';
import { linkOfMap } from './open-map.ts';
import { generateWorld, startLesson } from './opening.ts';
import { report } from './page.ts';

/** Brings back the map that was kept, or else makes the address's world or lesson. True if it is a new world. */
export async function followAddress(app: App): Promise<boolean> {
  const opening = app.openingWorld;
  const visit = async (): Promise<void> => {
    const link = location.hash.slice(1);
    const lesson = new URLSearchParams(link).get('lesson');
    try {
      if (lesson !== null && Object.hasOwn(EXPERIMENTS, lesson))
        return await startLesson(app, lesson as ExperimentName);
      if (lesson !== null)
        throw new InputError(`There is no lesson "${lesson}". Choose from: ${Object.keys(EXPERIMENTS).join(', ')}.`);
      app.draft = link ? recipeOf(link, opening.width) : opening;
    } catch (error) {
      if (!app.map) await generateWorld(app);
      return report(error);
    }
    await generateWorld(app);
  };
  let shown = app.map;
  app.listeners.add(() => {
    if (!app.map || app.map === shown) return;
    shown = app.map;
    const link = linkOfMap(shown);
    history.replaceState(null, '', `${location.pathname}${location.search}${link ? `#${link}` : ''}`);
  });
  window.addEventListener('hashchange', () => void visit());
  // Once the device has been lost, the person chooses what to load next.
  if ((await resume(app, location.hash.slice(1))) || app.recovery.everLost) return false;
  await visit();
  return app.map !== undefined && !app.map.lesson && !app.recovery.everLost;
}
