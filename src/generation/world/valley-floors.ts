/**
 * What rivers leave in their valleys. A gentle one planes a floor, as wide as the root of its catchment, with a terrace
 * on its outer part and a bluff behind that. A steep stream builds a cone, which shows as a fan wherever it meets gentler
 * ground, and the river trims its toe. Each cell takes the lowest floor and the highest cone of the streams around it.
 */

import { FLOATS, UINTS } from '../../compute/field.ts';
import { definePass, eachCell } from '../../compute/pass.ts';
import { largestIn, ulps } from '../../compute/rounding.ts';
import { clamp, smoothstep } from '../../core/math.ts';
import { solidFractal } from '../../core/noise.ts';
import { columnOn } from '../../core/raster.ts';
import { Neighbours, OUTLET, ROUTE_CONSTANTS, ROWS, SEA, SUBMERGED } from '../../drainage/routes.ts';
import { LANES, noiseError } from '../refine/level.ts';
import { AXES, placeOf } from '../refine/place.ts';

const PLAIN_CONSTANTS = {
  /** A stream's slope is taken over so many cells. */
  REACH_CELLS: 6,
  /** A steeper stream has no floor. */
  STEEPEST_FLOOR: 0.18,
  /** The length of a basin and the gorge below it. */
  BASIN_M: 1500,
  /** In cells, to each side. */
  WIDEST_FLOOR: 5,
} as const;

/**
 * `plains` holds a stream's level, half of its floor's width in cells, its fan's thickness, and noise that sets the height
 * and the edge of its terrace. `flow` is log₂ of the catchment in m².
 */
export const floodPlains = definePass({
  name: 'world/flood-plains',
  constants: { ...ROUTE_CONSTANTS, ...PLAIN_CONSTANTS },
  fields: {
    plains: ['write', LANES],
    flow: ['write', FLOATS],
    routes: ['read', UINTS],
    filled: ['read', FLOATS],
    discharge: ['read', FLOATS],
    rows: ['read', ROWS],
    axes: ['read', AXES],
  },
  uniforms: {
    wrap: 'u32',
    seaLevelM: 'f32',
    seed: 'u32',
    unitM: 'f32',
    cellsPerUnit: 'f32',
    floorWidth: 'f32',
    fanM: 'f32',
  },
  // A width is a power of noise.
  tolerance: ({ p }, field) => (field === 'flow' ? ulps(8, 64) : 8 * noiseError(p) + ulps(64, p.fanM)),
  twin(context) {
    const { plains, flow, routes, filled, discharge, rows, axes, p, width, rect } = context;
    const { REACH_CELLS, STEEPEST_FLOOR, BASIN_M, WIDEST_FLOOR } = PLAIN_CONSTANTS;
    const lattice = new Neighbours(context, p.wrap);
    const frequency = Math.min(p.unitM / BASIN_M, 0.08 * p.cellsPerUnit);
    eachCell(rect, width, (index, x, y) => {
      const [areaKm2, levelM] = [Math.max(discharge[index], 0) * 1e-6, Math.max(filled[index], p.seaLevelM)];
      let below = index;
      for (let step = 0; step < REACH_CELLS && !(routes[below] & OUTLET); step++)
        below = lattice.receiver(below, routes[below]);
      const slope = ((levelM - Math.max(filled[below], p.seaLevelM)) * rows[4 * y + 1]) / REACH_CELLS;
      const chance = solidFractal(placeOf(axes, x, y), frequency, 2, 0.5, p.seed + 41);
      const flowing = Number(!(routes[index] & (SEA | SUBMERGED)));
      const floorM =
        flowing *
        p.floorWidth *
        1000 *
        Math.sqrt(areaKm2) *
        (1 - smoothstep(0.03, STEEPEST_FLOOR, slope)) *
        4 ** chance;
      const fanM = flowing * p.fanM * smoothstep(0.1, 1, areaKm2) * smoothstep(0.08, 0.25, slope);
      plains.set([levelM, Math.min(floorM * rows[4 * y + 1], WIDEST_FLOOR), fanM, chance], 4 * index);
      flow[index] = Math.log2(Math.max(areaKm2 * 1e6, rows[4 * y + 3]));
    });
  },
});

/** In cells. */
const LEAST_FLOOR = 0.125;

const FLOOR_CONSTANTS = {
  LEAST_FLOOR,
  SEARCH_CELLS: 8,
  /** A terrace's height, as a share of half of the floor's width. */
  TERRACE: 0.05,
  HIGHEST_TERRACE_M: 15,
  CROSS_SLOPE: 0.02,
  BLUFF_SLOPE: 0.65,
  FAN_SLOPE: 0.16,
  /** Where a river trims a fan. */
  BANK_SLOPE: 0.25,
} as const;

export const valleyFloors = definePass({
  name: 'world/valley-floors',
  constants: FLOOR_CONSTANTS,
  fields: { surface: ['update', FLOATS], plains: ['read', LANES], rows: ['read', ROWS] },
  uniforms: { wrap: 'u32', seaLevelM: 'f32', fanM: 'f32' },
  // Sums of heights, and of distances that reach to the end of the search.
  tolerance: ({ surface, rows }) =>
    ulps(32, largestIn(surface) + 1000) + ulps(32, FLOOR_CONSTANTS.SEARCH_CELLS / rows[1]),
  twin({ surface, plains, rows, p, width, height, rect }) {
    const { SEARCH_CELLS, TERRACE, HIGHEST_TERRACE_M, CROSS_SLOPE, BLUFF_SLOPE, FAN_SLOPE, BANK_SLOPE } =
      FLOOR_CONSTANTS;
    const columns = Int32Array.from({ length: width + 2 * SEARCH_CELLS }, (_, x) =>
      columnOn({ width, height, wrap: p.wrap }, x - SEARCH_CELLS),
    );
    eachCell(rect, width, (index, x, y) => {
      const [heightM, cellM] = [surface[index], 1 / rows[4 * y + 1]];
      if (heightM <= p.seaLevelM) return;
      let [planedM, fanTopM, channelM] = [0, heightM - 1000, heightM + 1000];
      for (let dy = -SEARCH_CELLS; dy <= SEARCH_CELLS; dy++) {
        const row = clamp(y + dy, 0, height - 1) * width;
        for (let dx = -SEARCH_CELLS; dx <= SEARCH_CELLS; dx++) {
          const word = 4 * (row + columns[x + dx + SEARCH_CELLS]);
          const floorCells = plains[word + 1];
          const fanM = plains[word + 2];
          if (floorCells < LEAST_FLOOR && fanM === 0) continue;
          const levelM = plains[word];
          const away = Math.sqrt(dx * dx + dy * dy);
          const near = 1 - smoothstep(0.7 * SEARCH_CELLS, SEARCH_CELLS, away);
          const riser = smoothstep(0, 0.8, away - floorCells * (0.4 + 0.5 * plains[word + 3]) - 0.3);
          const terraceM =
            Math.min(TERRACE * cellM * floorCells, HIGHEST_TERRACE_M) * smoothstep(0, 0.5, plains[word + 3]) * riser;
          const floorM =
            levelM + terraceM + cellM * (CROSS_SLOPE * away + BLUFF_SLOPE * Math.max(away - floorCells, 0));
          planedM = Math.max(planedM, near * Math.min(floorCells, 1) * (heightM - floorM));
          channelM = Math.min(
            channelM,
            levelM + cellM * (BANK_SLOPE * away + 20 * (1 - Math.min(2 * floorCells, 1) * near)),
          );
          fanTopM = Math.max(
            fanTopM,
            levelM + fanM - cellM * (FAN_SLOPE * away + 2 * (1 - near)) - 1000 * Math.max(1 - fanM, 0),
          );
        }
      }
      const floorM = heightM - Math.min(planedM, 0.7 * (heightM - p.seaLevelM));
      surface[index] = Math.max(floorM, Math.min(fanTopM, channelM, floorM + p.fanM));
    });
  },
});
