/** A grid of small previews, to choose a seed from. */

import { NO_SHAPING } from '../../api/parameters.ts';
import { levelsOf } from '../../api/worlds.ts';
import type { App } from '../app.ts';
import { ask, button, paintMap } from '../dialog.ts';
import { make, report } from '../page.ts';

const CHOICES = 6;

export function randomSeed(): string {
  return String(Math.floor(Math.random() * 1e6));
}

export async function browseSeeds(app: App): Promise<{ seed: string } | undefined> {
  const { generate } = await import('../../api/generate.ts');
  const { draft, runner, map } = app;
  const [{ width, height }] = levelsOf(draft);
  // They would not show at this size.
  const parameters = { ...draft.parameters, ...NO_SHAPING };
  const resume = runner.running;
  await runner.pause();
  const chosen = await ask<{ seed: string }>('Choose a seed', (answer, closed) => {
    const grid = make('div', { className: 'seeds' });
    let batch = new AbortController();
    const deal = async (): Promise<void> => {
      batch.abort();
      batch = new AbortController();
      const signal = AbortSignal.any([closed, batch.signal]);
      const cards = Array.from({ length: CHOICES }, () => ({
        seed: randomSeed(),
        canvas: make('canvas', { width, height }),
      }));
      grid.replaceChildren(
        ...cards.map(({ seed, canvas }) =>
          make('button', { type: 'button', onclick: () => answer({ seed }) }, canvas, seed),
        ),
      );
      for (const { seed, canvas } of cards) {
        const world = await generate(app.backend, { ...draft, parameters, seed, width, height }, { signal });
        paintMap(canvas, world, world.parameters.sea);
      }
    };
    void deal().catch(report);
    return { body: [grid], buttons: [button('Other seeds', () => void deal().catch(report))] };
  });
  if (resume && map === app.map) runner.start();
  return chosen;
}
