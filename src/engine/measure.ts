import type { Field, Sum } from '../compute/field.ts';
import { call, definePass, eachCell } from '../compute/pass.ts';
import type { Scheduler } from '../compute/scheduler.ts';
import type { RowAreas } from '../core/row-areas.ts';
import { CELL_CONSTANTS, CELLS, emptyCell, loadCell, VOID } from '../domain/cells.ts';

/** Counters are unsigned, so ground above and below zero is summed apart. */
const MEASURE_COUNTERS = ['water', 'sediment', 'groundAbove', 'groundBelow'] as const;
export type MeasureCounter = (typeof MEASURE_COUNTERS)[number];

/** Sums what stands on the map. */
export const measure = definePass({
  name: 'engine/measure',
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

export async function takeStock(
  scheduler: Scheduler,
  cells: Field<'rgba32uint'>,
  rowAreas: RowAreas,
): Promise<Record<MeasureCounter, Sum>> {
  const counterSet = scheduler.backend.createCounterSet(MEASURE_COUNTERS, rowAreas);
  try {
    await scheduler.run(call(measure, { fields: { cells }, p: {}, counterSet }));
    return await counterSet.readSums();
  } finally {
    counterSet.destroy();
  }
}
