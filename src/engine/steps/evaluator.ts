/** Brings a map to another list of steps, by the shortest way that the cache allows. Undo and redo are cases of that. */
import type { JobOptions, SchedulerOptions } from '../../compute/scheduler.ts';
import { InputError, messageOf } from '../../core/errors.ts';
import { isLarge, wholeRect } from '../../core/grid.ts';
import type { MapContext } from '../context.ts';
import { Editor } from '../editor.ts';
import type { Action, Entry, Revision, Way } from '../history/undo-history.ts';
import type { Version } from '../history/versions.ts';
import { MapQueue } from '../map-queue.ts';
import type { Products } from '../products.ts';
import { RiverEdits } from '../river-edits.ts';
import { setParameters } from '../set-parameters.ts';
import { loadStart } from '../start.ts';
import type { Start } from '../state.ts';
import { Stepper } from '../stepper.ts';
import { applyStep, type StepTools } from './apply.ts';
import { completeSteps, faultOf } from './check.ts';
import { STEP_KINDS } from './kinds.ts';
import { metresOf } from './places.ts';
import { sampleGround, withStatedHeights } from './shapes.ts';
import { type Place, type ShapeStep, type Step, sameSteps, shownSteps } from './step.ts';

export interface EvaluateOptions extends JobOptions {
  /** @internal Told of the steps that must be done, before the first is. */
  onPlan?(remaining: readonly Step[], revision: Revision): unknown;
  /** @internal With this, a new step that cannot be made is passed over, as an old one always is. */
  readonly lenient?: boolean;
}

interface Target extends Pick<Entry, 'revision' | 'version'> {
  /** The steps that must not fail. */
  readonly strict?: ReadonlySet<Step>;
  /** It is loaded anew, whatever the cache holds. */
  readonly fresh?: boolean;
}

/** Where to go in the cache, or else to the start, and the steps that remain from there. */
interface Plan {
  readonly version?: Version;
  readonly remaining: readonly Step[];
}

/** For the progress bar, as a multiple of a local step. */
const GLOBAL_COST = 30;
const ROUGH_SAMPLES = 256;

export class Evaluator {
  /** Why each step that was passed over could not be made. */
  readonly problems = new WeakMap<Step, string>();
  private readonly tools: StepTools;

  constructor(
    private readonly map: MapContext,
    products: Products,
    options: SchedulerOptions,
  ) {
    // The map's own queue is held all the while, so these have another.
    const inner = { ...map, queue: new MapQueue() };
    const [stepper, rivers] = [new Stepper(inner, products, options), new RiverEdits(inner, products)];
    this.tools = { map: inner, editor: new Editor(inner), stepper, rivers, products };
  }

  /** `change` is given the list as it is when its turn comes. */
  edit(change: (steps: readonly Step[]) => unknown, action: Action, options: EvaluateOptions = {}): Promise<unknown> {
    const { state, undoHistory } = this.map;
    const choose = async (now: Entry): Promise<Target | undefined> => {
      const known = new Set(state.steps);
      const wanted = await change(state.steps);
      const steps = options.lenient ? (wanted as Step[]) : completeSteps(wanted, state, known);
      const strict = new Set(
        options.lenient
          ? []
          : steps.filter((step) => !known.has(step) && !state.steps.some((old) => sameSteps([old], [step]))),
      );
      return sameSteps(steps, state.steps) ? undefined : { revision: { ...now.revision, steps }, strict };
    };
    return this.revise(action, choose, (before) => undoHistory.push(before), options);
  }

  /** Adds a shape, with any heights that it leaves out taken from the ground once and for all. */
  addShape(step: ShapeStep, action: Action, options?: EvaluateOptions): Promise<unknown> {
    const { state } = this.map;
    const add = async (steps: readonly Step[]): Promise<Step[]> => {
      const complete = completeSteps([...steps, step], state, new Set(steps)).at(-1) as ShapeStep;
      return [...steps, await withStatedHeights(this.tools.map, complete)];
    };
    return this.edit(add, action, options);
  }

  /** The height of the ground as it is now, roughly. */
  async roughGround(): Promise<(place: Place) => number> {
    const { grid } = this.map.state;
    const { groundAt } = await this.map.queue.betweenSteps(() =>
      sampleGround(this.map, wholeRect(grid), ROUGH_SAMPLES),
    );
    return (place) => groundAt(metresOf(grid, place));
  }

  /** `startOf` may give none, if the map is at that start already. */
  reset(startOf: () => Promise<Start | undefined>): Promise<unknown> {
    const choose = async ({ revision }: Entry): Promise<Target | undefined> => {
      const start = await startOf();
      return start && { revision: { ...revision, start, steps: [] }, fresh: true };
    };
    return this.revise({ label: 'Reset terrain' }, choose, (before) => this.map.undoHistory.push(before), {});
  }

  /** Resolves with whether there was anything to undo or redo. */
  undoOrRedo(way: Way, options: EvaluateOptions = {}): Promise<boolean> {
    const { undoHistory } = this.map;
    const last = (): Entry | undefined => undoHistory.entries[way].at(-1);
    const turn = (before: Entry): void => undoHistory.turn(way, { ...before, action: (last() as Entry).action });
    return this.revise({ label: way }, async () => last(), turn, options);
  }

  /** If it fails or is cancelled, the map is put back as it was. */
  private async revise(
    action: Action,
    choose: (now: Entry) => Promise<Target | undefined>,
    done: (before: Entry) => void,
    options: EvaluateOptions,
  ): Promise<boolean> {
    const { state, queue, undoHistory } = this.map;
    let outcome: 'unchanged' | 'changed' | 'needs room' = 'unchanged';
    const attempt = async (hasRoom: boolean): Promise<void> => {
      const before = await undoHistory.entryNow(action);
      const target = await choose(before);
      outcome = 'unchanged';
      if (!target) return;
      const plan = await this.plan(target);
      outcome = 'needs room';
      if (!hasRoom && plan.remaining.some(({ type }) => STEP_KINDS[type].global)) return;
      await options.onPlan?.(plan.remaining, target.revision);
      options.signal?.throwIfAborted();
      try {
        await this.follow(await this.plan(target), target, options);
      } catch (error) {
        await this.follow(await this.plan(before), before, {}).catch(() => undefined);
        throw error;
      }
      outcome = 'changed';
      done(before);
    };
    await queue.edit(() => attempt(!isLarge(state.grid)));
    if (`${outcome}` === 'needs room') await queue.large(() => queue.edit(() => attempt(true)));
    return `${outcome}` === 'changed';
  }

  private async plan({ revision, version: own, fresh }: Target): Promise<Plan> {
    const { cache } = this.map.undoHistory;
    const steps = shownSteps(revision.steps);
    const exact = own ? [{ version: own, done: steps.length }] : [];
    for (const { version, done } of fresh ? [] : [...exact, ...cache.versionsTowards(revision)])
      if (await cache.reaches(version)) return { version, remaining: steps.slice(done) };
    return { remaining: steps };
  }

  private async follow(
    { version, remaining }: Plan,
    { revision, strict }: Target,
    { signal, onProgress }: JobOptions,
  ): Promise<void> {
    const { state, scheduler, undoHistory, changed } = this.map;
    const { cache } = undoHistory;
    const { window } = state;
    const shown = shownSteps(revision.steps);
    const costs = remaining.map(({ type }) => (STEP_KINDS[type].global ? GLOBAL_COST : 1));
    const cost = costs.reduce((a, b) => a + b, 0);
    const settled = (['parameters', 'biomes', 'cartography'] as const).every((name) => state[name] === revision[name]);
    await setParameters(this.map, revision.parameters);
    state.biomes = revision.biomes;
    state.cartography = revision.cartography;
    undoHistory.replaying = true;
    try {
      if (!version) {
        await cache.openUp(wholeRect(state.grid));
        await loadStart(state, scheduler, revision.start);
        await cache.seal();
      }
      const rect = version ? await cache.goTo(version) : wholeRect(state.grid);
      if (rect || !settled || remaining.length === 0) changed(settled ? rect : undefined);
      let spent = 0;
      for (const [index, step] of remaining.entries()) {
        signal?.throwIfAborted();
        await this.attempt(step, revision, strict, {
          signal,
          onProgress: (done) => onProgress?.((spent + done * costs[index]) / cost),
        });
        const steps = shown.slice(0, shown.length - remaining.length + index + 1);
        await cache.sealAs(steps);
        spent += costs[index];
        onProgress?.(spent / cost);
      }
      state.steps = revision.steps;
    } catch (error) {
      await cache.abandon();
      throw error;
    } finally {
      undoHistory.replaying = false;
      state.window = window;
    }
  }

  private async attempt(
    step: Step,
    { steps, parameters }: Revision,
    strict: Target['strict'],
    job: JobOptions,
  ): Promise<void> {
    const { tools, problems } = this;
    problems.delete(step);
    try {
      if ('settings' in step) await setParameters(tools.map, { ...parameters, ...step.settings });
      await applyStep(tools, step, job);
    } catch (error) {
      if ((error as Error).constructor !== InputError || strict?.has(step))
        throw faultOf(error, step, steps.indexOf(step));
      problems.set(step, messageOf(error));
    } finally {
      if (tools.map.state.parameters !== parameters) await setParameters(tools.map, parameters);
    }
  }
}
