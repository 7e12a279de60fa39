/**
 * Starts a level of carving from a coarser one. Land is enlarged, bent, and roughened by as much as it slopes, so that new
 * valleys find places to start. The sea floor and the rock's steepness come from the plan, and from noise in space.
 */

import { FLOATS } from '../../compute/field.ts';
import { definePass, eachCell } from '../../compute/pass.ts';
import { clamp } from '../../core/math.ts';
import { solidFractal } from '../../core/noise.ts';
import { interpolate } from '../../core/raster.ts';
import { COARSER, cubic, PLAN, placeOn, wrappingSizeOf } from '../../domain/lookup.ts';
import { AXES, placeOf } from '../refine/place.ts';

const constants = {
  FLOOR_FREQUENCY: 28,
  FLOOR_OCTAVES: 4,
  FLOOR_GAIN: 0.58,
  /** Land may stand this many times as high as the floor says, which keeps the two joined at the shore. */
  SHORE_RISE: 60,
  /** In waves to a cell. */
  BUMP_FREQUENCY: 0.4,
  GRAIN_FREQUENCY: 0.09,
  /** In doublings. */
  GRAIN: 0.8,
  /** In waves to the map's side. */
  MASSIF_FREQUENCY: 12,
  BEND_FREQUENCY: 10,
} as const;

export const seat = definePass({
  name: 'world/seat',
  constants,
  fields: {
    surface: ['write', FLOATS],
    steepness: ['write', FLOATS],
    coarser: ['read', COARSER],
    rock: ['read', PLAN],
    shore: ['read', PLAN],
    axes: ['read', AXES],
  },
  uniforms: {
    wrap: 'u32',
    planSize: 'vec2i',
    coarserSize: 'vec2i',
    seed: 'u32',
    level: 'u32',
    cellsPerUnit: 'f32',
    /** What the plan's heights are shares of. */
    heightM: 'f32',
    /** As a share of the rise over a cell of `coarser`. */
    bumps: 'f32',
    /** In cells. */
    bend: 'f32',
    /** How much the rock differs from one massif to the next, in doublings. */
    variety: 'f32',
  },
  // The finest noise and the shore magnify the rounding of a place.
  tolerance: ({ p }, field) => 2e-4 * (field === 'surface' ? p.heightM : 1),
  twin(context) {
    const { surface, steepness, coarser, rock, shore, axes, p, width, height, rect } = context;
    const { FLOOR_FREQUENCY, FLOOR_OCTAVES, FLOOR_GAIN, SHORE_RISE, BUMP_FREQUENCY, GRAIN_FREQUENCY, GRAIN } =
      constants;
    const [plan, before] = [wrappingSizeOf(p.planSize, p.wrap), wrappingSizeOf(p.coarserSize, p.wrap)];
    const seed = p.seed + 16 * (p.level + 1);
    eachCell(rect, width, (index, x, y) => {
      const place = placeOf(axes, x, y);
      const onPlan = placeOn(plan, context, x, y);
      const grain = GRAIN * solidFractal(place, GRAIN_FREQUENCY * p.cellsPerUnit, 2, 1, seed);
      const massif = p.variety && p.variety * solidFractal(place, constants.MASSIF_FREQUENCY, 3, 0.8, p.seed + 11);
      steepness[index] = interpolate(plan, rock, ...onPlan, 0, 4) * 2 ** (grain + massif);
      const [bed, roughness] = [0, 1].map((lane) => cubic(plan, ...onPlan, false, (cell) => shore[4 * cell + lane]));
      const top =
        p.heightM * (bed + roughness * solidFractal(place, FLOOR_FREQUENCY, FLOOR_OCTAVES, FLOOR_GAIN, p.seed));
      surface[index] = top;
      if (top <= 0) return;
      const bent = (cell: number, inset: number, part: number): number =>
        cell +
        (p.bend &&
          p.bend * clamp(inset / 6, 0, 1) * solidFractal(place, constants.BEND_FREQUENCY, 2, 0.5, p.seed + part));
      const [insetX, insetY] = [Math.min(x, width - 1 - x) + 9 * p.wrap, Math.min(y, height - 1 - y)];
      const [u, v] = placeOn(before, context, bent(x, insetX, 5), bent(y, insetY, 9));
      const ground = cubic(before, u, v, true, (cell) => Math.max(coarser[cell], 0));
      const rise = (du: number, dv: number): number =>
        Math.max(interpolate(before, coarser, u + du, v + dv), 0) - ground;
      const bump = solidFractal(place, BUMP_FREQUENCY * p.cellsPerUnit, 1, 1, seed + 4);
      surface[index] = clamp(
        ground + p.bumps * Math.hypot(rise(0.7, 0.4), rise(-0.4, 0.7)) * bump,
        0.01 * top,
        SHORE_RISE * top,
      );
    });
  },
});
