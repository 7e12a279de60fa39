/** Keeps the page's address and the world in step, so that the address is always a link to it. */
import { linkOf, recipeOf } from '../world/link.ts';
import type { App } from './app.ts';
import { report } from './page.ts';

/** Makes the address's world, or else the opening one. */
export async function followAddress(app: App): Promise<void> {
  const opening = app.draft;
  const visit = async (): Promise<void> => {
    const link = location.hash.slice(1);
    try {
      app.draft = link ? recipeOf(link, opening.width) : opening;
    } catch (error) {
      if (!app.map) await app.generate();
      return report(error);
    }
    await app.generate();
  };
  let shown = app.map;
  app.listeners.add(() => {
    if (app.map === shown) return;
    shown = app.map;
    history.replaceState(
      null,
      '',
      `${location.pathname}${location.search}${shown?.recipe ? `#${linkOf(shown.recipe)}` : ''}`,
    );
  });
  window.addEventListener('hashchange', () => void visit());
  await visit();
}
