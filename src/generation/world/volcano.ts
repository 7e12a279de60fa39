/**
 * Builds a cone on the ground, or digs its crater. The cone is concave, with lobes and with valleys that run down it. The
 * crater lies off the centre of the summit, so its rim is low on one side, and a lake there stays well below the top.
 */

import { type Field, FLOATS } from '../../compute/field.ts';
import { call, definePass, eachCell } from '../../compute/pass.ts';
import { largestIn, ulps } from '../../compute/rounding.ts';
import { scoped } from '../../compute/scope.ts';
import { type Grid, wholeRect } from '../../core/grid.ts';
import { randomStream } from '../../core/hash.ts';
import { smoothstep } from '../../core/math.ts';
import { solidFractal } from '../../core/noise.ts';
import { AXES, placeOf } from '../refine/place.ts';
import { createGeometry } from '../refine/refine.ts';
import type { WorldJob } from './world-job.ts';

const constants = {
  /** The cone falls as e to the minus this × the share of its radius. */
  CONCAVITY: 4.2,
  /** It stands on an even apron, which is this share of its height. */
  APRON: 0.12,
  /** The radii of its top and of its crater, as shares of its own. */
  SUMMIT: 0.04,
  CRATER: 0.032,
  /** It merges with the hills over this share of its height. */
  BLEND: 0.01,
} as const;

export const volcano = definePass({
  name: 'world/volcano',
  constants,
  fields: { surface: ['update', FLOATS], axes: ['read', AXES] },
  uniforms: { vent: 'vec4f', radius: 'f32', coneM: 'f32', craterM: 'f32', seed: 'u32' },
  // Noise is good to a few ULPs of its place, which is up to 44 waves to the radius.
  tolerance: ({ surface, p }) => ulps(8, largestIn(surface)) + ulps(256 / p.radius, p.coneM + p.craterM),
  twin({ surface, axes, p, width, rect }) {
    const { CONCAVITY, APRON, SUMMIT, CRATER, BLEND } = constants;
    eachCell(rect, width, (index, x, y) => {
      const offset = placeOf(axes, x, y).map((own, axis) => (own - p.vent[axis]) / p.radius);
      const away = Math.hypot(...offset);
      const wander = 0.06 * solidFractal(offset, 7, 2, 0.6, p.seed + 22);
      const radial = offset.map((own) => (own / (away + 0.02)) * (1 + 1.2 * away) + wander);
      const ribs =
        (0.25 - Math.abs(solidFractal(radial, 1.8, 3, 0.75, p.seed + 24))) * (1 - smoothstep(0.3, 0.9, away));
      const reach = away * (1 + 0.45 * solidFractal(offset, 2.5, 2, 0.6, p.seed + 20) + 0.25 * ribs);
      const coneM = p.coneM * (Math.exp(-CONCAVITY * Math.max(reach, SUMMIT)) + APRON * (1 - reach));
      const groundM = surface[index];
      const builtM = 0.5 * (groundM + coneM + Math.hypot(groundM - coneM, BLEND * p.coneM));
      const ragged = 1 + 0.55 * solidFractal(offset, 22, 2, 0.6, p.seed + 28);
      const inCrater = (Math.hypot(offset[0] + 0.3 * SUMMIT, offset[1], offset[2] + 0.15 * SUMMIT) / CRATER) * ragged;
      surface[index] = (p.coneM > 0 ? builtM : groundM) - p.craterM * Math.max(1 - inCrater ** 2, 0);
    });
  },
});

/** Builds a cone near the middle of a world, or sinks its crater. */
export function erupt(
  job: WorldJob,
  grid: Grid,
  surface: Field<'r32float'>,
  coneM: number,
  craterM: number,
): Promise<void> {
  const random = randomStream(job.p.seed, 6);
  const side = Math.sqrt(grid.width * grid.height);
  const vent = [((0.42 + 0.16 * random()) * grid.width) / side, 0, ((0.42 + 0.16 * random()) * grid.height) / side, 0];
  return scoped(job.scheduler.backend, grid, async (scope) => {
    const { axes } = await createGeometry(scope, { world: grid, window: wholeRect(grid) }, false);
    const p = { vent, radius: (0.5 * Math.min(grid.width, grid.height)) / side, coneM, craterM, seed: job.p.seed };
    await job.run(call(volcano, { fields: { surface, axes }, p }));
  });
}
