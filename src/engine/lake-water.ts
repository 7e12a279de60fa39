/** The water that a model has left in the hollow of one of the drainage's lakes, which is seldom all that it could hold. */

import { type Field, FLOATS, UINTS } from '../compute/field.ts';
import { call, definePass, eachCell } from '../compute/pass.ts';
import { cellAreaM2, meanCellSizeM } from '../core/grid.ts';
import { CELL_CONSTANTS, CELLS, GROUND_UNITS_PER_M, groundAt, toGround, WATER_SHIFT } from '../domain/cells.ts';
import type { Network } from '../drainage/network.ts';
import { SUBMERGED } from '../drainage/routes.ts';
import type { MapState } from './state.ts';

/** Water is drawn from about this depth, in cell sides. Less is the film that rain leaves everywhere. */
export const WET_CELLS = 0.004;
/** A wet cell counts for this much, which a row's area then scales. */
const CELL_PARTS = 65536;
const COUNTERS = ['volume', 'wet', 'above', 'below'] as const;

export interface LakeWater {
  readonly areaM2: number;
  readonly volumeM3: number;
  /** Of the wet cells' surface, on average. NaN where there are none. */
  readonly levelM: number;
}

export const lakeWater = definePass({
  name: 'engine/lake-water',
  constants: { ...CELL_CONSTANTS, SUBMERGED, CELL_PARTS },
  fields: { cells: ['read', CELLS], basins: ['read', UINTS], routes: ['read', UINTS], filled: ['read', FLOATS] },
  /** The lake's catchment and its level when full; the least depth that is wet, in ground units. */
  uniforms: { label: 'u32', levelM: 'f32', wetDepth: 'i32' },
  counters: COUNTERS,
  tolerance: 0,
  twin({ cells, basins, routes, filled, p, count, width, rect }) {
    eachCell(rect, width, (index) => {
      if (basins[index] !== p.label || filled[index] !== p.levelM || !(routes[index] & SUBMERGED)) return;
      const depth = cells[4 * index + 1] >>> WATER_SHIFT;
      count.volume(depth);
      if (depth < p.wetDepth) return;
      const surface = groundAt(cells, index) + depth;
      count.wet(CELL_PARTS);
      count.above(Math.max(surface, 0));
      count.below(Math.max(-surface, 0));
    });
  },
});

/** `basins` holds `label` in the lake's catchment. */
export async function measureLakeWater(
  { backend, grid, fields, accounts }: MapState,
  network: Network,
  { basins, label, levelM }: { basins: Field<'r32uint'>; label: number; levelM: number },
): Promise<LakeWater> {
  const counterSet = network.scope.own(backend.createCounterSet(COUNTERS, accounts.rowAreas));
  const p = { label, levelM, wetDepth: toGround(WET_CELLS * meanCellSizeM(grid)) };
  await network.run(call(lakeWater, { fields: { ...network.fields, cells: fields.cells, basins }, p, counterSet }));
  const { volume, wet, above, below } = await counterSet.readSums();
  return {
    areaM2: (Number(wet.volume) / CELL_PARTS) * cellAreaM2(grid),
    volumeM3: (Number(volume.volume) / GROUND_UNITS_PER_M) * cellAreaM2(grid),
    levelM: Number(above.units - below.units) / GROUND_UNITS_PER_M / (Number(wet.units) / CELL_PARTS),
  };
}
