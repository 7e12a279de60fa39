import { smoothstep } from '../core/math.ts';
import type { Experiment } from './experiment.ts';
import { bumps, hillside, layer, rounded, spring } from './landforms.ts';

const MOUTH_X = 46;

function riverY(x: number): number {
  return 32 + 4 * Math.sin((x - MOUTH_X) / 8) * smoothstep(0, 20, MOUTH_X - x);
}

function heightAt(x: number, y: number): number {
  const across = rounded(y - riverY(x), 3);
  const inland = MOUTH_X - x + 4 * bumps(x, y, 14, 8) * smoothstep(2, 12, across);
  if (inland < 0) return -hillside(-inland, 0.2, 0.25) + 0.008 * inland;
  const walls = hillside(across, 0.4, 2.5) * (1 + 0.4 * bumps(x, y, 11, 2)) + 0.15 * across * smoothstep(0, 25, inland);
  return 0.28 * inland + walls * smoothstep(0, 7, inland);
}

export const delta: Experiment = {
  title: 'A river meets the sea',
  question: 'Where does the ground that a river carries end up?',
  steps: [
    'Run, and watch the coast at the river’s mouth.',
    'Look up the valley to find where the new land came from.',
    'Lower the sea floor ahead of the delta. Does it still grow as fast?',
  ],
  parameters: { rainPerTick: 0.000003, carrying: 400, sea: true, seaLevelM: 0 },
  row: 32,
  landscape: () => ({ heights: layer(heightAt), springs: [spring([12, riverY(12)], 0.16)] }),
};
