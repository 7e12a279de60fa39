/**
 * Spreads what the rivers have brought to the sea. In each call a cell of the sea passes what it cannot hold to its
 * neighbours there, and some of the rest too, as mud. So the ground at a mouth is built up to just above the water, as a
 * delta, and beyond it lies a shelf. What still has no room after the last call has gone to the deep sea, and leaves the
 * map. It is in whole ground units, and a face moves the same from both sides.
 */
import { FLOATS, UINTS } from '../../compute/field.ts';
import { definePass, eachCell } from '../../compute/pass.ts';
import { clamp } from '../../core/math.ts';
import { GROUND_UNITS_PER_M } from '../../domain/cells.ts';
import { Neighbours, ROUTE_CONSTANTS, SEA } from '../../drainage/routes.ts';
import { CARRY_COUNTERS, GAINS, LOAD_BITS } from './carry.ts';

/** A load goes a cell in each. */
export const SHELF_CALLS = 8;

export const shelf = definePass({
  name: 'ages/shelf',
  constants: { ...ROUTE_CONSTANTS, GROUND_UNITS_PER_M, LOAD_BITS },
  fields: { gains: ['replace', GAINS], routes: ['read', UINTS], change: ['read', FLOATS] },
  uniforms: { wrap: 'u32', last: 'u32' },
  counters: CARRY_COUNTERS,
  tolerance: 0,
  twin(context) {
    const { gains, gainsNext, routes, change, p, count, width, rect } = context;
    const lattice = new Neighbours(context, p.wrap);
    const roomAt = (index: number): number => Math.trunc(clamp(change[index] * GROUND_UNITS_PER_M, 0, 2 ** LOAD_BITS));
    /** Half of this crosses each side, and an eighth each corner. */
    const passedBy = (index: number): number => {
      const load = Math.max(gains[index] | 0, 0);
      return Math.floor(Math.max(load - roomAt(index), load >> 1) / 3);
    };
    eachCell(rect, width, (index) => {
      gainsNext[index] = gains[index];
      if (!(routes[index] & SEA)) return;
      let load = gains[index] | 0;
      for (let k = 0; k < 8; k++) {
        const other = lattice.neighbour(index, k);
        const shift = k & 1 ? 3 : 1;
        if (other >= 0 && routes[other] & SEA) load += (passedBy(other) >> shift) - (passedBy(index) >> shift);
      }
      const kept = p.last ? Math.min(load, roomAt(index)) : load;
      gainsNext[index] = kept;
      count.leftLow(load - kept);
    });
  },
});
