/**
 * Scree and till bury the foot of a slope. The further a place lies below the ground far around it, the more its own hollows
 * and knolls are evened out. So valleys get smooth, concave sides, and crests stay as rough as they were.
 */
import { FLOATS } from '../../compute/field.ts';
import { definePass, eachCell } from '../../compute/pass.ts';
import { largestIn, ulps } from '../../compute/rounding.ts';
import { clamp, smoothstep } from '../../core/math.ts';
import { STEP_X, STEP_Y } from '../../drainage/routes.ts';

const constants = {
  /** To each side, and how fast the far ones' weights fall. */
  SAMPLES: 4,
  FADING: 0.1,
  /** A cell rises by at most this share of its drop to a neighbour, so a stream keeps its bed and a floor its edge. */
  FILLING: 0.6,
} as const;

export const aprons = definePass({
  name: 'world/aprons',
  constants,
  fields: { surface: ['replace', FLOATS] },
  uniforms: {
    seaLevelM: 'f32',
    /** In cells, from one far sample to the next. */
    stride: 'i32',
    blurCells: 'f32',
    /** The effect is full this far below the ground around. */
    buriedM: 'f32',
    share: 'f32',
  },
  // Means of 81 rises. The error of one is magnified by the other's ratio to `buriedM`.
  tolerance: ({ surface, p }) => ulps(32, largestIn(surface)) * (1 + largestIn(surface) / p.buriedM),
  twin({ surface, surfaceNext, p, width, height, rect }) {
    const { SAMPLES, FADING } = constants;
    const weightsOf = (fading: number): number[] => {
      const own = Array.from({ length: 2 * SAMPLES + 1 }, (_, i) => Math.exp(-fading * (i - SAMPLES) ** 2));
      const sum = own.reduce((a, b) => a + b);
      return own.map((weight) => weight / sum);
    };
    const [far, near] = [weightsOf(FADING), weightsOf(0.5 / p.blurCells ** 2)];
    const meanAt = (x: number, y: number, weights: number[], stride: number): number => {
      let sum = 0;
      for (let j = -SAMPLES; j <= SAMPLES; j++) {
        const row = clamp(y + j * stride, 0, height - 1) * width;
        for (let i = -SAMPLES; i <= SAMPLES; i++) {
          const heightM = Math.max(surface[row + clamp(x + i * stride, 0, width - 1)], p.seaLevelM);
          sum += weights[i + SAMPLES] * weights[j + SAMPLES] * heightM;
        }
      }
      return sum;
    };
    eachCell(rect, width, (index, x, y) => {
      surfaceNext[index] = surface[index];
      if (surface[index] <= p.seaLevelM) return;
      const [aroundM, closeM] = [meanAt(x, y, far, p.stride), meanAt(x, y, near, 1)];
      let lowestM = surface[index];
      for (let k = 0; k < 8; k++) {
        const other = clamp(y + STEP_Y[k], 0, height - 1) * width + clamp(x + STEP_X[k], 0, width - 1);
        lowestM = Math.min(lowestM, Math.max(surface[other], p.seaLevelM));
      }
      const riseM = Math.min(closeM - surface[index], constants.FILLING * (surface[index] - lowestM));
      surfaceNext[index] += p.share * smoothstep(0, p.buriedM, aroundM - closeM) * riseM;
    });
  },
});
