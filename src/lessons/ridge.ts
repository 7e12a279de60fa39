import { type Experiment, LESSON_GRID } from './experiment.ts';
import { bumps, layer, rounded } from './landforms.ts';

/** It lies aslant, since water that runs straight along the grid cuts parallel stripes. */
function heightAt(x: number, y: number): number {
  const along = 0.7 * (x - 48) - 0.7 * (y - 32);
  const away = rounded(0.7 * (x - 48) + 0.7 * (y - 32) + 2.5 * Math.sin(along / 8), 2.5);
  // Water cannot wear the edge, which would soon stand as a wall if it did not start low.
  const edge = Math.exp(-Math.min(x, y, LESSON_GRID.width - 1 - x, LESSON_GRID.height - 1 - y) / 3);
  return 20 - 0.3 * away + 0.9 * bumps(x, y, 9, 3) - edge;
}

export const ridge: Experiment = {
  title: 'Rain on a ridge',
  question: 'Which way does water leave a ridge, and where do channels first form?',
  steps: [
    'Before you start, point to where you expect the first channel.',
    'Run, and watch the crest, the hollows and the spurs between them.',
    'Raise a hill in a channel’s way, and see where its water goes.',
  ],
  parameters: { rainPerTick: 0.0002, carrying: 200 },
  row: 32,
  landscape: () => ({ heights: layer(heightAt) }),
};
