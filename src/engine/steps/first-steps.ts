/** Gives a new map its list of steps, from a recipe or from an older map. */
import type { JobOptions } from '../../compute/scheduler.ts';
import type { Grid } from '../../core/grid.ts';
import type { Entry } from '../history/undo-history.ts';
import type { TerrainParameters } from '../parameters.ts';
import type { Terrain } from '../terrain.ts';
import { checkPlaces, checkSteps, completeSteps, eachStep } from './check.ts';
import type { Step } from './step.ts';

/** All that can be found wrong with a list before there is a map for it. */
export function checkStepsFor(grid: Grid, steps: unknown): readonly Step[] {
  const checked = checkSteps(steps);
  eachStep(checked, (step) => checkPlaces(step, grid));
  return checked;
}

async function destroyedIfFailing(terrain: Terrain, work: () => Promise<unknown>): Promise<Terrain> {
  try {
    await work();
    return terrain;
  } catch (error) {
    await terrain.destroy();
    throw error;
  }
}

/** Gives a new map its steps, with nothing to undo. If that fails, it is destroyed. A `rough` one passes over what it is too coarse for. */
export function withFirstSteps(
  terrain: Terrain,
  steps: readonly Step[],
  job: JobOptions,
  rough = false,
): Promise<Terrain> {
  return destroyedIfFailing(terrain, async () => {
    const list = (): unknown => (rough ? completeSteps(steps, terrain.state) : steps);
    await terrain.evaluator.edit(list, { label: 'Steps' }, { ...job, lenient: rough });
    terrain.undoHistory.entries = { undo: [], redo: [] };
  });
}

/**
 * Does an old map's steps on a new one, and gives that its history. A step that cannot be made there is passed over.
 * If it fails, the new map is destroyed.
 */
export function carryOver(
  old: Terrain,
  terrain: Terrain,
  job: JobOptions,
  keeps = (_: Step): boolean => true,
): Promise<Terrain> {
  const { start, parameters } = terrain.state;
  const carried = ({ action, revision }: Entry): Entry => {
    const changed = Object.entries(revision.parameters).filter(
      ([name, value]) => value !== old.parameters[name as keyof TerrainParameters],
    );
    const own = changed.length > 0 ? { ...parameters, ...Object.fromEntries(changed) } : parameters;
    return { action, revision: { ...revision, start, steps: revision.steps.filter(keeps), parameters: own } };
  };
  return destroyedIfFailing(terrain, async () => {
    const steps = await old.inspect(async (state) => state.steps);
    terrain.undoBytes = old.undoBytes;
    await terrain.evaluator.edit(() => steps.filter(keeps), { label: 'Steps' }, { ...job, lenient: true });
    const { undo, redo } = old.undoHistory.entriesOnStart;
    terrain.undoHistory.entries = { undo: undo.map(carried), redo: redo.map(carried) };
  });
}
