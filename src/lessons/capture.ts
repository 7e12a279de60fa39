import { smoothstep } from '../core/math.ts';
import type { Experiment } from './experiment.ts';
import { bumps, hillside, layer, rounded, spring } from './landforms.ts';

/** Where the steep stream rises. */
const HEAD_Y = 29;

function upperY(x: number): number {
  return 20 + 5 * Math.cos((x - 44) / 8);
}

function lowerX(y: number): number {
  return 46 + 3 * Math.sin((y - 28) / 5);
}

/** The long river's country. Its south bank is lowest where the river bends towards the steep stream. */
function uplandAt(x: number, y: number): number {
  const across = y - upperY(x);
  const away = rounded(across, 2);
  const banks =
    across < 0
      ? hillside(away, 0.25, 2) + 0.05 * away
      : hillside(away, 0.3, 0.4 + 2 * smoothstep(8, 26, Math.abs(x - 46)));
  return 14.4 - 0.09 * x + banks * (1 + 0.25 * bumps(x, y, 12, 4)) - 0.06 * rounded(Math.max(y - 32, 0), 4);
}

function gorgeAt(x: number, y: number): number {
  const below = y - HEAD_Y;
  const away = rounded(x - lowerX(y), 1.5);
  const spurs =
    0.9 * Math.sin((below - 0.8 * away) / 2) * smoothstep(0, 10, away) +
    0.6 * bumps(x, y, 9, 6) * smoothstep(0, 6, away);
  return 10 - hillside(below, 0.6, 4) - 0.2 * below + Math.max(-below, 0) + 0.5 * away + spurs;
}

/** Both rivers about as deep as their springs and the rain keep them. */
function waterAt(x: number, y: number): number {
  const long = x >= 5 ? 0.07 * Math.exp(-(((y - upperY(x)) / 2) ** 2)) : 0;
  const steep = y >= HEAD_Y ? 0.05 * Math.exp(-(((x - lowerX(y)) / 1.3) ** 2)) : 0;
  return long + steep > 0.01 ? long + steep : 0;
}

export const capture: Experiment = {
  title: 'One river captures another',
  question: 'Can a short, steep stream steal the water of a long river?',
  steps: [
    'Find the long river that runs east, and the steep stream that runs south.',
    'Run, and watch the head of the steep stream cut back into the hill.',
    'Afterwards, look for the sharp bend and for the valley that has lost its river.',
  ],
  parameters: { rainPerTick: 0.00008, carrying: 300 },
  row: 28,
  landscape: () => ({
    heights: layer((x, y) => Math.min(uplandAt(x, y), gorgeAt(x, y))),
    waterDepths: layer(waterAt),
    springs: [spring([5, upperY(5)], 0.08), spring([lowerX(HEAD_Y), HEAD_Y], 0.03)],
  }),
};
