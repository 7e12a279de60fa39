/**
 * Storm's water as it would stand after endless rain, from the drainage. A stream runs at Manning's depth, in a strip
 * one cell wide or a shallow V, whichever is lower. Its surface backs up over any ground upstream that lies below it,
 * so large rivers fill their valley floors and lakes are level.
 */

import { FLOATS, UINTS } from '../../compute/field.ts';
import { definePass, eachCell } from '../../compute/pass.ts';
import { largestIn, roundingsUpRiver, ulps, wholeUnits } from '../../compute/rounding.ts';
import { clamp } from '../../core/math.ts';
import {
  CELL_CONSTANTS,
  CELLS,
  emptyCell,
  GROUND_UNITS_PER_M,
  loadCell,
  MAX_WATER,
  storeCell,
  VOID,
  WATER_SHIFT,
} from '../../domain/cells.ts';
import { directionOf, inverseLength, OUTLET, POOL, ROWS, SUBMERGED } from '../../drainage/routes.ts';
import { sweepUpstream, upstream } from '../../drainage/upstream.ts';

/** Where the bed is flatter, the water's own surface makes this slope. */
const LEAST_SLOPE = 0.01;
/** Q n / √S ÷ depth^(8/3), in a V whose sides rise 1 in 8. */
const V_CONVEYANCE = 5;
/** The banks of a strip block its slanting faces, so it carries this share of what the same width of a plane would. */
const STRIP_SHARE = 0.5;

const kernel = {
  name: 'storm/steady',
  constants: { LEAST_SLOPE, V_CONVEYANCE, STRIP_SHARE },
  fields: {
    routes: ['read', UINTS],
    filled: ['read', FLOATS],
    discharge: ['read', FLOATS],
    rows: ['read', ROWS],
    heads: ['write', FLOATS],
  },
  uniforms: { wrap: 'u32', seaLevelM: 'f32', roughness: 'f32', cellSizeM: 'f32' },
} as const;

/** How far the water stands above the filled surface, in metres. */
export const steady = definePass({
  ...kernel,
  // A power is good to about 32 ULPs, and the head is rounded at each step up a river.
  tolerance: (call) => ulps(32 + roundingsUpRiver(call), largestIn(call.heads)),
  multiKernel: upstream(kernel, ['rises']),
  twin(context) {
    const { filled, discharge, rows, heads, p, width } = context;
    sweepUpstream(context, (index, route, receiver) => {
      heads[index] = 0;
      if (receiver < 0) return;
      const drop = filled[index] - Math.max(filled[receiver], p.seaLevelM);
      const slope = Math.max(drop * inverseLength(rows, Math.floor(index / width), directionOf(route)), LEAST_SLOPE);
      const conveyance = (Math.max(discharge[index], 0) * p.roughness) / Math.sqrt(slope);
      const depth = Math.min((conveyance / (STRIP_SHARE * p.cellSizeM)) ** 0.6, (conveyance / V_CONVEYANCE) ** 0.375);
      heads[index] = Math.max(route & SUBMERGED ? 0 : depth, heads[receiver] - drop);
    });
  },
});

export const FLOOD_COUNTERS = ['flooded'] as const;

/** Tops the map's water up to that surface. */
export const flood = definePass({
  name: 'storm/flood',
  constants: { ...CELL_CONSTANTS, OUTLET, POOL },
  fields: {
    cells: ['replace', CELLS],
    routes: ['read', UINTS],
    surface: ['read', FLOATS],
    filled: ['read', FLOATS],
    heads: ['read', FLOATS],
  },
  uniforms: {},
  counters: FLOOD_COUNTERS,
  // Two sums of heights, in any order, rounded to ground units.
  tolerance: ({ filled, heads }) =>
    2 ** WATER_SHIFT * wholeUnits(ulps(1, largestIn(filled) + largestIn(heads)) * GROUND_UNITS_PER_M),
  twin({ cells, cellsNext, routes, surface, filled, heads, count, width, rect }) {
    const cell = emptyCell();
    eachCell(rect, width, (index) => {
      loadCell(cells, index, cell);
      if (cell.ground !== VOID && (routes[index] & (OUTLET | POOL)) !== OUTLET) {
        const depth = Math.floor((filled[index] - surface[index] + heads[index]) * GROUND_UNITS_PER_M);
        const water = Math.max(clamp(depth, 0, MAX_WATER >>> WATER_SHIFT) * 2 ** WATER_SHIFT, cell.water);
        count.flooded(water - cell.water);
        cell.water = water;
      }
      storeCell(cellsNext, index, cell);
    });
  },
});
