import type { Experiment } from './experiment.ts';
import { bumps, layer, rounded } from './landforms.ts';

function heightAt(x: number, y: number): number {
  const crest = 50 - 0.3 * (y - 32) + 4 * Math.sin(y / 9);
  const away = rounded(x - crest, 3);
  const top = 17 + 2 * Math.sin(y / 7 + 1);
  return top * Math.exp(-away / 34) + 1.1 * bumps(x, y, 9, 3);
}

export const ridge: Experiment = {
  title: 'Rain on a ridge',
  question: 'Which way does water leave a ridge, and where do channels first form?',
  steps: [
    'Before you start, point to where you expect the first channel.',
    'Run, and watch the crest, the hollows and the spurs between them.',
    'Raise a hill in a channel’s way, and see where its water goes.',
  ],
  parameters: { rainPerTick: 0.0002, carrying: 20 },
  row: 32,
  landscape: () => ({ heights: layer(heightAt) }),
};
