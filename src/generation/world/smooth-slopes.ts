import { FLOATS } from '../../compute/field.ts';
import { definePass, eachCell } from '../../compute/pass.ts';
import { clamp, mix } from '../../core/math.ts';
import { columnOn } from '../../core/raster.ts';
import { ROUTE_CONSTANTS, ROWS } from '../../drainage/routes.ts';

const constants = {
  /** The share of the way that a hilltop moves to the mean of its neighbours. */
  CREEP: 0.45,
  /** A stream with this many cells above it moves half as far. */
  CHANNEL_CELLS: 3,
} as const;

/** Creep, which softens the steps that eight directions leave. Where cells are narrow, it reaches over more of them. */
export const smoothSlopes = definePass({
  name: 'world/smooth-slopes',
  constants: { ...ROUTE_CONSTANTS, ...constants },
  fields: { surface: ['replace', FLOATS], discharge: ['read', FLOATS], rows: ['read', ROWS] },
  uniforms: { wrap: 'u32' },
  // Shares of the mountain height.
  tolerance: 1e-6,
  twin({ surface, surfaceNext, discharge, rows, p, width, height, rect }) {
    const raster = { width, height, wrap: p.wrap };
    eachCell(rect, width, (index, x, y) => {
      const at = (dx: number, dy: number): number =>
        Math.max(surface[clamp(y + dy, 0, height - 1) * width + columnOn(raster, x + dx)], 0);
      const reach = clamp(Math.floor(rows[4 * y] / rows[4 * y + 1] + 0.45), 1, width >> 1);
      // These weights smooth alike in every direction.
      const mean =
        (at(-reach, 0) + at(reach, 0) + at(0, -1) + at(0, 1)) / 5 +
        (at(-1, -1) + at(1, -1) + at(-1, 1) + at(1, 1)) / 20;
      const cells = (Math.max(discharge[index], 0) * surface.length) / constants.CHANNEL_CELLS;
      surfaceNext[index] =
        surface[index] > 0 ? mix(surface[index], mean, constants.CREEP / (1 + cells)) : surface[index];
    });
  },
});
