/** What a person can do to the map's list of steps. Each change is one job, and a refusal changes nothing. */
import type { Action } from '../../api/editing.ts';
import type { Step } from '../../api/index.ts';
import { type Place, type ShapeStep, titleOf } from '../../api/steps.ts';
import { CoalescedTask } from '../coalesced-task.ts';
import { Observable, whenChanged } from '../observable.ts';
import { announce, tell } from '../page.ts';
import { SLIDING_MS, type Workspace } from '../workspace.ts';
import { withCoarsePreview } from './preview.ts';

export class StepEditor extends Observable {
  /** The place in the list of the chosen step, and that of its chosen point. */
  index?: number;
  point = 0;
  /** The ground as it was when the list last changed, for handles that have no height of their own. */
  groundAt: (place: Place) => number = () => 0;
  /** What the chosen step is about to be, while a slider is ahead of the map. */
  private wanted?: { readonly index: number; readonly step: Step };
  private sliding?: { readonly action: Action; readonly atMs: number };
  private readonly sampling = new CoalescedTask(async () => {
    this.groundAt = (await this.workspace.map?.terrain.evaluator.roughGround()) ?? this.groundAt;
  });

  constructor(private readonly workspace: Workspace) {
    super();
    whenChanged(
      () => [workspace.map],
      () => Object.assign(this, { index: undefined, wanted: undefined }),
    );
    whenChanged(
      () => [workspace.tool.marksSteps && !workspace.busy && workspace.map, workspace.tool.marksSteps && this.selected],
      () => workspace.tool.marksSteps && this.sampling.request(),
    );
  }

  get steps(): readonly Step[] {
    return this.workspace.map?.terrain.steps ?? [];
  }

  get selected(): Step | undefined {
    const { index, wanted, steps } = this;
    return wanted && wanted.index === index ? wanted.step : steps[index ?? -1];
  }

  /** Strokes go on calling a material what they did, so this has its present name. */
  titleOf(step: Step): string {
    const id = step.type === 'strokes' && step.strokes[0].material;
    const renamed = this.workspace.map?.terrain.materials.materials.find((own) => id && own.id === id);
    return step.name ?? renamed?.name ?? titleOf(step);
  }

  /** Why it was passed over, if it was. */
  problemOf(step: Step): string | undefined {
    return step.hidden ? undefined : this.workspace.map?.terrain.evaluator.problems.get(step);
  }

  select(index: number | undefined, point = 0): void {
    Object.assign(this, { index, point });
  }

  /** It takes its heights from the ground, and becomes the chosen step. */
  async addShape(step: ShapeStep): Promise<void> {
    const { workspace } = this;
    await workspace.job(`Making the ${step.type}`, async (job) => {
      await workspace.map?.terrain.evaluator.addShape(step, { label: this.titleOf(step) }, job);
      this.select(this.steps.length - 1);
      if (step.type === 'lake') workspace.settings.rivers = true;
      announce(`${this.titleOf(step)} is step ${this.steps.length}.`);
    });
  }

  /** Changes the chosen step. Changes that come while the map is still following are done as one. */
  async change(label: string, change: (step: Step) => Step, slides = true): Promise<void> {
    const { index, selected, sliding } = this;
    if (index === undefined || !selected) return;
    const wanted = { index, step: change(selected) };
    const [own, atMs] = [`${label} of ${this.titleOf(selected)}`, performance.now()];
    const action =
      slides && sliding?.action.label === own && atMs - sliding.atMs < SLIDING_MS ? sliding.action : { label: own };
    Object.assign(this, { wanted, sliding: { action, atMs } });
    await this.edit(action, (steps) =>
      this.wanted === wanted || this.wanted?.index !== index ? steps.with(index, wanted.step) : steps,
    );
    if (this.wanted === wanted) this.wanted = undefined;
  }

  toggle(): Promise<void> {
    return this.onChosen(this.selected?.hidden ? 'Show' : 'Hide', (steps, index) =>
      steps.with(index, { ...steps[index], hidden: !steps[index].hidden }),
    );
  }

  move(by: -1 | 1): Promise<void> {
    const chosen = (index: number): number => Math.min(Math.max(index + by, 0), this.steps.length - 1);
    return this.onChosen(
      'Reorder',
      (steps, index) => steps.toSpliced(index, 1).toSpliced(chosen(index), 0, steps[index]),
      chosen,
    );
  }

  remove(): Promise<void> {
    return this.onChosen(
      'Delete',
      (steps, index) => steps.toSpliced(index, 1),
      () => undefined,
    );
  }

  private async onChosen(
    verb: string,
    change: (steps: readonly Step[], index: number) => readonly Step[],
    chosen = (index: number): number | undefined => index,
  ): Promise<void> {
    await this.workspace.afterJobs();
    const { index, selected } = this;
    if (index === undefined || !selected) return tell('Choose a step in the list first.');
    if (await this.edit({ label: `${verb} ${this.titleOf(selected)}` }, (steps) => change(steps, index)))
      this.select(chosen(index));
  }

  /** Resolves with whether it was done. */
  private async edit(action: Action, change: (steps: readonly Step[]) => readonly Step[]): Promise<boolean> {
    const { workspace } = this;
    const { map } = workspace;
    let done = false;
    await workspace.job('Following the steps', async (job) => {
      if (map !== workspace.map) return;
      await withCoarsePreview(workspace, job, ({ evaluator }, options) => evaluator.edit(change, action, options));
      done = true;
    });
    return done;
  }
}
