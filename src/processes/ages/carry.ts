/**
 * Carries what is cut down the rivers, in whole ground units. Each dry cell with capacity takes what it can of the load that
 * reaches it, and what reaches an outlet leaves the map, unless that is sea with any capacity, which takes a share for
 * `shelf.ts` to spread. A load may be the cut of every cell, so it takes two words.
 *
 * A lake traps its load as a whole: every cell fills by the same share of its capacity, the largest that the load pays for.
 * Filling only the cells on the river's way would build a causeway.
 */

import { type FieldType, FLOATS, UINTS } from '../../compute/field.ts';
import { definePass, type Kernel } from '../../compute/pass.ts';
import { clamp } from '../../core/math.ts';
import { GROUND_UNITS_PER_M, MAX_GROUND } from '../../domain/cells.ts';
import { downstream, sweepDownstream } from '../../drainage/downstream.ts';
import { LABEL, RESOLVE_KERNELS, resolveLabels } from '../../drainage/resolve.ts';
import { EXIT, OUTLET, ROUTE_CONSTANTS, SEA, SUBMERGED } from '../../drainage/routes.ts';
import { sweepUpstream } from '../../drainage/upstream.ts';

export const GAINS: FieldType<'r32uint'> = {
  format: 'r32uint',
  lanes: [{ word: 0, shift: 0, bits: 32, signed: true }],
};
/** A word of a load holds this many bits, so that nine can be summed without overflow. */
export const LOAD_BITS = 28;
/** A lake's share is in 2^SHARE_BITS parts, and its capacity in as many ground units, so their product is whole. */
const SHARE_BITS = 10;
/** What leaves is counted in two parts, like a load. */
export const CARRY_COUNTERS = ['leftLow', 'leftHigh'] as const;

const kernel = {
  name: 'ages/carry',
  defines: ['PREPARE_ALL'],
  constants: { ...ROUTE_CONSTANTS, GROUND_UNITS_PER_M, MAX_GROUND, LOAD_BITS, SHARE_BITS, LABEL },
  fields: { routes: ['read', UINTS], change: ['read', FLOATS], gains: ['write', GAINS] },
  /** `keptAtSea` is in 256ths. */
  uniforms: { wrap: 'u32', keptAtSea: 'i32' },
  counters: CARRY_COUNTERS,
} as const;

const ARRAYS = ['lows', 'highs', 'labels'];
const [link, gather] = ['LINK', 'GATHER'].map(
  (define): Kernel => ({
    ...kernel,
    name: `ages/carry ${define}`,
    shader: 'ages/lake-capacity',
    defines: [define],
    counters: undefined,
    words: ARRAYS,
  }),
);

export const carry = definePass({
  ...kernel,
  tolerance: 0,
  multiKernel: downstream(kernel, ARRAYS, {
    kernels: [link, ...RESOLVE_KERNELS, gather],
    async runKernels(gpu) {
      await gpu.run(link);
      await resolveLabels(gpu);
      await gpu.run(gather);
    },
  }),
  twin(context) {
    const { routes, change, gains, count, p } = context;
    const wantedAt = (index: number): number =>
      Math.trunc(clamp(change[index] * GROUND_UNITS_PER_M, -2 * MAX_GROUND, 2 ** LOAD_BITS - 1));
    const capacityAt = (index: number): number => Math.max(wantedAt(index), 0) >> SHARE_BITS;
    const loads = new BigUint64Array(change.length);
    const capacities = new Float64Array(change.length);
    const shares = new Uint16Array(change.length);
    sweepDownstream(context, (index, route, lattice) => {
      let load = 0n;
      lattice.eachDonor(index, route, (donor) => {
        load += loads[donor];
        if (!(routes[donor] & EXIT)) capacities[index] += capacities[donor];
      });
      const wanted =
        route & SEA && wantedAt(index) > 0
          ? (Math.min(Number(load), 2 ** LOAD_BITS - 1) >> 8) * p.keptAtSea
          : wantedAt(index);
      const gain = Math.min(wanted, route & SUBMERGED ? 0 : Number(load));
      gains[index] = gain;
      load -= BigInt(gain);
      if (route & SUBMERGED) capacities[index] += capacityAt(index);
      if (route & EXIT && capacities[index] > 0) {
        shares[index] = Math.min(Number(load / BigInt(capacities[index])), 2 ** SHARE_BITS);
        load -= BigInt(shares[index]) * BigInt(capacities[index]);
      }
      loads[index] = load;
      if (!(route & OUTLET)) return;
      count.leftLow(Number(BigInt.asUintN(LOAD_BITS, load)));
      count.leftHigh(Number(load >> BigInt(LOAD_BITS)));
    });
    sweepUpstream(context, (index, route, receiver) => {
      if (!(route & SUBMERGED)) return;
      if (!(route & EXIT)) shares[index] = shares[receiver];
      gains[index] += shares[index] * capacityAt(index);
    });
  },
});
