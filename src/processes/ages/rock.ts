import { FLOATS } from '../../compute/field.ts';
import { definePass, eachCell } from '../../compute/pass.ts';
import { largestIn, ulps } from '../../compute/rounding.ts';
import { MAX_HEIGHT_M } from '../../core/heightmap.ts';
import { clamp } from '../../core/math.ts';
import { fractal, noise } from '../../core/noise.ts';
import { seamless } from '../../core/raster.ts';
import { PAINT, PAINT_CONSTANTS, PAINT_LANES, paintSampler } from '../../domain/paint.ts';

/** Patches from a few cells to a few dozen across make valleys wind. In even rock they straighten along the grid. */
const GRAIN = 1;
const GRAIN_PER_CELL = 1 / 24;
/** At full folding, in beds. A fault lies along a zero line of noise. */
const [FOLD_BEDS, FAULT_BEDS, FAULT_SHARPNESS] = [8, 1.5, 20];

/** The hardness of the rock at the surface, in doublings: regions, tilted, folded and faulted beds that rise with the uplift, and paint. */
export const rock = definePass({
  name: 'ages/rock',
  constants: { ...PAINT_CONSTANTS, MAX_HEIGHT_M, GRAIN, GRAIN_PER_CELL, FOLD_BEDS, FAULT_BEDS, FAULT_SHARPNESS },
  fields: { surface: ['read', FLOATS], paint: ['read', PAINT], hardness: ['write', FLOATS] },
  uniforms: {
    wrap: 'u32',
    regionsPerCell: 'vec2f',
    /** Both in doublings. */
    variety: 'f32',
    contrast: 'f32',
    bedsPerM: 'f32',
    /** How far the beds fall from one cell to the next. */
    dipM: 'vec2f',
    folding: 'f32',
    /** The uplift so far, where the paint says 1. */
    raisedM: 'f32',
  },
  // Noise is good to a few ULPs of its place. A bed's place is a height in beds, and its edge is 8 times as steep as noise.
  tolerance({ surface, paint, p, width, height }) {
    const dipM = Math.abs(p.dipM[0]) * width + Math.abs(p.dipM[1]) * height;
    const beds = (largestIn(surface) + dipM + p.raisedM * largestIn(paint, PAINT_LANES.uplift, 4)) * p.bedsPerM;
    const [regions, grains] = [
      4 * (p.regionsPerCell[0] * width + p.regionsPerCell[1] * height),
      8 * GRAIN_PER_CELL * (width + height),
    ];
    return ulps(
      8,
      p.variety * (regions + grains) +
        p.contrast * (4 * beds + (24 + 12 * p.folding * (FOLD_BEDS + FAULT_BEDS * FAULT_SHARPNESS)) * regions) +
        largestIn(paint, PAINT_LANES.hardness, 4),
    );
  },
  twin(context) {
    const { surface, paint, hardness, p, width, rect } = context;
    const [upliftAt, paintedAt] = [PAINT_LANES.uplift, PAINT_LANES.hardness].map((lane) =>
      paintSampler(paint, context, lane),
    );
    const raster = { ...context, wrap: p.wrap };
    eachCell(rect, width, (index, column, y) => {
      const levelM = Math.max(surface[index], -MAX_HEIGHT_M) - p.raisedM * upliftAt(column, y);
      const natural = (x: number): number => {
        const region = fractal((x + 0.5) * p.regionsPerCell[0], (y + 0.5) * p.regionsPerCell[1], 3, 0.6, 21);
        const grain = fractal(x * GRAIN_PER_CELL, y * GRAIN_PER_CELL, 4, 1, 23);
        const heightM = levelM + x * p.dipM[0] + y * p.dipM[1];
        const [u, v] = [(x + 0.5) * p.regionsPerCell[0], (y + 0.5) * p.regionsPerCell[1]];
        const fault = clamp(FAULT_SHARPNESS * noise(0.5 * u - 0.3 * v, 0.2 * (u + v), 25), -1, 1);
        const offset = region + p.folding * (FOLD_BEDS * noise(0.3 * (u - v), 0.9 * (u + v), 24) + FAULT_BEDS * fault);
        const bed = clamp(4 * noise(heightM * p.bedsPerM + offset, 0.37, 22), -1, 1);
        return p.variety * (1.4 * region + GRAIN * grain) + p.contrast * bed;
      };
      hardness[index] = paintedAt(column, y) + seamless(raster, column, natural);
    });
  },
});
