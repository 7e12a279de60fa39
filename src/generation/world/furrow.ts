/**
 * The passes that give an enlarged map detail. Both act by as much as the ground slopes, so plains and lakes stay level,
 * and neither moves the coast.
 */
import { FLOATS, UINTS } from '../../compute/field.ts';
import { definePass, eachCell } from '../../compute/pass.ts';
import { largestIn, ulps } from '../../compute/rounding.ts';
import { clamp } from '../../core/math.ts';
import { fractal } from '../../core/noise.ts';
import { directionOf, FLAT, Neighbours, OUTLET, ROUTE_CONSTANTS, SUBMERGED } from '../../drainage/routes.ts';

/** A share of a cell's height above the sea. */
const MOST_SINKING = 0.5;
/** Bumps as a share of the rise over a cell, and in waves to a cell. */
const BUMPS = 0.7;
const BUMP_FREQUENCY = 0.21;
/** The share of the drop to its receiver that a stream cuts in a round. Under 1, so it never cuts a pit. */
const CUT = 0.36;
/** A cell with n cells above it is f ÷ (1 + f) of a stream, where f = PACE n. */
const PACE = 0.07;
/** The share of what the ground around it has lost that a hillslope gets back. */
const RESTORE = 0.9;
const CREEP = 0.9;

/** Bumps, from which new gullies start. */
export const roughen = definePass({
  name: 'world/roughen',
  constants: { MOST_SINKING, BUMPS, BUMP_FREQUENCY },
  fields: { surface: ['replace', FLOATS] },
  uniforms: { seaLevelM: 'f32', strength: 'f32', seed: 'u32' },
  // A rise is a difference of heights, and the noise that it scales is good to a few ULPs of its place.
  tolerance: ({ surface, width, height }) => ulps(4 + (BUMP_FREQUENCY * (width + height)) / 2, largestIn(surface)),
  twin({ surface, surfaceNext, p, width, height, rect }) {
    eachCell(rect, width, (index, x, y) => {
      const own = surface[index];
      surfaceNext[index] = own;
      if (own <= p.seaLevelM) return;
      const land = (dx: number, dy: number): number => {
        const other = surface[clamp(y + dy, 0, height - 1) * width + clamp(x + dx, 0, width - 1)];
        return other > p.seaLevelM ? other : own;
      };
      const rise = 0.5 * Math.hypot(land(1, 0) - land(-1, 0), land(0, 1) - land(0, -1));
      const bump = BUMPS * p.strength * rise * fractal(BUMP_FREQUENCY * x, BUMP_FREQUENCY * y, 2, 0.6, p.seed);
      surfaceNext[index] += Math.max(bump, MOST_SINKING * (p.seaLevelM - own));
    });
  },
});

/** Streams cut towards their receivers, and the slopes between them rise, so that the mean stays near `base`. */
export const furrow = definePass({
  name: 'world/furrow',
  constants: { ...ROUTE_CONSTANTS, MOST_SINKING, CUT, PACE, RESTORE, CREEP },
  fields: {
    surface: ['replace', FLOATS],
    base: ['read', FLOATS],
    routes: ['read', UINTS],
    accumulation: ['read', UINTS],
  },
  uniforms: { wrap: 'u32', seaLevelM: 'f32', strength: 'f32' },
  // Sums of eight heights, in any order.
  tolerance: ({ surface }) => ulps(16, largestIn(surface)),
  twin(context) {
    const { surface, surfaceNext, base, routes, accumulation, p, width, rect } = context;
    const lattice = new Neighbours(context, p.wrap);
    eachCell(rect, width, (index) => {
      const own = surface[index];
      surfaceNext[index] = own;
      if (routes[index] & (OUTLET | SUBMERGED | FLAT)) return;
      let lack = 0;
      let bulge = 0;
      for (let k = 0; k < 8; k++) {
        const neighbour = lattice.neighbour(index, k);
        const other = neighbour < 0 ? index : neighbour;
        const weight = k & 1 ? 0.05 : 0.2;
        const missing = base[other] - surface[other];
        lack += weight * missing;
        bulge += weight * (base[index] - own - missing);
      }
      const drop = Math.max(own - surface[lattice.neighbour(index, directionOf(routes[index]))], 0);
      const pace = PACE * (accumulation[index] - 1);
      const stream = pace / (1 + pace);
      const change = (1 - stream) * (RESTORE * lack + CREEP * bulge) - CUT * p.strength * stream * drop;
      surfaceNext[index] += Math.max(change, MOST_SINKING * (p.seaLevelM - own));
    });
  },
});
