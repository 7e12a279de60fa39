import { FLOATS, UINTS } from '../compute/field.ts';
import { definePass, eachCell } from '../compute/pass.ts';
import { largestIn, ulps } from '../compute/rounding.ts';
import { PAINT_CONSTANTS, paintSampler, RAINFALL } from '../domain/paint.ts';
import { NO_GROUND, ROUTE_CONSTANTS, ROWS, SEA, SUBMERGED } from './routes.ts';

/**
 * What each cell adds to the flow through it, in m³/s: rain P, less evaporation. A lake loses all that it can. Land that
 * could lose E loses P E ÷ √(P² + E²), which is the curve of Turc and Pike.
 */
export const runoff = definePass({
  name: 'drainage/runoff',
  constants: { ...ROUTE_CONSTANTS, ...PAINT_CONSTANTS },
  fields: { routes: ['read', UINTS], rows: ['read', ROWS], rainfall: ['read', RAINFALL], runoff: ['write', FLOATS] },
  /** In m/s. */
  uniforms: { rain: 'f32', evaporation: 'f32', landEvaporation: 'f32' },
  // Three interpolations of the paint, two products and a difference.
  tolerance: ({ rows, rainfall, p }) =>
    ulps(12, (p.rain * largestIn(rainfall) + p.evaporation) * largestIn(rows, 3, 4)),
  twin(context) {
    const { routes, rows, rainfall, runoff, p, width, rect } = context;
    const rainfallAt = paintSampler(rainfall, context, 0, 1);
    eachCell(rect, width, (index, x, y) => {
      const rain = p.rain * rainfallAt(x, y);
      const fromLand = p.landEvaporation > 0 ? rain / Math.sqrt(1 + (rain / p.landEvaporation) ** 2) : 0;
      const rate = rain - (routes[index] & SUBMERGED ? p.evaporation : fromLand);
      runoff[index] = routes[index] & (SEA | NO_GROUND) ? 0 : rate * rows[4 * y + 3];
    });
  },
});
