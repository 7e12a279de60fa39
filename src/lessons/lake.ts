import { smoothstep } from '../core/math.ts';
import { basinAt, basinSprings, FOOT, FOOT_HEIGHT } from './basin.ts';
import type { Experiment } from './experiment.ts';
import { bumps, hillside, layer } from './landforms.ts';

const RIM_X = FOOT[0] + 7;
const RIM = FOOT_HEIGHT + 1.3;
const LEVEL = FOOT_HEIGHT - 0.2;

/** The rim curves round the lake. */
function beyondRim(x: number, y: number): number {
  return (
    x -
    RIM_X +
    7 * (1 - Math.exp(-(((y - FOOT[1]) / 14) ** 2))) +
    4 * bumps(x, y, 14, 7) * smoothstep(8, 20, Math.abs(y - FOOT[1]))
  );
}

/** From 1 on the crest to 0 at the rim's feet. */
function rimShare(x: number, y: number): number {
  const beyond = beyondRim(x, y);
  return Math.exp(-((beyond / (beyond < 0 ? 1.6 : 2.5)) ** 2));
}

function heightAt(x: number, y: number): number {
  const beyond = beyondRim(x, y);
  const bed = basinAt(x, y) + hillside(FOOT[0] - x, 0.12, 0.9);
  // The far side falls steeply, so that a brush on the rim opens a way out and digs no hole.
  const valley = bed - 3 * smoothstep(-1, 6, beyond) - hillside(Math.max(beyond, 0), 0.4, 3.5);
  return valley + Math.max(RIM - valley, 0) * rimShare(x, y);
}

/** The bed is protected, and the rim's inner face as far as it is bed. So Lower cannot deepen the lake. */
function maskAt(x: number, y: number): number {
  return beyondRim(x, y) < 0 ? (1 - rimShare(x, y)) * smoothstep(0, 0.6, RIM + 0.4 - heightAt(x, y)) : 0;
}

export const lake: Experiment = {
  title: 'A lake with no way out',
  question: 'Why does this lake never drain, and what would it take?',
  steps: [
    'Run, and watch the lake rise. Streams flow in and none flows out, so why does it stop?',
    'In the cross-section, compare the water’s surface with the rim to its east.',
    'Hold the Lower brush on the rim until the notch is lower than the lake’s bed. The bed is masked, so it stays.',
  ],
  // With erosion on, silt would raise the lake over its rim in the end, which is the dam’s lesson.
  parameters: { rainPerTick: 0.00002, carrying: 0 },
  row: 32,
  brush: { tool: 'lower', radiusCells: 9, strength: 40 },
  landscape: () => ({
    heights: layer(heightAt),
    waterDepths: layer((x, y) => (beyondRim(x, y) < 0 ? Math.max(LEVEL - heightAt(x, y), 0) : 0)),
    mask: layer(maskAt),
    springs: basinSprings(),
  }),
};
