/**
 * Puts the glaciers of a coarse grid onto the map. The ground loses what they cut, which meltwater takes off the map,
 * and the ice goes part of the way to its surface, so it fills the map's own hollows. Protected ground keeps its height.
 */
import { UINTS } from '../../compute/field.ts';
import { definePass, eachCell } from '../../compute/pass.ts';
import { largestIn, ulps, wholeUnits } from '../../compute/rounding.ts';
import { clamp, mix, smoothstep } from '../../core/math.ts';
import {
  addGround,
  CELL_CONSTANTS,
  CELLS,
  emptyCell,
  GROUND_UNITS_PER_M,
  loadCell,
  MAX_GROUND,
  storeCell,
  VOID,
} from '../../domain/cells.ts';
import { cubic, PLAN, placeOn, wrappingSizeOf } from '../../domain/lookup.ts';
import { MASK, unmaskedShareSampler } from '../../domain/mask.ts';
import { PAINT_CONSTANTS } from '../../domain/paint.ts';
import { FULL_SNOW_M } from './ice-flow.ts';

const constants = {
  FULL_SNOW_M,
  /** The snowfield above the snow line, where there is no glacier. */
  FIRN_M: 6,
  /** The share of the way to its balance that the ice goes in a step. It melts this much more, so that it can end. */
  RESPONSE: 0.35,
  MELT_M: 0.3,
  MAX_ICE_M: 4000,
} as const;

export const grind = definePass({
  name: 'glacier/grind',
  constants: { ...CELL_CONSTANTS, ...PAINT_CONSTANTS, ...constants },
  /** `ice` is in ground units. */
  fields: { cells: ['replace', CELLS], ice: ['update', UINTS], glaciers: ['read', PLAN], mask: ['read', MASK] },
  uniforms: { wrap: 'u32', coarseSize: 'vec2i', snowLineM: 'f32', seaLevel: 'i32' },
  counters: ['cut'],
  // Sixteen products of heights, at a place that is good to a ULP of the grid's side. The cut is the first lane.
  tolerance: ({ glaciers, p }, field) =>
    wholeUnits(
      GROUND_UNITS_PER_M *
        ulps(
          32 + 2 * largestIn(p.coarseSize),
          field === 'ice' ? largestIn(glaciers) + Math.abs(p.snowLineM) : largestIn(glaciers, 0, 4),
        ),
    ),
  twin(context) {
    const { cells, cellsNext, ice, glaciers, mask, p, count, width, rect } = context;
    const { FIRN_M, RESPONSE, MELT_M, MAX_ICE_M } = constants;
    const [coarse, freeAt, cell] = [
      wrappingSizeOf(p.coarseSize, p.wrap),
      unmaskedShareSampler(mask, context),
      emptyCell(),
    ];
    eachCell(rect, width, (index, x, y) => {
      if (loadCell(cells, index, cell).ground !== VOID) {
        const [u, v] = placeOn(coarse, context, x, y);
        const [cutM, topM, cover] = [0, 1, 2].map((lane) =>
          cubic(coarse, u, v, false, (own) => glaciers[4 * own + lane]),
        );
        const groundM = cell.ground / GROUND_UNITS_PER_M;
        const firnM = FIRN_M * smoothstep(0, FULL_SNOW_M, groundM - p.snowLineM);
        const balancedM = cell.ground > p.seaLevel ? Math.max(topM - cover * groundM, firnM) : 0;
        const iceM = mix(ice[index] / GROUND_UNITS_PER_M, balancedM, RESPONSE) - MELT_M;
        ice[index] = clamp(iceM, 0, MAX_ICE_M) * GROUND_UNITS_PER_M;
        const cut = Math.min(
          Math.trunc(clamp(cutM * freeAt(x, y), 0, MAX_ICE_M) * GROUND_UNITS_PER_M),
          cell.ground + MAX_GROUND,
        );
        addGround(cell, -cut);
        count.cut(cut);
      }
      storeCell(cellsNext, index, cell);
    });
  },
});
