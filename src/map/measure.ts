import { CELL_CONSTANTS, CELLS, emptyCell, loadCell, VOID } from '../core/cells.ts';
import { definePass, eachCell } from '../core/pass.ts';

/** Counters are unsigned, so ground above and below zero is summed apart. */
export const MEASURE_COUNTERS = ['water', 'sediment', 'groundAbove', 'groundBelow'] as const;
export type MeasureCounter = (typeof MEASURE_COUNTERS)[number];

/** Sums what stands on the map. */
export const measure = definePass({
  name: 'map/measure',
  constants: CELL_CONSTANTS,
  fields: { cells: ['read', CELLS] },
  uniforms: {},
  counters: MEASURE_COUNTERS,
  rowsPerThread: 32,
  tolerance: 0,
  twin({ cells, count, width, rect }) {
    const cell = emptyCell();
    eachCell(rect, width, (index) => {
      loadCell(cells, index, cell);
      const ground = cell.ground === VOID ? 0 : cell.ground;
      count.water(cell.water);
      count.sediment(cell.sediment);
      count.groundAbove(Math.max(ground, 0));
      count.groundBelow(Math.max(-ground, 0));
    });
  },
});
