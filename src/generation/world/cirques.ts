/**
 * Above the snow line, ice and frost eat back into the hillsides from both sides of a ridge. Each cell lies a share t of
 * the way from the floors around it to the crests around it, and goes down to t². So floors widen into bowls, and crests
 * are left as arêtes above steep headwalls.
 */

import { type Field, FLOATS } from '../../compute/field.ts';
import { call, definePass, eachCell } from '../../compute/pass.ts';
import { largestIn, ulps } from '../../compute/rounding.ts';
import { type Grid, meanCellSizeM } from '../../core/grid.ts';
import { clamp, smoothstep } from '../../core/math.ts';
import { columnOn } from '../../core/raster.ts';
import { snowLineOf } from './character.ts';
import type { WorldJob } from './world-job.ts';

/** About the radius of a cirque. */
const CIRQUE_M = 560;
/** To each side. */
const CIRQUE_SAMPLES = 6;
/** For each time that the ice cuts. Cirques begin this far below the snow line. */
const [CIRQUE_STRENGTH, CIRQUE_FOOT_M] = [0.3, 250];

const constants = {
  SAMPLES: CIRQUE_SAMPLES,
  /** A floor or a crest that is a cirque's radius away counts as this much less deep or high. */
  FALL_M: 130,
  /** Heights that are this close to the lowest or the highest share in it, which leaves no creases. */
  BLEND_M: 20,
  /** The effect is full this far above the snow line. */
  RISE_M: 350,
} as const;

export const cirques = definePass({
  name: 'world/cirques',
  constants,
  fields: { surface: ['replace', FLOATS] },
  /** `stride` is in cells from one sample to the next. */
  uniforms: { wrap: 'u32', seaLevelM: 'f32', snowLineM: 'f32', stride: 'f32', strength: 'f32' },
  // Means of a hundred heights, by weights that are powers.
  tolerance: ({ surface }) => ulps(256, largestIn(surface) + constants.FALL_M),
  twin({ surface, surfaceNext, p, width, height, rect }) {
    const { SAMPLES, FALL_M, BLEND_M, RISE_M } = constants;
    const raster = { width, height, wrap: p.wrap };
    eachCell(rect, width, (index, x, y) => {
      const heightM = surface[index];
      const share = p.strength * smoothstep(0, RISE_M, heightM - Math.max(p.snowLineM, p.seaLevelM));
      surfaceNext[index] = heightM;
      if (share === 0) return;
      let [floorM, floors, crestM, crests] = [0, 0, 0, 0];
      for (let j = -SAMPLES; j <= SAMPLES; j++) {
        const row = clamp(y + Math.trunc(j * p.stride), 0, height - 1) * width;
        for (let i = -SAMPLES; i <= SAMPLES; i++) {
          const away = (i * i + j * j) / (SAMPLES * SAMPLES);
          if (i * i + j * j > SAMPLES * SAMPLES) continue;
          const riseM = Math.max(surface[row + columnOn(raster, x + Math.trunc(i * p.stride))], p.seaLevelM) - heightM;
          const [lowM, highM] = [riseM + FALL_M * away, riseM - FALL_M * away];
          const low = Math.exp(clamp(-lowM / BLEND_M, -40, 40));
          const high = Math.exp(clamp(highM / BLEND_M, -40, 40));
          floorM += low * lowM;
          floors += low;
          crestM += high * highM;
          crests += high;
        }
      }
      const belowM = Math.max(-floorM / floors, 0);
      const aboveM = Math.max(crestM / crests + BLEND_M, 0);
      surfaceNext[index] -= (share * belowM * aboveM) / (belowM + aboveM + BLEND_M);
    });
  },
});

/** Cells that are wider than a cirque's wall show none. */
export async function hollowCirques(
  job: WorldJob,
  grid: Grid,
  surface: Field<'r32float'>,
  times: number,
): Promise<void> {
  const stride = CIRQUE_M / CIRQUE_SAMPLES / meanCellSizeM(grid);
  const strength = CIRQUE_STRENGTH * times * smoothstep(0.3, 0.8, stride);
  if (strength === 0) return;
  const p = { wrap: job.p.wrap, seaLevelM: 0, snowLineM: snowLineOf(job) - CIRQUE_FOOT_M, stride, strength };
  await job.run(call(cirques, { fields: { surface }, p }));
}
