import { FLOATS } from '../core/field.ts';
import { MAX_HEIGHT_M } from '../core/heightmap.ts';
import { clamp } from '../core/math.ts';
import { fractal, noise } from '../core/noise.ts';
import { PAINT, PAINT_CONSTANTS, PAINT_LANES, paintSampler } from '../core/paint.ts';
import { definePass, eachCell } from '../core/pass.ts';

/** Patches from a few cells to a few dozen across make valleys wind. In even rock they straighten along the grid. */
const GRAIN = 1;
const GRAIN_PER_CELL = 1 / 24;

/** The hardness of the rock at the surface, in doublings: regions, tilted beds that rise with the uplift, and paint. */
export const rock = definePass({
  name: 'ages/rock',
  constants: { ...PAINT_CONSTANTS, MAX_HEIGHT_M, GRAIN, GRAIN_PER_CELL },
  fields: { surface: ['read', FLOATS], paint: ['read', PAINT], hardness: ['write', FLOATS] },
  uniforms: {
    regionsPerCell: 'vec2f',
    /** Both in doublings. */
    variety: 'f32',
    contrast: 'f32',
    bedsPerM: 'f32',
    /** How far the beds fall from one cell to the next. */
    dipM: 'vec2f',
    /** The uplift so far, where the paint says 1. */
    raisedM: 'f32',
  },
  // Beds are sharp, which magnifies the rounding of a height.
  tolerance: 1e-3,
  twin(context) {
    const { surface, paint, hardness, p, width, rect } = context;
    const [upliftAt, paintedAt] = [PAINT_LANES.uplift, PAINT_LANES.hardness].map((lane) =>
      paintSampler(paint, context, lane),
    );
    eachCell(rect, width, (index, x, y) => {
      const region = fractal((x + 0.5) * p.regionsPerCell[0], (y + 0.5) * p.regionsPerCell[1], 3, 0.6, 21);
      const grain = fractal(x * GRAIN_PER_CELL, y * GRAIN_PER_CELL, 4, 1, 23);
      const heightM =
        Math.max(surface[index], -MAX_HEIGHT_M) + x * p.dipM[0] + y * p.dipM[1] - p.raisedM * upliftAt(x, y);
      const bed = clamp(4 * noise(heightM * p.bedsPerM + region, 0.37, 22), -1, 1);
      hardness[index] = paintedAt(x, y) + p.variety * (1.4 * region + GRAIN * grain) + p.contrast * bed;
    });
  },
});
