import { basinAt, basinSprings, FOOT, FOOT_HEIGHT } from './basin.ts';
import type { Experiment } from './experiment.ts';
import { layer } from './landforms.ts';

const DAM_X = FOOT[0] + 5;
const CREST = FOOT_HEIGHT + 0.8;
const LEVEL = FOOT_HEIGHT + 0.65;

function wallAt(x: number, y: number): number {
  const spillway = 0.3 * Math.exp(-(((y - FOOT[1]) / 2.5) ** 2));
  return CREST + 0.3 - spillway - 2 * Math.max(Math.abs(x - DAM_X) - 1, 0);
}

export const dam: Experiment = {
  title: 'A dam silts up',
  question: 'Does a reservoir last for ever?',
  steps: [
    'Run, and watch the places where the streams enter the reservoir.',
    'Follow the silt towards the dam in the cross-section. The dam is masked, so water cannot wear it.',
    'When the reservoir has gone, where does the streams’ sediment go?',
  ],
  parameters: { rainPerTick: 0.00002, carrying: 80 },
  row: 32,
  landscape: () => ({
    heights: layer((x, y) => Math.max(basinAt(x, y), wallAt(x, y))),
    waterDepths: layer((x, y) => (x < DAM_X ? Math.max(LEVEL - Math.max(basinAt(x, y), wallAt(x, y)), 0) : 0)),
    mask: layer((x, y) => Number(wallAt(x, y) > basinAt(x, y))),
    springs: basinSprings(),
  }),
};
