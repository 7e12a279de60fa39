/** A quick look at what a list of steps will give, on a coarse copy of the map. */
import type { JobOptions, SchedulerOptions } from '../../compute/scheduler.ts';
import { type Grid, meanCellSizeM } from '../../core/grid.ts';
import { resampledGrid, sizeWithin } from '../../domain/resample.ts';
import type { Revision } from '../history/undo-history.ts';
import { processNamed } from '../processes.ts';
import { resampledStart } from '../resampled-start.ts';
import { Terrain } from '../terrain.ts';
import { stepsIn, unitOf } from './runs.ts';
import { type Step, shownSteps } from './step.ts';

const [LEAST_SIDE, MOST_SIDE] = [64, 256];
/** A step that routes water costs about this many of Storm's. */
const ROUTED_COST = 12;
/** In Storm's steps of one cell: about half a second of a software driver, and an estimate of the same on a GPU. */
const NOTICEABLE = { software: 5e6, gpu: 1e9 };

/** In Storm's steps of one cell. */
function costOf(steps: readonly Step[], grid: Grid, { parameters }: Revision): number {
  return steps.reduce((sum, step) => {
    if (step.type !== 'erode') return sum;
    const [process, unit] = [processNamed(step.model ?? 'ages'), unitOf(step) ?? 'steps'];
    const count = stepsIn(step[unit] ?? 0, unit, process, { ...parameters, ...step.settings }, grid);
    return sum + count * grid.width * grid.height * (process.water ? 1 : ROUTED_COST);
  }, 0);
}

/** Undefined unless it would be ready well before the map itself has done the `remaining` steps. */
export async function coarseCopyOf(
  terrain: Terrain,
  remaining: readonly Step[],
  revision: Revision,
  options: JobOptions & SchedulerOptions,
): Promise<Terrain | undefined> {
  const { backend, grid, scale } = terrain.state;
  const size = sizeWithin(grid, Math.max(Math.min(Math.max(grid.width, grid.height) / 4, MOST_SIDE), LEAST_SIDE));
  const [coarse, cost] = [resampledGrid(grid, size), costOf(remaining, grid, revision)];
  const noticeable = cost > NOTICEABLE[backend.software ? 'software' : 'gpu'];
  if (
    !noticeable ||
    Math.min(size.width, size.height) < 16 ||
    3 * costOf(shownSteps(revision.steps), coarse, revision) > cost
  )
    return undefined;
  const start = await resampledStart(revision.start, size, { boundary: revision.parameters });
  const copy = await Terrain.create(backend, start, {
    ...options,
    ...revision,
    start,
    scale: { ...scale, cellSizeM: meanCellSizeM(coarse) },
  });
  try {
    await copy.evaluator.edit(() => revision.steps, { label: 'Preview' }, { signal: options.signal, lenient: true });
    return copy;
  } catch (error) {
    await copy.destroy();
    throw error;
  }
}
