import { smoothstep } from '../core/math.ts';
import type { Experiment } from './experiment.ts';
import { bumps, hillside, layer, rounded, spring } from './landforms.ts';

function upperY(x: number): number {
  return 20 + 5 * Math.cos((x - 44) / 8);
}

function lowerX(y: number): number {
  return 46 + 3 * Math.sin((y - 28) / 5);
}

function heightAt(x: number, y: number): number {
  const across = y - upperY(x);
  const banks =
    across < 0
      ? hillside(rounded(across, 2), 0.35, 5)
      : hillside(rounded(across, 2), 0.3, 0.8 + 2 * smoothstep(8, 26, Math.abs(x - 46)));
  const upland = 13 - 0.06 * x + banks * (1 + 0.4 * bumps(x, y, 10, 4));
  const lower =
    10 - hillside(y - 31, 0.7, 6) - 0.1 * (y - 31) + 0.45 * rounded(x - lowerX(y), 1.5) * (1 + 0.3 * bumps(x, y, 9, 6));
  return Math.min(upland, lower + Math.max(31 - y, 0));
}

export const capture: Experiment = {
  title: 'One river captures another',
  question: 'Can a short, steep stream steal the water of a long river?',
  steps: [
    'Find the long river that runs east, and the steep stream that runs south.',
    'Run, and watch the head of the steep stream cut back into the hill.',
    'Afterwards, look for the sharp bend and for the valley that is left dry.',
  ],
  parameters: { rainPerTick: 0.0001, carrying: 10 },
  row: 28,
  landscape: () => ({
    heights: layer(heightAt),
    springs: [spring([5, upperY(5)], 0.08), spring([lowerX(32), 32], 0.03)],
  }),
};
