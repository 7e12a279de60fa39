/**
 * The water that streams add to the soil, in mm a year. A stream gives more the larger it is and the flatter its bed,
 * and the ground that drains to it shares in that, less with every metre that it lies higher or further off.
 */
import { FLOATS, UINTS } from '../compute/field.ts';
import { definePass } from '../compute/pass.ts';
import { largestIn, roundingsUpRiver, ulps } from '../compute/rounding.ts';
import { directionOf, inverseLength, ROWS } from '../drainage/routes.ts';
import { sweepUpstream, upstream } from '../drainage/upstream.ts';

const constants = {
  /** What the smallest river gives on level ground, and the power of discharge that this grows by. */
  RIVER_SEEP_MM: 750,
  SEEP_POWER: 0.3,
  /** Taken off, so that hillslopes get nothing. */
  LEAST_SEEP_MM: 120,
} as const;

const kernel = {
  name: 'climate/seepage',
  constants,
  fields: {
    routes: ['read', UINTS],
    filled: ['read', FLOATS],
    discharge: ['read', FLOATS],
    rows: ['read', ROWS],
    seep: ['write', FLOATS],
  },
  /** Seep falls to a third over a rise of 1 ÷ `perRiseM` or a distance of 1 ÷ `perLengthM`. */
  uniforms: { wrap: 'u32', seaLevelM: 'f32', riverFlow: 'f32', perRiseM: 'f32', perLengthM: 'f32' },
} as const;

export const seepage = definePass({
  ...kernel,
  // A power is good to about 32 ULPs, and each step up a river takes an `exp`.
  tolerance: (call) => ulps(32 + 3 * roundingsUpRiver(call), largestIn(call.seep)),
  multiKernel: upstream(kernel, ['seeps']),
  twin(context) {
    const { filled, discharge, rows, seep, p, width } = context;
    const { RIVER_SEEP_MM, SEEP_POWER, LEAST_SEEP_MM } = constants;
    sweepUpstream(context, (index, route, receiver) => {
      seep[index] = 0;
      if (receiver < 0) return;
      const rise = (filled[index] - Math.max(filled[receiver], p.seaLevelM)) * p.perRiseM;
      const length = p.perLengthM / inverseLength(rows, Math.floor(index / width), directionOf(route));
      const own = RIVER_SEEP_MM * Math.max(discharge[index] / p.riverFlow, 1e-9) ** SEEP_POWER;
      seep[index] = Math.max(
        (own - LEAST_SEEP_MM) / (1 + (0.5 * rise) / length),
        seep[receiver] * Math.exp(-rise - length),
      );
    });
  },
});
