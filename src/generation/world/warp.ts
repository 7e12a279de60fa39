/**
 * Moves the ground to the side by a smooth noise. Steepest descent leaves valleys along the lines of the grid, between
 * plane faces and straight crests; this bends all three, and keeps what drains to what. The map's edges stay put.
 */
import { FLOATS } from '../../compute/field.ts';
import { definePass, eachCell } from '../../compute/pass.ts';
import { largestIn, ulps } from '../../compute/rounding.ts';
import { clamp } from '../../core/math.ts';
import { fractal } from '../../core/noise.ts';
import { COARSER, cubic, placeOn, wrappingSizeOf } from '../../domain/lookup.ts';

const constants = { OCTAVES: 2, GAIN: 0.4 } as const;

export const warp = definePass({
  name: 'world/warp',
  constants,
  fields: { surface: ['write', FLOATS], source: ['read', COARSER] },
  /** `shift` and `spacing`, from one bend to the next, are in cells. */
  uniforms: { wrap: 'u32', seed: 'u32', sourceSize: 'vec2i', shift: 'f32', spacing: 'f32' },
  // A place is good to a few ULPs of the map's side, and an error in it moves the ground by its steepest step.
  tolerance: ({ source, width, height }) => ulps(8, width + height) * largestIn(source),
  twin({ surface, source, p, width, height, rect }) {
    const raster = wrappingSizeOf(p.sourceSize, p.wrap);
    eachCell(rect, width, (index, x, y) => {
      const moved = (cell: number, cells: number, seed: number): number =>
        cell +
        p.shift *
          clamp(Math.min(cell, cells - 1 - cell) / (2 * p.shift + 1), 0, 1) *
          fractal((x + 0.5) / p.spacing, (y + 0.5) / p.spacing, constants.OCTAVES, constants.GAIN, p.seed + seed);
      const [u, v] = placeOn(raster, { width, height }, moved(x, width, 20), moved(y, height, 24));
      surface[index] = cubic(raster, u, v, true, (cell) => source[cell]);
    });
  },
});
