/**
 * Carries what is cut down the rivers, in whole ground units. Each cell with room takes what it can of the load that
 * reaches it, and what reaches an outlet leaves the map. A load may be the cut of every cell, so it takes two words.
 */
import { GROUND_UNITS_PER_M, MAX_GROUND } from '../core/cells.ts';
import { type FieldType, FLOATS, UINTS } from '../core/field.ts';
import { clamp } from '../core/math.ts';
import { definePass } from '../core/pass.ts';
import { downstream, sweepDownstream } from '../drainage/downstream.ts';
import { OUTLET } from '../drainage/routes.ts';

export const GAINS: FieldType<'r32uint'> = {
  format: 'r32uint',
  lanes: [{ word: 0, shift: 0, bits: 32, signed: true }],
};
/** A word of a load holds this many bits, so that nine can be summed without overflow. */
export const LOAD_BITS = 28;
/** What leaves is counted in two parts, like a load. */
export const CARRY_COUNTERS = ['leftLow', 'leftHigh'] as const;

const kernel = {
  name: 'ages/carry',
  constants: { GROUND_UNITS_PER_M, MAX_GROUND, LOAD_BITS },
  fields: { routes: ['read', UINTS], change: ['read', FLOATS], gains: ['write', GAINS] },
  uniforms: { wrap: 'u32' },
  counters: CARRY_COUNTERS,
} as const;

export const carry = definePass({
  ...kernel,
  tolerance: 0,
  whole: downstream(kernel, ['lows', 'highs']),
  twin(context) {
    const { change, gains, count } = context;
    const loads = new BigUint64Array(change.length);
    sweepDownstream(context, (index, route, lattice) => {
      let load = 0n;
      lattice.eachDonor(index, route, (donor) => {
        load += loads[donor];
      });
      const wanted = Math.trunc(clamp(change[index] * GROUND_UNITS_PER_M, -2 * MAX_GROUND, 2 ** LOAD_BITS - 1));
      const gain = Math.min(wanted, Number(load));
      gains[index] = gain;
      loads[index] = load - BigInt(gain);
      if (!(route & OUTLET)) return;
      count.leftLow(Number(BigInt.asUintN(LOAD_BITS, loads[index])));
      count.leftHigh(Number(loads[index] >> BigInt(LOAD_BITS)));
    });
  },
});
