/**
 * Starts a level of carving from the one before. Land is enlarged and roughened by as much as it slopes, so that new
 * valleys find places to start. The sea floor and the rock's steepness come from the plan, and from noise in space.
 * Once the coast is settled, the sea floor is enlarged like the land, and `coast` says which is which.
 */
import { type FieldType, FLOATS } from '../../compute/field.ts';
import { definePass, eachCell, type TwinContext } from '../../compute/pass.ts';
import type { Size } from '../../core/grid.ts';
import { clamp, smoothstep } from '../../core/math.ts';
import { solidFractal } from '../../core/noise.ts';
import { blur, interpolate, type WrappingSize } from '../../core/raster.ts';
import { COARSER, cubic, PLAN, placeOn, wrappingSizeOf } from '../../domain/lookup.ts';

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

/**
 * About 1 on land and −1 at sea. Each side is measured against its own usual height, or a steep coast would grow into
 * shallow water when it is enlarged.
 */
export function coastOf(raster: WrappingSize, heights: Float32Array): Float32Array {
  const [land, sea] = [1, -1].map((way) => {
    const own = heights.map((height) => Math.max(way * height, 0));
    const [sum, share] = [own, own.map(Math.sign)].map((values) => blur(raster, values, 1));
    // Away from the shore, even the floor of a valley is sure of its side.
    return own.map((height, index) =>
      height > 0 ? Math.max(((height * share[index]) / sum[index]) ** 0.8, smoothstep(0.8, 1, share[index])) : 0,
    );
  });
  return land.map((own, index) => own - sea[index]);
}

const constants = {
  FLOOR_FREQUENCY: 28,
  FLOOR_OCTAVES: 4,
  FLOOR_GAIN: 0.58,
  /** Land may stand this many times as high as the floor says, which keeps the two joined at the shore. */
  SHORE_RISE: 60,
  /** In waves to a cell. */
  BUMP_FREQUENCY: 0.4,
  GRAIN_FREQUENCY: 0.09,
  /** Bumps as a share of the rise over a coarser cell, and the grain in doublings. */
  BUMPS: 0.55,
  GRAIN: 0.8,
  RAGGEDNESS: 0.75,
  COAST_FREQUENCY: 170,
  LEAST_HEIGHT: 2e-5,
} as const;

const kernel = {
  shader: 'world/refine',
  constants,
  fields: {
    surface: ['write', FLOATS],
    steepness: ['write', FLOATS],
    coarser: ['read', COARSER],
    coast: ['read', COARSER],
    rock: ['read', PLAN],
    shore: ['read', PLAN],
    axes: ['read', AXES],
  },
  uniforms: {
    wrap: 'u32',
    planSize: 'vec2i',
    coarserSize: 'vec2i',
    coastSize: 'vec2i',
    seed: 'u32',
    level: 'u32',
    cellsPerUnit: 'f32',
  },
  // Shares of the mountain height. The finest noise and the shore magnify the rounding of a place.
  tolerance: 2e-4,
} as const;

function twin(context: TwinContext<typeof kernel.fields, typeof kernel.uniforms, never>, settled: boolean): void {
  const { surface, steepness, coarser, coast, rock, shore, axes, p, width, rect } = context;
  const { FLOOR_FREQUENCY, FLOOR_OCTAVES, FLOOR_GAIN, SHORE_RISE, BUMP_FREQUENCY, GRAIN_FREQUENCY, BUMPS, GRAIN } =
    constants;
  const [plan, before] = [wrappingSizeOf(p.planSize, p.wrap), wrappingSizeOf(p.coarserSize, p.wrap)];
  const seed = p.seed + 16 * (p.level + 1);
  eachCell(rect, width, (index, x, y) => {
    const place = [axes[4 * x] * axes[4 * y + 2], axes[4 * x + 1] * axes[4 * y + 2], axes[4 * y + 3]];
    const onPlan = placeOn(plan, context, x, y);
    const [u, v] = placeOn(before, context, x, y);
    const roughened = (least: number): number => {
      const height = cubic(before, u, v, true, (cell) => Math.max(coarser[cell], least));
      const rise = (du: number, dv: number): number =>
        Math.max(interpolate(before, coarser, u + du, v + dv), least) - height;
      const bump = solidFractal(place, BUMP_FREQUENCY * p.cellsPerUnit, 1, 1, seed + 4);
      return height + BUMPS * Math.hypot(rise(0.7, 0.4), rise(-0.4, 0.7)) * bump;
    };
    const grain = solidFractal(place, GRAIN_FREQUENCY * p.cellsPerUnit, 2, 1, seed);
    steepness[index] = interpolate(plan, rock, ...onPlan, 0, 4) * 2 ** (GRAIN * grain);
    if (settled) {
      const { RAGGEDNESS, COAST_FREQUENCY, LEAST_HEIGHT } = constants;
      const coastRaster = wrappingSizeOf(p.coastSize, p.wrap);
      let side = cubic(coastRaster, ...placeOn(coastRaster, context, x, y), true, (cell) => coast[cell]);
      if (Math.abs(side) < 1)
        side += RAGGEDNESS * (1 - side * side) * solidFractal(place, COAST_FREQUENCY, 5, 0.62, p.seed + 8);
      surface[index] = clamp(3 * side, -1, 1) * Math.max((side > 0 ? 1 : -1) * roughened(-Infinity), LEAST_HEIGHT);
    } else {
      const [bed, roughness] = [0, 1].map((lane) => cubic(plan, ...onPlan, false, (cell) => shore[4 * cell + lane]));
      const top = bed + roughness * solidFractal(place, FLOOR_FREQUENCY, FLOOR_OCTAVES, FLOOR_GAIN, p.seed);
      surface[index] = top > 0 ? clamp(roughened(0), 0.01 * top, SHORE_RISE * top) : top;
    }
  });
}

export const refine = definePass({ ...kernel, name: 'world/refine', twin: (context) => twin(context, false) });

export const enlarge = definePass({
  ...kernel,
  name: 'world/enlarge',
  defines: ['SETTLED'],
  twin: (context) => twin(context, true),
});
