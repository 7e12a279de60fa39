import { definePass, eachCell } from '../../compute/pass.ts';
import { clamp } from '../../core/math.ts';
import { stretchOf } from '../../core/row-areas.ts';
import {
  addGround,
  CELL_CONSTANTS,
  CELLS,
  emptyCell,
  loadCell,
  MAX_GROUND,
  storeCell,
  VOID,
} from '../../domain/cells.ts';
import { MASK, pinnedSampler } from '../../domain/mask.ts';
import { PAINT_CONSTANTS } from '../../domain/paint.ts';
import { GAINS } from './carry.ts';
import { AGES_COUNTERS } from './counters.ts';

/**
 * Puts what the rivers cut and laid down into the map. In the time of a step, any water dries and drops its sediment,
 * bare rock weathers back to the usual depth of soil, and a quarter of any older deposit hardens. A gain is a
 * volume, given as a height on the cell at the map's centre.
 */
export const settle = definePass({
  name: 'ages/settle',
  constants: { ...CELL_CONSTANTS, ...PAINT_CONSTANTS },
  fields: { cells: ['replace', CELLS], gains: ['read', GAINS], mask: ['read', MASK] },
  uniforms: { soil: 'i32', masked: 'u32' },
  counters: AGES_COUNTERS,
  rowsPerThread: 16,
  tolerance: 0,
  twin({ cells, cellsNext, gains, mask, p, count, rowAreas, width, height, rect }) {
    const cell = emptyCell();
    const pinned = pinnedSampler(mask, { width, height });
    eachCell(rect, width, (index, x, y) => {
      loadCell(cells, index, cell);
      if (cell.ground !== VOID) {
        // The mask and the limits of height act as uplift or subsidence would.
        const free = !(p.masked && pinned(x, y));
        const volume = gains[index] | 0;
        const gain = Math.trunc((volume * stretchOf(rowAreas, y)) / 65536);
        const held = clamp(free ? gain : 0, -MAX_GROUND - cell.ground, MAX_GROUND - cell.ground);
        const dropped = Math.min(free ? cell.sediment : 0, MAX_GROUND - cell.ground - held);
        cell.soil -= Math.max(cell.soil - p.soil, 0) >> 2;
        addGround(cell, held + dropped);
        count.eroded(Math.max(-gain, 0));
        count.deposited(Math.max(gain, 0));
        count.uplifted(Math.max(held - gain, 0));
        count.subsided(Math.max(gain - held, 0));
        count.resized(gain - volume);
        count.dried(cell.water);
        Object.assign(cell, {
          water: 0,
          outflow: 0,
          sediment: cell.sediment - dropped,
          soil: Math.max(cell.soil, p.soil),
        });
      }
      storeCell(cellsNext, index, cell);
    });
  },
});
