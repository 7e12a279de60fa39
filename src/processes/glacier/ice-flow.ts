/**
 * The ice that flows through each cell, when the glaciers are in balance with the climate. Along each stream,
 *
 *   flow out = max(flow in + b × area, 0),   b = min((h − snow line) ÷ FULL_SNOW_M, 1).
 *
 * Below the snow line b is negative, and the area that melts is as wide as half of the glacier. The snout lies where
 * the sum comes to nothing. The sea takes whatever reaches it.
 */
import { FLOATS, UINTS } from '../../compute/field.ts';
import { definePass } from '../../compute/pass.ts';
import { largestIn, roundingsUpRiver, ulps } from '../../compute/rounding.ts';
import { downstream, sweepDownstream } from '../../drainage/downstream.ts';
import { NO_GROUND, ROWS, SEA } from '../../drainage/routes.ts';
import { halfWidthM, SHAPE_CONSTANTS } from './shape.ts';

/** This far above the snow line, none of the snow melts. */
export const FULL_SNOW_M = 300;

const kernel = {
  name: 'glacier/ice-flow',
  constants: { ...SHAPE_CONSTANTS, FULL_SNOW_M },
  fields: { routes: ['read', UINTS], surface: ['read', FLOATS], rows: ['read', ROWS], iceFlow: ['write', FLOATS] },
  uniforms: { wrap: 'u32', snowLineM: 'f32' },
} as const;

export const iceFlow = definePass({
  ...kernel,
  // A sum that is rounded at each step down a valley, of terms with a power in them.
  tolerance: (call) => ulps(16 * roundingsUpRiver(call), largestIn(call.iceFlow)),
  multiKernel: downstream(kernel, ['totals']),
  twin(context) {
    const { surface, rows, iceFlow, p, width } = context;
    sweepDownstream(context, (index, route, lattice) => {
      let inflowKm2 = 0;
      lattice.eachDonor(index, route, (donor) => {
        inflowKm2 += iceFlow[donor];
      });
      const row = 4 * Math.floor(index / width);
      const balance = Math.min((surface[index] - p.snowLineM) / FULL_SNOW_M, 1);
      const cells = balance < 0 ? Math.max(halfWidthM(inflowKm2) * rows[row + 1], 1) : 1;
      iceFlow[index] = route & (SEA | NO_GROUND) ? 0 : Math.max(inflowKm2 + balance * cells * rows[row + 3] * 1e-6, 0);
    });
  },
});
