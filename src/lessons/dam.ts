import { smoothstep } from '../core/math.ts';
import type { Experiment } from './experiment.ts';
import { bumps, hillside, layer, rounded, spring } from './landforms.ts';

const DAM_X = 64;
const CREST = 4.6;
const LEVEL = 4.3;

function riverY(x: number): number {
  return 32 + 4 * Math.sin((x - DAM_X) / 8) * smoothstep(8, 30, Math.abs(x - DAM_X + 6));
}

function valleyAt(x: number, y: number): number {
  const basin = Math.exp(-(((x - 54) / 11) ** 2));
  const floor =
    3.6 + 0.03 * (DAM_X - x) + 0.17 * rounded(Math.max(50 - x, 0), 4) - hillside(Math.max(x - DAM_X, 0), 0.5, 2.5);
  const across = Math.abs(y - riverY(x));
  const side = rounded(Math.max(across - 5 * basin, 0), 2);
  return floor + 0.02 * across + hillside(side, 0.55, 8) * (1 + 0.35 * bumps(x, y, 12, 14));
}

function wallAt(x: number, y: number): number {
  const spillway = 0.3 * Math.exp(-(((y - 32) / 2.5) ** 2));
  return CREST + 0.3 - spillway - 1.2 * Math.max(Math.abs(x - DAM_X) - 1, 0);
}

export const dam: Experiment = {
  title: 'A dam silts up',
  question: 'Does a reservoir last for ever?',
  steps: [
    'Run, and watch the place where the river enters the reservoir.',
    'Follow the silt towards the dam in the cross-section. The dam is masked, so water cannot wear it.',
    'When the reservoir has gone, where does the river’s sediment go?',
  ],
  parameters: { rainPerTick: 0.00005, carrying: 3 },
  row: 32,
  landscape: () => ({
    heights: layer((x, y) => Math.max(valleyAt(x, y), wallAt(x, y))),
    waterDepths: layer((x, y) => (x < DAM_X ? Math.max(LEVEL - Math.max(valleyAt(x, y), wallAt(x, y)), 0) : 0)),
    mask: layer((x, y) => Number(wallAt(x, y) > valleyAt(x, y))),
    springs: [spring([12, riverY(12)], 0.35)],
  }),
};
