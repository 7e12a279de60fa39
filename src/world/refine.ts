/**
 * Starts a level of carving from the one before. Land is enlarged and roughened by as much as it slopes, so that new
 * valleys find places to start. The sea floor and the rock's steepness come from the plan, and from noise in space.
 */
import { type FieldType, FLOATS } from '../core/field.ts';
import type { Size } from '../core/grid.ts';
import { solidFractal } from '../core/noise.ts';
import { definePass, eachCell } from '../core/pass.ts';
import { interpolate } from '../core/raster.ts';
import { COARSER, cubic, PLAN, placeOn, sheetOf } from './lookup.ts';

/** Texel i holds column i's (a, b) and row i's (c, d), and the cell lies at (a c, b c, d). A GPU's sine is too rough. */
export const AXES: FieldType<'rgba32float'> = {
  format: 'rgba32float',
  coarse: ({ width, height }) => ({ width: Math.max(width, height), height: 1 }),
};

/** Places in units of the side of a square with the map's area. */
export function axesOf({ width, height }: Size, planet: boolean): Float32Array {
  const axes = new Float32Array(4 * Math.max(width, height));
  const side = Math.sqrt(width * height);
  const radius = width / side / (2 * Math.PI);
  for (let i = 0; i < axes.length / 4; i++) {
    const [longitude, latitude] = [(2 * Math.PI * (i + 0.5)) / width, Math.PI * (0.5 - (i + 0.5) / height)];
    const onSphere = [
      Math.cos(longitude),
      Math.sin(longitude),
      radius * Math.cos(latitude),
      radius * Math.sin(latitude),
    ];
    axes.set(planet ? onSphere : [(i + 0.5) / side, 0, 1, (i + 0.5) / side], 4 * i);
  }
  return axes;
}

const constants = {
  FLOOR_FREQUENCY: 28,
  FLOOR_OCTAVES: 6,
  FLOOR_GAIN: 0.58,
  /** Land may stand this many times as high as the floor says, which keeps the two joined at the shore. */
  SHORE_RISE: 60,
  /** In waves to a cell. */
  BUMP_FREQUENCY: 0.4,
  GRAIN_FREQUENCY: 0.09,
  /** Bumps as a share of the rise over a coarser cell, and the grain in doublings. */
  BUMPS: 0.55,
  GRAIN: 0.8,
} as const;

export const refine = definePass({
  name: 'world/refine',
  constants,
  fields: {
    surface: ['write', FLOATS],
    steepness: ['write', FLOATS],
    coarser: ['read', COARSER],
    rock: ['read', PLAN],
    shore: ['read', PLAN],
    axes: ['read', AXES],
  },
  uniforms: { wrap: 'u32', planSize: 'vec2i', coarserSize: 'vec2i', seed: 'u32', level: 'u32', cellsPerUnit: 'f32' },
  // Shares of the mountain height. The finest noise and the shore magnify the rounding of a place.
  tolerance: 2e-4,
  twin(context) {
    const { surface, steepness, coarser, rock, shore, axes, p, width, rect } = context;
    const { FLOOR_FREQUENCY, FLOOR_OCTAVES, FLOOR_GAIN, SHORE_RISE, BUMP_FREQUENCY, GRAIN_FREQUENCY, BUMPS, GRAIN } =
      constants;
    const [plan, before] = [sheetOf(p.planSize, p.wrap), sheetOf(p.coarserSize, p.wrap)];
    const land = coarser.map((height) => Math.max(height, 0));
    eachCell(rect, width, (index, x, y) => {
      const place = [axes[4 * x] * axes[4 * y + 2], axes[4 * x + 1] * axes[4 * y + 2], axes[4 * y + 3]];
      const onPlan = placeOn(plan, context, x, y);
      const [bed, roughness] = [0, 1].map((lane) => cubic(plan, ...onPlan, false, (cell) => shore[4 * cell + lane]));
      const floor = bed + roughness * solidFractal(place, FLOOR_FREQUENCY, FLOOR_OCTAVES, FLOOR_GAIN, p.seed);
      surface[index] = floor;
      const seed = p.seed + 16 * (p.level + 1);
      steepness[index] =
        interpolate(plan, rock, ...onPlan, 0, 4) *
        2 ** (GRAIN * solidFractal(place, GRAIN_FREQUENCY * p.cellsPerUnit, 2, 1, seed));
      if (floor <= 0) return;
      const [u, v] = placeOn(before, context, x, y);
      const height = cubic(before, u, v, true, (cell) => land[cell]);
      const rise = [
        [0.7, 0.4],
        [-0.4, 0.7],
      ].map(([du, dv]) => Math.max(interpolate(before, coarser, u + du, v + dv), 0) - height);
      const bump = BUMPS * Math.hypot(...rise) * solidFractal(place, BUMP_FREQUENCY * p.cellsPerUnit, 1, 1, seed + 4);
      surface[index] = Math.min(Math.max(height + bump, 0.01 * floor), SHORE_RISE * floor);
    });
  },
});
