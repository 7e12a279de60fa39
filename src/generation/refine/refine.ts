/**
 * Takes ground to a finer grid, about twice as fine, and gives it the forms that the finer cells can show.
 *
 * The parent's rivers keep their courses and levels. Between them, new streams are cut by a few rounds of passes that
 * each look one cell away, and noise is taken from a cell's place in the world. So a cell's height follows from the
 * parent within `HALO_CELLS` of it, and any window agrees with any other, bit for bit. Nothing is read back.
 */
import { type Field, FLOATS } from '../../compute/field.ts';
import { type Call, call, type Kernel } from '../../compute/pass.ts';
import type { JobOptions, Scheduler } from '../../compute/scheduler.ts';
import { type Scope, scoped } from '../../compute/scope.ts';
import { ROWS, rowMetrics } from '../../drainage/routes.ts';
import { type Character, type Domain, MOST_ROUNDS, refineUniforms, roundsOf } from './coefficients.ts';
import { enlarge } from './enlarge.ts';
import { LANES } from './level.ts';
import { outcrops } from './outcrops.ts';
import { AXES, axesOf } from './place.ts';
import { survey } from './survey.ts';
import { shareFlow, wear } from './wear.ts';

export const REFINE_PASSES: readonly Kernel[] = [survey, enlarge, shareFlow, wear, outcrops];

/** Two cells a round, one for the outcrops, and the parent's cells that an enlargement reads. */
export const HALO_CELLS = 2 * MOST_ROUNDS + 1 + 12;

export interface Ground extends Domain {
  /** In metres, with no voids. */
  readonly surface: Field<'r32float'>;
  /** log₂ of each cell's catchment in m². */
  readonly flow: Field<'r32float'>;
}

export async function createGeometry(
  scope: Scope,
  { world, window, phase = [0, 0] }: Domain,
  planet: boolean,
): Promise<Record<'rows' | 'axes', Field<'rgba32float'>>> {
  const placed = { ...window, x: window.x + phase[0], y: window.y + phase[1] };
  return {
    rows: await scope.filled(ROWS, 1, rowMetrics(world, placed)),
    axes: await scope.filled(AXES, Math.max(window.width, window.height), axesOf(world, planet, placed)),
  };
}

/** `owner` gets the new ground's fields. The parent is left as it is. */
export function refine(
  scheduler: Scheduler,
  owner: Scope,
  parent: Ground,
  child: Domain,
  character: Character,
  { signal, onProgress }: JobOptions = {},
): Promise<Ground> {
  const { backend } = scheduler;
  const run = (work: Call): Promise<void> => scheduler.run(work, { signal });
  const p = refineUniforms(parent, child, character);
  const rounds = roundsOf(child);
  return scoped(backend, parent.window, async (coarse) => {
    const surveyed = { forms: await coarse.field(LANES), geology: await coarse.field(LANES) };
    const onParent = {
      ...surveyed,
      ...(await createGeometry(coarse, parent, character.wrap)),
      surface: parent.surface,
    };
    await run(call(survey, { fields: onParent, p: refineUniforms(parent, parent, character) }));

    return scoped(backend, child.window, async (scope) => {
      const floats = (): Promise<Field<'r32float'>> => scope.field(FLOATS);
      const fields = {
        ...surveyed,
        ...(await createGeometry(scope, child, character.wrap)),
        coarser: parent.surface,
        coarserFlow: parent.flow,
        surface: await floats(),
        flow: await floats(),
        base: await floats(),
        rivers: await floats(),
        softness: await floats(),
        shares: await floats(),
      };
      await run(call(enlarge, { fields, p }));
      for (let round = 0; round < rounds; round++) {
        await run(call(shareFlow, { fields: { ...fields, flow: round === 0 ? fields.rivers : fields.flow }, p }));
        await run(call(wear, { fields, p }));
        onProgress?.((round + 2) / (rounds + 2));
      }
      if (p.crags + p.ledges > 0) await run(call(outcrops, { fields, p }));
      backend.freeBackBuffer(fields.surface);
      return { ...child, surface: owner.own(scope.keep(fields.surface)), flow: owner.own(scope.keep(fields.flow)) };
    });
  });
}
