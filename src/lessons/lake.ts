import { smoothstep } from '../core/math.ts';
import { basinAt, basinSprings, FOOT, FOOT_HEIGHT } from './basin.ts';
import type { Experiment } from './experiment.ts';
import { bumps, layer } from './landforms.ts';

const RIM_X = FOOT[0] + 7;
const RIM = FOOT_HEIGHT + 1.3;
const LEVEL = FOOT_HEIGHT + 0.85;

/** The rim curves round the lake. */
function beyondRim(x: number, y: number): number {
  return (
    x -
    RIM_X +
    7 * (1 - Math.exp(-(((y - FOOT[1]) / 14) ** 2))) +
    4 * bumps(x, y, 14, 7) * smoothstep(8, 20, Math.abs(y - FOOT[1]))
  );
}

function heightAt(x: number, y: number): number {
  const beyond = beyondRim(x, y);
  const valley = basinAt(x, y) - 3.5 * smoothstep(0, 9, beyond);
  return valley + Math.max(RIM - valley, 0) * Math.exp(-((beyond / 3.3) ** 2));
}

export const lake: Experiment = {
  title: 'A lake with no way out',
  question: 'Why does this lake never drain, and what would it take?',
  steps: [
    'Run. Streams flow in and none flows out, so why does the lake stop rising?',
    'In the cross-section, compare the water’s surface with the rim to its east.',
    'Hold the Lower brush on the rim until the notch is lower than the lake’s bed.',
  ],
  // With erosion on, silt would raise the lake over its rim in the end, which is the dam’s lesson.
  parameters: { rainPerTick: 0.00002, carrying: 0 },
  row: 32,
  brush: { tool: 'lower', radiusCells: 7, strength: 40 },
  landscape: () => ({
    heights: layer(heightAt),
    waterDepths: layer((x, y) => (beyondRim(x, y) < 0 ? Math.max(LEVEL - heightAt(x, y), 0) : 0)),
    springs: basinSprings(),
  }),
};
