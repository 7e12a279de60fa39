/** Two measures of how wet ground is likely to be. Both are `VOID_HEIGHT` in the sea and in voids. */
import { FLOATS, UINTS } from '../compute/field.ts';
import { definePass, eachCell } from '../compute/pass.ts';
import { largestIn, ulps } from '../compute/rounding.ts';
import {
  directionOf,
  donorsOf,
  inverseLength,
  Neighbours,
  NO_GROUND,
  ROUTE_CONSTANTS,
  ROWS,
  SEA,
  VOID_HEIGHT,
} from './routes.ts';
import { sweepUpstream, upstream } from './upstream.ts';

const handKernel = {
  name: 'drainage/hand',
  fields: { routes: ['read', UINTS], filled: ['read', FLOATS], discharge: ['read', FLOATS], hand: ['write', FLOATS] },
  uniforms: { wrap: 'u32', seaLevelM: 'f32', riverFlow: 'f32' },
} as const;

/** Height above nearest drainage (Rennó and others, 2008): above the first river, sea or outlet on a cell's way down. */
export const hand = definePass({
  ...handKernel,
  // One subtraction.
  tolerance: ({ filled }) => ulps(1, 2 * largestIn(filled)),
  multiKernel: upstream(handKernel, ['levels']),
  twin(context) {
    const { filled, discharge, hand, p } = context;
    const levels = new Float32Array(filled.length);
    sweepUpstream(context, (index, route, receiver) => {
      const own = receiver < 0 || discharge[index] >= Math.fround(p.riverFlow);
      levels[index] = own ? Math.max(filled[index], p.seaLevelM) : levels[receiver];
      hand[index] = route & (SEA | NO_GROUND) ? VOID_HEIGHT : filled[index] - levels[index];
    });
  },
});

/** Level ground counts as this steep, or its index would be infinite. */
const LEAST_SLOPE = 1e-3;

/**
 * The topographic wetness index (Beven and Kirkby, 1979): ln(a ÷ tan β), where a is the upstream area for each metre of
 * a cell's side, and β the slope of the filled surface to the receiver, or at an outlet from its steepest donor.
 */
export const wetness = definePass({
  name: 'drainage/wetness',
  constants: { ...ROUTE_CONSTANTS, LEAST_SLOPE },
  fields: {
    routes: ['read', UINTS],
    filled: ['read', FLOATS],
    rows: ['read', ROWS],
    areas: ['read', FLOATS],
    wetness: ['write', FLOATS],
  },
  uniforms: { wrap: 'u32', seaLevelM: 'f32' },
  // A logarithm, of a few products and quotients.
  tolerance: ({ wetness }) => ulps(16, Math.max(largestIn(wetness), 1)),
  twin(context) {
    const { routes, filled, rows, areas, wetness, p, width, rect } = context;
    const lattice = new Neighbours(context, p.wrap);
    eachCell(rect, width, (index, _, y) => {
      const route = routes[index];
      wetness[index] = VOID_HEIGHT;
      if (route & (SEA | NO_GROUND)) return;
      const ways = directionOf(route) < 0 ? donorsOf(route) : 1 << directionOf(route);
      let slope = LEAST_SLOPE;
      for (let k = 0; k < 8; k++) {
        if (!(ways & (1 << k))) continue;
        const other = Math.max(filled[lattice.neighbour(index, k)], Math.fround(p.seaLevelM));
        slope = Math.max(slope, Math.abs(filled[index] - other) * inverseLength(rows, y, k));
      }
      const areaM2 = rows[4 * y + 3];
      wetness[index] = Math.log(Math.max(areas[index], areaM2) / Math.sqrt(areaM2) / slope);
    });
  },
});
