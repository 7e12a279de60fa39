/** Puts heights and water depths into a map's cells. Only those go to the backend, which makes the cells of them. */
import { UINTS } from '../compute/field.ts';
import { call, definePass, eachCell } from '../compute/pass.ts';
import type { JobOptions, Scheduler } from '../compute/scheduler.ts';
import { scoped } from '../compute/scope.ts';
import { bands, wholeRect } from '../core/grid.ts';
import { yieldIfDue } from '../core/time-slicer.ts';
import { CELLS, type MapFields, toGround, VOID, WATER_SHIFT } from '../domain/cells.ts';

const STRIP_CELLS = 1 << 19;

/** Its ground and water are a strip, whose first row is the call's. */
export const loadCells = definePass({
  name: 'engine/load-cells',
  fields: { cells: ['replace', CELLS], ground: ['read', UINTS], water: ['read', UINTS] },
  uniforms: { top: 'i32' },
  tolerance: 0,
  twin({ cellsNext, ground, water, p, width, rect }) {
    eachCell(rect, width, (index) => {
      cellsNext[4 * index] = ground[index - p.top * width];
      cellsNext[4 * index + 1] = water[index - p.top * width];
      cellsNext[4 * index + 2] = 0;
      cellsNext[4 * index + 3] = 0;
    });
  },
});

function groundOf(heights: Float32Array, words: Uint32Array): Uint32Array {
  for (let i = 0; i < heights.length; i++) words[i] = Number.isNaN(heights[i]) ? VOID : toGround(heights[i]);
  return words;
}

/** Rounded like the ground, so that a level lake is level to the last bit. */
function waterOf(heights: Float32Array, depths: Float32Array, words: Uint32Array): Uint32Array {
  for (let i = 0; i < heights.length; i++)
    words[i] = (toGround(heights[i] + depths[i]) - toGround(heights[i])) * 2 ** WATER_SHIFT;
  return words;
}

export function writeLayers(
  scheduler: Scheduler,
  cells: MapFields['cells'],
  heights: Float32Array,
  waterDepths?: Float32Array,
  job: JobOptions = {},
): Promise<void> {
  const { backend } = scheduler;
  const strips = [...bands(wholeRect(cells), STRIP_CELLS)];
  return scoped(backend, strips[0], async (scope) => {
    const fields = { cells, ground: await scope.field(UINTS), water: await scope.field(UINTS) };
    const words = new Uint32Array(strips[0].width * strips[0].height);
    for (const rect of strips) {
      await yieldIfDue();
      job.signal?.throwIfAborted();
      job.onProgress?.(rect.y / cells.height);
      const span = [rect.y * rect.width, (rect.y + rect.height) * rect.width];
      const own = heights.subarray(...span);
      await backend.write(fields.ground, groundOf(own, words));
      if (waterDepths) await backend.write(fields.water, waterOf(own, waterDepths.subarray(...span), words));
      await scheduler.run(call(loadCells, { fields, p: { top: rect.y }, rect }));
    }
  });
}
