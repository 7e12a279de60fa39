/**
 * Cliffs and beaches. Both move each height by a curve that always rises, so streams keep their courses.
 *
 * - Where waves come from far, the foot of the land is planed off to just under the sea, and a cliff is left behind it.
 * - In sheltered water the ground is flattened about the waterline, which stays where it is.
 */
import { FLOATS } from '../../compute/field.ts';
import { call, definePass, eachCell } from '../../compute/pass.ts';
import { largestIn, ulps } from '../../compute/rounding.ts';
import { mix, smoothstep } from '../../core/math.ts';
import { noise } from '../../core/noise.ts';
import { blur, interleave, interpolate } from '../../core/raster.ts';
import { PLAN, wrappingSizeOf } from '../../domain/lookup.ts';
import type { Coast } from './coast.ts';
import type { Earthworks } from './earthworks.ts';
import { TILE, TILES, tileWord } from './tiles.ts';

const constants = {
  TILE,
  /** As shares of a cliff's height: the depth of the platform before it, and the ground that its face takes. */
  PLATFORM: 0.12,
  FACE: 0.25,
  /** The share of its slope that a beach keeps at the waterline. */
  BEACH_SLOPE: 0.12,
  /** How far a beach reaches under water, as a share of its height. */
  SHALLOWS: 0.25,
} as const;

/** As shares of the map's side: how far cliffs have cut back, how wide beaches are, and how far either is felt. */
const RETREAT = 0.0056;
const BEACH = 0.007;
const REACH = 0.006;
/** As shares of the relief. */
const HIGHEST_CLIFF = 0.06;
const HIGHEST_BEACH = 0.025;

export const shores = definePass({
  name: 'rivers/shores',
  constants,
  /** The first two lanes of `shore` are the heights of the cliffs and of the beaches, in metres. */
  fields: { ground: ['update', FLOATS], tiles: ['read', TILES], shore: ['read', PLAN] },
  uniforms: { wrap: 'u32', planSize: 'vec2i', texelsPerCell: 'vec2f', seaLevelM: 'f32' },
  // A place on the plan is good to a ULP of its side, which moves a cliff's height. Its face is 6 times as steep.
  tolerance: ({ ground, shore, p }) =>
    ulps(2, largestIn(ground)) + ulps(6 * (8 + largestIn(p.planSize) / 8), largestIn(shore)),
  twin(context) {
    const { ground, tiles, shore, p, width, rect } = context;
    const { PLATFORM, FACE, BEACH_SLOPE, SHALLOWS } = constants;
    const raster = wrappingSizeOf(p.planSize, p.wrap);
    eachCell(rect, width, (index, x, y) => {
      const tile = tileWord(context, x, y);
      const u = (tiles[tile] + (x % TILE) + 0.5) * p.texelsPerCell[0] - 0.5;
      const v = (tiles[tile + 1] + (y % TILE) + 0.5) * p.texelsPerCell[1] - 0.5;
      const cliff = Math.max(interpolate(raster, shore, u, v, 0, 4), 1e-9);
      const beach = Math.max(interpolate(raster, shore, u, v, 1, 4), 1e-9);
      let height = ground[index] - p.seaLevelM;
      if (Math.abs(height) >= Math.max(cliff, beach)) return;
      const share = height / cliff;
      const platform = -PLATFORM * cliff * (1 - share / 2);
      if (share > 0) height = mix(platform, height, smoothstep(1 - FACE, 1, share));
      else height -= PLATFORM * cliff * Math.max(1 + share, 0) ** 2;
      const flattened = smoothstep(0.2, 1, Math.max(height, -height / SHALLOWS) / beach);
      ground[index] = p.seaLevelM + height * mix(BEACH_SLOPE, 1, flattened);
    });
  },
});

/** The heights of the cliffs and of the beaches, on the coast's grid. They fade to nothing away from the shore. */
function planShores(coast: Coast): Float32Array[] {
  const { land } = coast;
  const { raster, heights, scale } = land;
  const radius = Math.max(Math.round((REACH * scale.extentM) / land.cellM), 1);
  const [shore, exposure, slopes] = [0, 1, 2].map(() => new Float32Array(heights.length));
  for (let cell = 0; cell < heights.length; cell++) {
    if (!land.isSea(cell)) continue;
    const place = land.centreOf(cell);
    if (coast.clearance[coast.indexOf(place)] > 1) continue;
    shore[cell] = 1;
    exposure[cell] = coast.exposureAt(place);
    for (let k = 0; k < 8; k++) {
      const [east, south] = [Math.cos, Math.sin].map((part) => Math.round((radius + 1) * part((k * Math.PI) / 4)));
      const slope = (heights[land.cellAt(place, east, south)] - land.seaM) / (radius * land.cellM);
      if (slope > slopes[cell]) slopes[cell] = slope;
    }
  }
  const [weights, exposures, steepness] = [shore, exposure, slopes].map((values) => blur(raster, values, radius));
  const [cliffs, beaches] = [0, 1].map(() => new Float32Array(heights.length));
  for (const [cell, weight] of weights.entries()) {
    if (weight < 1e-4) continue;
    const near = smoothstep(0, 0.45 / (2 * radius + 1), weight);
    const [east, south] = land.centreOf(cell);
    const open = exposures[cell] / weight + 0.15 * noise((30 * east) / scale.extentM, (30 * south) / scale.extentM, 4);
    const riseM = (scale.extentM * steepness[cell]) / weight;
    cliffs[cell] = near * smoothstep(0.6, 0.95, open) * Math.min(RETREAT * riseM, HIGHEST_CLIFF * scale.reliefM);
    beaches[cell] = near * (1 - smoothstep(0.45, 0.7, open)) * Math.min(BEACH * riseM, HIGHEST_BEACH * scale.reliefM);
  }
  return [cliffs, beaches];
}

export async function shapeShores(works: Earthworks, coast: Coast): Promise<void> {
  const { grid, seaM, scale } = works.land;
  const { raster } = coast.land;
  const [cliffs, beaches] = planShores(coast);
  const texelsPerCell = [raster.width / grid.width, raster.height / grid.height];
  const p = { wrap: Number(raster.wrap), planSize: [raster.width, raster.height], texelsPerCell, seaLevelM: seaM };
  const tiles = works.relief.sift([shores], (wanted, { x, y, side, lowM, highM }) => {
    let bandM = side > TILE ? HIGHEST_CLIFF * scale.reliefM : 0;
    for (let k = 0; k < 25 && side === TILE; k++) {
      const [u, v] = [x + (TILE * (k % 5)) / 4, y + (TILE * Math.floor(k / 5)) / 4];
      for (const lane of [cliffs, beaches]) {
        bandM = Math.max(
          bandM,
          1.5 * interpolate(raster, lane, u * texelsPerCell[0] - 0.5, v * texelsPerCell[1] - 0.5),
        );
      }
    }
    return bandM > 0 && lowM < seaM + bandM && highM > seaM - bandM ? wanted : [];
  });
  const plan = interleave(cliffs, beaches, cliffs, beaches);
  await works.rework([...tiles.keys()], async (scope) => {
    const shore = await works.upload(scope, PLAN, raster, plan);
    return (packed) => call(shores, { fields: { ...packed, shore }, p });
  });
}
