/** What a person can do to the map's rivers and coast. Each action is one job, and a refusal changes nothing. */

import { type Course, isSameCourse, type RiverJob, type ShapingResult } from '../../api/editing.ts';
import type { Terrain } from '../../api/index.ts';
import { type Pixel, pixelOf } from '../../api/view.ts';
import { InputError } from '../../core/errors.ts';
import type { CellPoint } from '../../core/grid.ts';
import { seedFrom } from '../../core/hash.ts';
import { Observable } from '../observable.ts';
import { tell } from '../page.ts';
import type { Workspace } from '../workspace.ts';

export type ShapingStep = 'bayRivers' | 'meanders' | 'deltas' | 'shores';

function counted(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}

const SHAPING_STEPS: Readonly<
  Record<ShapingStep, { readonly label: string; outcome(shaping: ShapingResult): string; readonly idle?: string }>
> = {
  bayRivers: {
    label: 'Growing rivers from the bays',
    outcome({ built, refused }) {
      if (built.bayRivers + refused.length === 0) return 'This coast has no bays. Draw a river with the River tool.';
      const failed =
        refused.length > 0 ? ` ${counted(refused.length, 'bay takes', 'bays take')} none: ${refused[0].reason}.` : '';
      return `Grew ${counted(built.bayRivers, 'river')}.${failed}`;
    },
  },
  meanders: {
    label: 'Cutting meanders',
    idle: 'No river here is wide and gentle enough to cut bends. Nothing was changed.',
    outcome: () => 'The larger rivers on gentle ground now have their bends cut into it.',
  },
  deltas: {
    label: 'Building deltas',
    idle: 'No river here has a mouth to shape. Nothing was changed.',
    outcome: ({ built }) =>
      `Made ${counted(built.deltas, 'delta')} and ${counted(built.estuaries, 'estuary', 'estuaries')}.`,
  },
  shores: {
    label: 'Shaping the shores',
    idle: 'There is no coast to shape. Nothing was changed.',
    outcome: () => 'Exposed coasts now have cliffs, and sheltered ones beaches.',
  },
};

/** Where a river's handles are on screen. */
export function handlesOf(workspace: Workspace, { handles }: Course): Pixel[] {
  const { viewState } = workspace;
  return viewState ? handles.map(([x, y, heightM]) => pixelOf(viewState, [x, y], heightM)) : [];
}

export class RiverEditor extends Observable {
  /** The river whose handles were last touched. */
  selected?: Course;
  /** On screen, the line that is being drawn or the handles of the river that is being moved. */
  draft?: readonly Pixel[];
  /** Each use takes another seed, so that trying again gives another river. */
  private uses = 0;

  constructor(private readonly workspace: Workspace) {
    super();
  }

  get courses(): readonly Course[] {
    return this.workspace.map?.terrain.waterways.courses ?? [];
  }

  shape(step: ShapingStep): Promise<void> {
    const { label, outcome, idle } = SHAPING_STEPS[step];
    return this.work(label, async ({ rivers, parameters: { sea, bayRivers, meandersPercent } }, job) => {
      if (step !== 'meanders' && !sea) {
        throw new InputError('This map has no sea. Turn on Sea and set its level, under “Ground and sea”.');
      }
      if (step === 'meanders' && meandersPercent === 0)
        throw new InputError('Meanders is at 0%, so there are no bends to cut.');
      const wanted = {
        bayRivers: { bayRivers: Math.max(bayRivers, 1) },
        meanders: { meandersPercent },
        deltas: { deltas: true },
        shores: { shores: true },
      }[step];
      const shaping = await rivers.shape(wanted, job);
      tell(!shaping.changed && idle ? idle : outcome(shaping));
    });
  }

  /** Through the points, or from the bay at a single one. */
  add(points: readonly CellPoint[]): Promise<void> {
    return this.work('Carving the river', async ({ rivers }, job) => {
      this.selected = (await rivers.add(points, job)).waterways.courses.at(-1);
    });
  }

  /** With no points it is removed. */
  move(course: Course, points?: readonly CellPoint[]): Promise<void> {
    return this.work(points ? 'Moving the river' : 'Removing the river', async ({ rivers }, job) => {
      const before = this.courses;
      const { courses } = (await rivers.move(course, points, job)).waterways;
      const lost = before.length - courses.length - Number(!points);
      if (lost > 0) tell(`${counted(lost, 'river')} that joined it had no way left to go, and went too.`);
      this.selected = points && courses.find((own) => !before.includes(own));
    });
  }

  async removeSelected(): Promise<void> {
    if (this.selected && this.courses.some((course) => isSameCourse(this.selected, course)))
      await this.move(this.selected);
    else tell('Choose the River tool, and click a handle of the river to remove.');
  }

  private async work(label: string, change: (terrain: Terrain, job: RiverJob) => Promise<void>): Promise<void> {
    const { workspace } = this;
    await workspace.job(label, async (job) => {
      if (!workspace.map) return;
      const { terrain, recipe } = workspace.map;
      // A parameter that has just been set takes effect when the step ends.
      await terrain.inspect(async () => {});
      await change(terrain, { ...job, seed: seedFrom(`${recipe?.seed} ${this.uses++}`) });
      workspace.settings.rivers = true;
    });
    this.draft = undefined;
  }
}
