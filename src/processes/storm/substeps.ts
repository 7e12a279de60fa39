import type { Backend } from '../../compute/backend.ts';
import { type Arguments, call } from '../../compute/pass.ts';
import type { Scheduler } from '../../compute/scheduler.ts';
import { DRAWDOWN_COUNTERS, type DrawdownCounter, measureDrawdown, substepsFor } from './drawdown.ts';

/** While nothing happens, a surge is looked for once in this many steps. */
const CALM_INTERVAL = 32;
/** After an edit, or a divided step, it is looked for in each of this many. */
const ALERT_STEPS = 4;

export type SubstepCheck = Omit<
  Arguments<typeof measureDrawdown.fields, typeof measureDrawdown.uniforms, DrawdownCounter>,
  'counterSet'
>;

/**
 * Chooses how many sub-steps each of Storm's steps has. In calm water an answer is taken only when the next look is due,
 * so a run does not wait for the GPU. Either way the choice follows from the map and the steps alone, and not from timing.
 */
export class Substeps {
  count = 1;
  private alertSteps = ALERT_STEPS;
  private calmSteps = 0;
  private pending?: Promise<number>;

  constructor(private readonly backend: Backend) {}

  /** For when something other than Storm has changed the map. */
  alert(): void {
    this.alertSteps = ALERT_STEPS;
  }

  /** `supply` is as `substepsFor` takes it. */
  async choose(scheduler: Scheduler, look: () => SubstepCheck, supply: number): Promise<number> {
    if (this.alertSteps === 0) {
      if (++this.calmSteps % CALM_INTERVAL !== 0) return this.count;
      if (((await this.pending) ?? 1) === 1) {
        this.pending = (await this.measure(scheduler, look(), supply)).answer;
        return this.count;
      }
    }
    [this.pending, this.calmSteps] = [undefined, 0];
    this.count = await (await this.measure(scheduler, look(), supply)).answer;
    this.alertSteps = this.count > 1 ? ALERT_STEPS : Math.max(this.alertSteps - 1, 0);
    return this.count;
  }

  private async measure(
    scheduler: Scheduler,
    look: SubstepCheck,
    supply: number,
  ): Promise<{ answer: Promise<number> }> {
    const counterSet = this.backend.createCounterSet(DRAWDOWN_COUNTERS);
    try {
      await scheduler.run(call(measureDrawdown, { ...look, counterSet }));
      const answer = counterSet.read().then((counts) => substepsFor(counts, supply));
      // The run may end before it asks, and a failed device tells whatever uses it next.
      answer.catch(() => undefined);
      return { answer };
    } finally {
      counterSet.destroy();
    }
  }
}
