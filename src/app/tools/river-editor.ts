/** What a person can do to the map's rivers and coast. Each action is one job, and a refusal changes nothing. */

import { InputError } from '../../core/errors.ts';
import type { CellPoint } from '../../core/grid.ts';
import { seedFrom } from '../../core/hash.ts';
import { addRiver, moveRiver } from '../../landforms/rivers/drawing.ts';
import type { Earthworks } from '../../landforms/rivers/earthworks.ts';
import { NO_SHAPING } from '../../landforms/rivers/parameters.ts';
import { type ShapingResult, shape } from '../../landforms/rivers/shape.ts';
import {
  type Course,
  isSameCourse,
  type ShapingSettings,
  styled,
  type Waterways,
} from '../../landforms/rivers/waterways.ts';
import type { Pixel } from '../../render/camera.ts';
import { pixelOf } from '../../render/view.ts';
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

  shape(stage: ShapingStep): Promise<void> {
    return this.work(SHAPING_STEPS[stage].label, async (works, shapingSettings, onProgress) => {
      const { parameters } = shapingSettings;
      if (stage !== 'meanders' && !parameters.sea) {
        throw new InputError('This map has no sea. Turn on Sea and set its level, under “Ground and sea”.');
      }
      const { bayRivers, meandersPercent } = parameters;
      if (stage === 'meanders' && meandersPercent === 0)
        throw new InputError('Meanders is at 0%, so there are no bends to cut.');
      const wanted = {
        bayRivers: { bayRivers: Math.max(bayRivers, 1) },
        meanders: { meandersPercent },
        deltas: { deltas: true },
        shores: { shores: true },
      }[stage];
      const shaping = await shape(works, {
        ...shapingSettings,
        parameters: { ...parameters, ...NO_SHAPING, ...wanted },
        onProgress,
      });
      const { outcome, idle } = SHAPING_STEPS[stage];
      tell(!works.changed && idle ? idle : outcome(shaping));
      return shaping.waterways;
    });
  }

  /** Through the points, or from the bay at a single one. */
  add(points: readonly CellPoint[]): Promise<void> {
    return this.work('Carving the river', async (works, shapingSettings) => {
      const waterways = await addRiver(works, shapingSettings, points);
      this.selected = waterways.courses.at(-1);
      return waterways;
    });
  }

  /** With no points it is removed. */
  move(course: Course, points?: readonly CellPoint[]): Promise<void> {
    return this.work(points ? 'Moving the river' : 'Removing the river', async (works, shapingSettings) => {
      const before = shapingSettings.waterways.courses;
      const waterways = await moveRiver(works, shapingSettings, course, points);
      const lost = before.length - waterways.courses.length - Number(!points);
      if (lost > 0) tell(`${counted(lost, 'river')} that joined it had no way left to go, and went too.`);
      this.selected = points && waterways.courses.find((own) => !before.includes(own));
      return waterways;
    });
  }

  async removeSelected(): Promise<void> {
    if (this.selected && this.courses.some((course) => isSameCourse(this.selected, course)))
      await this.move(this.selected);
    else tell('Choose the River tool, and click a handle of the river to remove.');
  }

  private async work(
    label: string,
    change: (
      works: Earthworks,
      shapingSettings: ShapingSettings,
      onProgress: (done: number) => void,
    ) => Promise<Waterways>,
  ): Promise<void> {
    const { workspace } = this;
    await workspace.job(label, async ({ signal, onProgress }) => {
      if (!workspace.map) return;
      const { terrain, recipe } = workspace.map;
      const seed = seedFrom(`${recipe?.seed} ${this.uses++}`);
      await terrain.rework(
        { label: 'Rivers' },
        (works) =>
          change(
            works,
            { parameters: terrain.parameters, seed, waterways: styled(terrain.waterways, terrain.parameters) },
            onProgress,
          ),
        signal,
      );
      workspace.settings.rivers = true;
    });
    this.draft = undefined;
  }
}
