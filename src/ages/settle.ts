import { addGround, CELL_CONSTANTS, CELLS, emptyCell, loadCell, MAX_GROUND, storeCell, VOID } from '../core/cells.ts';
import { clamp } from '../core/math.ts';
import { definePass, eachCell } from '../core/pass.ts';
import { GAINS } from './carry.ts';
import { AGES_COUNTERS } from './counters.ts';

/**
 * Puts what the rivers cut and laid down into the map. In the time of a step, any water dries and drops its sediment,
 * bare rock weathers back to the usual depth of soil, and a quarter of any older deposit hardens.
 */
export const settle = definePass({
  name: 'ages/settle',
  constants: CELL_CONSTANTS,
  fields: { cells: ['replace', CELLS], gains: ['read', GAINS] },
  uniforms: { soil: 'i32' },
  counters: AGES_COUNTERS,
  rowsPerThread: 16,
  tolerance: 0,
  twin({ cells, cellsNext, gains, p, count, width, rect }) {
    const cell = emptyCell();
    eachCell(rect, width, (index) => {
      loadCell(cells, index, cell);
      if (cell.ground !== VOID) {
        // The limits of height act as uplift or subsidence would.
        const gain = gains[index] | 0;
        const held = clamp(gain, -MAX_GROUND - cell.ground, MAX_GROUND - cell.ground);
        const dropped = Math.min(cell.sediment, MAX_GROUND - cell.ground - held);
        cell.soil -= Math.max(cell.soil - p.soil, 0) >> 2;
        addGround(cell, held + dropped);
        count.eroded(Math.max(-gain, 0));
        count.deposited(Math.max(gain, 0));
        count.uplifted(Math.max(held - gain, 0));
        count.subsided(Math.max(gain - held, 0));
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
