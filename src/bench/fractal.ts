import type { Backend } from '../compute/backend.ts';
import { FLOATS } from '../compute/field.ts';
import { call, definePass, eachCell } from '../compute/pass.ts';
import { Scheduler } from '../compute/scheduler.ts';
import { scoped } from '../compute/scope.ts';
import type { Size } from '../core/grid.ts';
import type { Heightmap } from '../core/heightmap.ts';
import { fractal } from '../core/noise.ts';

const CELL_SIZE_M = 30;
/** The broadest hills are this many cells apart at every size, so that a larger map is more of the same country. */
const HILL_CELLS = 512;
/** Down to hills four cells apart. */
const OCTAVES = 8;
const AMPLITUDE_M = 800;

export const fractalSurface = definePass({
  name: 'bench/fractal',
  constants: { HILL_CELLS, OCTAVES, AMPLITUDE_M },
  fields: { heights: ['write', FLOATS] },
  uniforms: {},
  // Metres: a few float steps of the heights.
  tolerance: 2e-3,
  twin({ heights, width, rect }) {
    eachCell(rect, width, (index, x, y) => {
      heights[index] = AMPLITUDE_M * (2 + fractal((2 * x) / HILL_CELLS, (2 * y) / HILL_CELLS, OCTAVES, 0.5, 1));
    });
  },
});

/** The ground that benchmarks run on. It is full of pits, which makes it hard to drain. */
export function fractalMap(backend: Backend, size: Size): Promise<Heightmap> {
  return scoped(backend, size, async (scope) => {
    const heights = await scope.field(FLOATS);
    await new Scheduler(backend).run(call(fractalSurface, { fields: { heights }, p: {} }));
    return { grid: { ...size, cellSizeM: [CELL_SIZE_M, CELL_SIZE_M] }, heights: await backend.read(heights) };
  });
}
