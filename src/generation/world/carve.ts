/**
 * Ages' stream power with steps so long that it is solved for its steady slope. From the sea upwards, each cell moves
 * towards its receiver's new height plus that slope:
 *
 *   S = steepness × gain × a^−m,   a = the share of the map's rain that the cell drains.
 *
 * Large rivers move all the way and hillslopes only partly, which lets divides wander and valleys branch. The slope is
 * scaled by beds of rock, by wear on hilltops and by the height at which a plateau levels off. A river also planes a
 * flood plain, as wide as the root of its discharge. Heights are shares of the mountain height, and lengths of the
 * map's side, so a world has the same form at any extent until its slopes meet the talus angle.
 */
import { FLOATS, UINTS } from '../../compute/field.ts';
import { definePass } from '../../compute/pass.ts';
import { clamp, mix } from '../../core/math.ts';
import { noise, solidFractal } from '../../core/noise.ts';
import { interpolate } from '../../core/raster.ts';
import { incisionShare } from '../../core/stream-power.ts';
import { PLAN, placeOn, wrappingSizeOf } from '../../domain/lookup.ts';
import { directionOf, inverseLength, ROWS } from '../../drainage/routes.ts';
import { sweepUpstream, upstream } from '../../drainage/upstream.ts';

const constants = {
  /** A stream is a river from 2^TRUNK of the map's rain. */
  TRUNK: -13,
  LEAST_SLOPE: 0.025,
  /** At a wear of 1, hills are round up to this share of the map. */
  WORN_AREA: 5e-6,
  /** The steepness on top of a plateau, and the share of its slope that is left on a flood plain. */
  PLATEAU_STEEPNESS: 0.07,
  PLAIN_SLOPE: 0.07,
  BEDS: 13,
  /** Even the talus slope falls by this power of discharge, or the steepest ground would have no gullies. */
  GULLYING: 0.1,
  /** A cell with n cells above it moves f ÷ (1 + f) of the way, where f = PACE √n. */
  PACE: 0.7,
  /** Channel heads differ by so many doublings either way, from one province to another. */
  HEAD_VARIETY: 7,
  /** A diagonal channel is the narrower, and would win land from the others unless its steps counted this much longer. */
  DIAGONAL: 1.11,
} as const;

const kernel = {
  name: 'world/carve',
  constants,
  fields: {
    routes: ['read', UINTS],
    discharge: ['read', FLOATS],
    steepness: ['read', FLOATS],
    surface: ['update', FLOATS],
    rows: ['read', ROWS],
    rock: ['read', PLAN],
  },
  uniforms: {
    wrap: 'u32',
    planSize: 'vec2i',
    /** 1 ÷ the side of a square with the map's area. */
    perM: 'f32',
    /** What heights are shares of. */
    heightM: 'f32',
    cutting: 'f32',
    /** The share of the map that a channel's head drains. Above it, a hillside has one slope. */
    head: 'f32',
    /** Provinces of one rock to a cell. */
    provinces: 'f32',
    plainWidth: 'f32',
    gain: 'f32',
    /** m for streams and for rivers. */
    concavity: 'vec2f',
    talus: 'f32',
    /** In doublings. */
    strata: 'f32',
    seed: 'u32',
  },
} as const;

export const carve = definePass({
  ...kernel,
  // Shares of the mountain height, rounded at each step up a river.
  tolerance: ({ p }) => 1e-4 * p.heightM,
  multiKernel: upstream(kernel, ['tops', 'plains']),
  twin(context) {
    const { discharge, steepness, surface, rows, rock, p, width } = context;
    const { TRUNK, LEAST_SLOPE, WORN_AREA, PLATEAU_STEEPNESS, PLAIN_SLOPE, BEDS, GULLYING, PACE } = constants;
    const plan = wrappingSizeOf(p.planSize, p.wrap);
    /** How much further the flood plain reaches. */
    const plains = new Float32Array(surface.length);
    sweepUpstream(context, (index, route, receiver) => {
      if (receiver < 0) return;
      const [x, y] = [index % width, Math.floor(index / width)];
      const onPlan = placeOn(plan, context, x, y);
      const [usual, ceiling, breadth, wear] = [0, 1, 2, 3].map((lane) => interpolate(plan, rock, ...onPlan, lane, 4));
      const length =
        (p.perM * (directionOf(route) & 1 ? constants.DIAGONAL : 1)) / inverseLength(rows, y, directionOf(route));
      const below = Math.max(surface[receiver] / p.heightM, 0);
      const cell = 1 / surface.length;
      const share = Math.max(discharge[index], 0.1 * cell);
      const weak = p.head > 0 ? solidFractal([x + 0.5, 0, y + 0.5], p.provinces, 2, 0.6, p.seed + 60) : 0;
      const head = p.head * 2 ** (-constants.HEAD_VARIETY * clamp(weak, -0.27, 0.6));
      const size = Math.log2(Math.max(share, head)) - TRUNK;

      const bed = clamp(4 * noise(BEDS * below, 0.37, p.seed), -1, 1);
      const doublings = p.strata * bed - size * p.concavity[size > 0 ? 1 : 0];
      const worn = Math.sqrt((share + 0.1 * wear * WORN_AREA) / (share + wear * WORN_AREA));
      const levelling = Math.max(1 - (below / ceiling) ** 16, 0);
      const free =
        mix(PLATEAU_STEEPNESS * 2 ** (-p.strata * bed), steepness[index], levelling ** 3) *
        p.gain *
        2 ** doublings *
        worn;
      const talus = p.talus * 2 ** (0.8 * p.strata * bed - GULLYING * (size + 4)) * Math.sqrt(steepness[index] / usual);
      const slope = (free * talus) / Math.hypot(free, talus);

      const own = p.plainWidth * breadth * Math.sqrt(share);
      const planed = clamp((plains[receiver] - own) / length - 1, 0, 1);
      plains[index] = Math.max(own, plains[receiver] - length);
      const power = p.cutting * (PACE * Math.sqrt(share / cell) + 4 * planed);
      const steady = below + length * (LEAST_SLOPE + slope * mix(1, PLAIN_SLOPE, planed));
      const height = surface[index] / p.heightM;
      surface[index] = p.heightM * Math.max(mix(height, steady, incisionShare(power)), below + length * LEAST_SLOPE);
    });
  },
});
