import { smoothstep } from '../core/math.ts';
import type { Experiment } from './experiment.ts';
import { bumps, hillside, layer, rounded, spring } from './landforms.ts';

const RIM_X = 58;
const LEVEL = 6.45;

function riverY(x: number): number {
  return 32 + 4 * Math.sin((x - RIM_X) / 9) * smoothstep(4, 24, Math.abs(x - RIM_X + 4));
}

function heightAt(x: number, y: number): number {
  const across = Math.abs(y - riverY(x));
  const basin = Math.exp(-(((x - 48) / 13) ** 2));
  const floor =
    x < RIM_X
      ? 6 + 0.02 * (RIM_X - x) + 0.13 * rounded(Math.max(44 - x, 0), 4)
      : 6 - hillside(x - RIM_X, 0.4, 4) - 0.05 * (x - RIM_X);
  const side = rounded(Math.max(across - 7 * basin, 0), 2);
  const walls = hillside(side, 0.5, 9) * (1 + 0.35 * bumps(x, y, 12, 5)) + 0.012 * across;
  const rim = 1.8 * Math.exp(-(((x - RIM_X + 0.03 * across ** 2) / 2.2) ** 2) - (across / 14) ** 4);
  return floor + walls + rim;
}

export const lake: Experiment = {
  title: 'A lake with no way out',
  question: 'Why does this lake never drain, and what would it take?',
  steps: [
    'Run. A stream flows in and none flows out, so why does the lake not rise?',
    'In the cross-section, compare the water’s surface with the rim to its east.',
    'Drag the Lower brush across the rim until the notch is below the water.',
  ],
  parameters: { rainPerTick: 0.0001, carrying: 0.5 },
  row: 32,
  brush: { tool: 'lower', radiusCells: 4, strength: 70 },
  landscape() {
    const heights = layer(heightAt);
    const waterDepths = layer((x, y) => (x < RIM_X ? Math.max(LEVEL - heightAt(x, y), 0) : 0));
    return { heights, waterDepths, springs: [spring([14, riverY(14)], 0.3)] };
  },
};
