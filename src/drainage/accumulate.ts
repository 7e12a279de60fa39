import { UINTS } from '../compute/field.ts';
import { definePass } from '../compute/pass.ts';
import { downstream, sweepDownstream } from './downstream.ts';
import { NO_GROUND } from './routes.ts';

const kernel = {
  name: 'drainage/accumulate',
  defines: ['CARRIED'],
  fields: { routes: ['read', UINTS], accumulation: ['write', UINTS] },
  uniforms: { wrap: 'u32' },
} as const;

/** Counts the cells that drain through each cell, itself included. A void counts as none. */
export const accumulate = definePass({
  ...kernel,
  tolerance: 0,
  multiKernel: downstream(kernel, ['totals']),
  twin(context) {
    const { accumulation } = context;
    sweepDownstream(context, (index, route, lattice) => {
      accumulation[index] = route & NO_GROUND ? 0 : 1;
      lattice.eachDonor(index, route, (donor) => {
        accumulation[index] += accumulation[donor];
      });
    });
  },
});
