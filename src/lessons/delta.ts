import { smoothstep } from '../core/math.ts';
import type { Experiment } from './experiment.ts';
import { bumps, hillside, layer, rounded, spring } from './landforms.ts';

const MOUTH_X = 54;

function riverY(x: number): number {
  return 32 + 4 * Math.sin((x - MOUTH_X) / 8) * smoothstep(0, 20, MOUTH_X - x);
}

function heightAt(x: number, y: number): number {
  const across = rounded(y - riverY(x), 1.5);
  const inland = MOUTH_X - x + hillside(across, 0.3, 9) * (0.6 + 1.2 * bumps(x, y, 14, 8));
  if (inland < 0) return -hillside(-inland, 0.12, 0.7) + 0.02 * inland;
  const walls = hillside(across, 0.45, 7) * (1 + 0.4 * bumps(x, y, 11, 2)) * smoothstep(0, 22, inland);
  return 0.2 * inland + walls;
}

export const delta: Experiment = {
  title: 'A river meets the sea',
  question: 'Where does the ground that a river carries end up?',
  steps: [
    'Run, and watch the coast at the river’s mouth.',
    'Look up the valley to find where the new land came from.',
    'Lower the sea floor ahead of the delta. Does it still grow as fast?',
  ],
  parameters: { rainPerTick: 0.00005, carrying: 10, sea: true, seaLevelM: 0 },
  row: 32,
  landscape: () => ({ heights: layer(heightAt), springs: [spring([6, riverY(6)], 0.25)] }),
};
