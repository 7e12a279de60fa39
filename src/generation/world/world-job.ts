import { type Field, FLOATS } from '../../compute/field.ts';
import type { Call } from '../../compute/pass.ts';
import type { Scheduler } from '../../compute/scheduler.ts';
import type { Scope } from '../../compute/scope.ts';
import type { Size } from '../../core/grid.ts';
import { seedFrom } from '../../core/hash.ts';
import { PLAN } from '../../domain/lookup.ts';
import type { WorldPlan } from './plan.ts';
import { PRESETS, type Preset } from './presets.ts';
import type { FullRecipe } from './recipe.ts';

/** What every stage of making one world's ground is given. Its scope owns their fields. */
export interface WorldJob {
  readonly scheduler: Scheduler;
  readonly scope: Scope;
  readonly signal?: AbortSignal;
  readonly recipe: FullRecipe;
  readonly preset: Preset;
  readonly plan: WorldPlan;
  /** The plan's fields on the backend, and the uniforms that go with them. */
  readonly plans: Record<'rock' | 'shore', Field<'rgba32float'>>;
  readonly p: { readonly wrap: number; readonly planSize: readonly number[]; readonly seed: number };
  run(work: Call): Promise<void>;
  floats(size: Size): Promise<Field<'r32float'>>;
}

export async function startWorldJob(
  given: Pick<WorldJob, 'scheduler' | 'scope' | 'signal' | 'recipe' | 'plan'>,
): Promise<WorldJob> {
  const { scheduler, scope, signal, recipe, plan } = given;
  const { width, height, wrap } = plan.plateGrid;
  return {
    ...given,
    preset: PRESETS[recipe.preset],
    plans: { rock: await scope.filled(PLAN, width, plan.rock), shore: await scope.filled(PLAN, width, plan.shore) },
    p: { wrap: Number(wrap), planSize: [width, height], seed: seedFrom(recipe.seed) },
    run: (work) => scheduler.run(work, { signal }),
    floats: async (size) => scope.own(await scheduler.backend.createField(FLOATS, size.width, size.height)),
  };
}
