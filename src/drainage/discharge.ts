import { FLOATS, UINTS } from '../compute/field.ts';
import { definePass } from '../compute/pass.ts';
import { downstream, sweepDownstream } from './downstream.ts';
import { EXIT } from './routes.ts';

export const DISCHARGE_COUNTERS = ['closedLakes'] as const;

const kernel = {
  name: 'drainage/discharge',
  fields: { routes: ['read', UINTS], discharge: ['update', FLOATS] },
  uniforms: { wrap: 'u32' },
  counters: DISCHARGE_COUNTERS,
} as const;

/**
 * Sums runoff downstream in place, in m³/s. Evaporation makes a lake cell's runoff negative, and the whole lake drains
 * through its exit, so the sum there is the lake's balance. If that is negative the lake is closed, and passes nothing on.
 */
export const discharge = definePass({
  ...kernel,
  // The same additions in the same order.
  tolerance: 0,
  multiKernel: downstream(kernel, ['totals']),
  twin(context) {
    const { routes, discharge, count } = context;
    sweepDownstream(context, (index, route, lattice) => {
      let sum = 0;
      lattice.eachDonor(index, route, (donor) => {
        sum = Math.fround(sum + (routes[donor] & EXIT ? Math.max(discharge[donor], 0) : discharge[donor]));
      });
      discharge[index] += sum;
      if (route & EXIT && discharge[index] < 0) count.closedLakes(1);
    });
  },
});
