import { FLOATS } from '../../compute/field.ts';
import { definePass, eachCell } from '../../compute/pass.ts';
import { largestIn, ulps } from '../../compute/rounding.ts';
import { clamp, mix } from '../../core/math.ts';
import { columnOn } from '../../core/raster.ts';
import { ROUTE_CONSTANTS, ROWS } from '../../drainage/routes.ts';

/** Creep, which softens the steps that eight directions leave. Where cells are narrow, it reaches over more of them. */
export const smoothSlopes = definePass({
  name: 'world/smooth-slopes',
  constants: ROUTE_CONSTANTS,
  fields: { surface: ['replace', FLOATS], discharge: ['read', FLOATS], rows: ['read', ROWS] },
  uniforms: {
    wrap: 'u32',
    /** The share of the way that a hilltop moves to the mean of its neighbours. */
    creep: 'f32',
    /** A stream with this many cells above it moves half as far. */
    valleyCells: 'f32',
    /** Unless this is set, it acts only along the map's edge there, so that slopes run on to the border. */
    levelEdges: 'u32',
  },
  // Sums of eight heights, in any order.
  tolerance: ({ surface }) => ulps(8, largestIn(surface)),
  twin({ surface, surfaceNext, discharge, rows, p, width, height, rect }) {
    const raster = { width, height, wrap: p.wrap };
    eachCell(rect, width, (index, x, y) => {
      const [across, down] = [
        Number(p.levelEdges || p.wrap || (x > 0 && x < width - 1)),
        Number(p.levelEdges || (y > 0 && y < height - 1)),
      ];
      const at = (dx: number, dy: number): number =>
        Math.max(surface[clamp(y + down * dy, 0, height - 1) * width + columnOn(raster, x + across * dx)], 0);
      const reach = clamp(Math.floor(rows[4 * y] / rows[4 * y + 1] + 0.45), 1, width >> 1);
      // These weights smooth alike in every direction.
      const mean =
        (at(-reach, 0) + at(reach, 0) + at(0, -1) + at(0, 1)) / 5 +
        (at(-1, -1) + at(1, -1) + at(-1, 1) + at(1, 1)) / 20;
      const stream = (Math.max(discharge[index], 0) * surface.length) / p.valleyCells;
      surfaceNext[index] = surface[index] > 0 ? mix(surface[index], mean, p.creep / (1 + stream)) : surface[index];
    });
  },
});
