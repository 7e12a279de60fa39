/** The controls of the chosen step, from the table of its keys. */
import type GUI from 'lil-gui';
import { BRUSH_PARAMETERS } from '../../api/editing.ts';
import type { Step, TerrainParameters } from '../../api/index.ts';
import type { NumberParameter, Parameter } from '../../api/parameters.ts';
import {
  DURATIONS,
  heightParameter,
  isShape,
  pointsOf,
  type RunStep,
  STAMP_PARAMETERS,
  STEP_KINDS,
  settingsTableOf,
  withPoints,
} from '../../api/steps.ts';
import type { App } from '../app.ts';
import type { OpenMap } from '../open-map.ts';
import { addButtons, addFinishedText, addParameter, type Binding, type Slider } from './controls.ts';

type Value = ReturnType<Binding['get']>;
type Keyed = Record<string, Value | undefined>;

const HEIGHT_LABELS: Readonly<Record<string, string>> = {
  ridge: 'Crest there',
  valley: 'Floor there',
  road: 'Height there',
};

/** A key's limits suit any map, and a slider must suit this one. */
function sliderOf(
  key: string,
  parameter: Parameter,
  value: Value | undefined,
  { terrain, heights }: OpenMap,
): Slider | undefined {
  if (!('min' in parameter)) return undefined;
  const { extentM, reliefM } = terrain.scale;
  const spanM = Math.max(reliefM, 100);
  if (key in DURATIONS) return { min: 0, max: Math.min(20 * Math.max(value as number, 10), parameter.max), wide: true };
  if (key === 'depthM' || key === 'heightM')
    return { min: Math.max(-2 * spanM, parameter.min), max: Math.min(2 * spanM, parameter.max), wide: true };
  if (parameter.unit !== 'm') return undefined;
  if (parameter.min > 0) return { min: parameter.min, max: extentM, wide: true };
  return {
    min: Math.max((heights.min || 0) - spanM, parameter.min),
    max: Math.min((heights.max || 0) + spanM, parameter.max),
    wide: false,
  };
}

/** `first` is the step as it is now. The controls follow it for as long as it keeps its type and its count of points. */
export function addStepControls({ steps: editor, map }: App, folder: GUI, first: Step): void {
  if (!map) return;
  const now = <Own = Step>(): Own => (editor.selected?.type === first.type ? editor.selected : first) as Own;
  const add = (
    parent: GUI,
    key: string,
    parameter: Parameter,
    get: () => Value,
    change: (step: never, value: never) => Step,
  ): void => {
    const set = (value: Value): void =>
      void editor.change(parameter.label, (step) => change(step as never, value as never));
    addParameter(parent, `step ${key}`, parameter, { get, set }, sliderOf(key, parameter, get(), map));
  };
  const ground = (): number => Math.round(editor.groundAt(pointsOf(now())[editor.point] ?? [0, 0]));
  addFinishedText(folder, 'step name', 'Name', 'What the list calls it.', {
    get: () => editor.titleOf(now()),
    set: (name) => void editor.change('The name', (step) => ({ ...step, name: name.trim() || undefined })),
  });

  for (const [key, parameter] of Object.entries(STEP_KINDS[first.type].table)) {
    const follows = key === 'levelM' && (first.type !== 'stamp' || first.mode !== 'add');
    const fixed = key === 'model' || (key === 'shape' && 'picture' in first);
    if (fixed || ((first as unknown as Keyed)[key] === undefined && !follows)) continue;
    add(
      folder,
      key,
      parameter,
      () => now<Keyed>()[key] ?? ground(),
      (step: Step, value) => ({ ...step, [key]: value }),
    );
  }
  if (first.type === 'strokes') {
    for (const [key, parameter] of [
      ['strength', BRUSH_PARAMETERS.strength],
      ['radiusM', STAMP_PARAMETERS.radiusM],
    ] as const) {
      const get = (): number => Number(now<typeof first>().strokes[0][key].toPrecision(4));
      add(folder, key, parameter, get, (step: typeof first, value: number) => ({
        ...step,
        // The others keep their proportion to the first.
        strokes: step.strokes.map((own) => ({
          ...own,
          [key]: Math.min(Math.max((own[key] * value) / step.strokes[0][key], parameter.min), parameter.max),
        })),
      }));
    }
  }
  for (const index of first.type === 'curve' && first.percents && first.percents.length < 10
    ? first.percents.keys()
    : []) {
    const parameter = {
      label: `Point ${index + 1}`,
      unit: '%',
      min: 0,
      max: 150,
      default: 0,
      help: 'Where the land goes that lay this far up.',
    };
    type Curve = Step & { percents: number[] };
    add(
      folder,
      `percent ${index}`,
      parameter,
      () => now<Curve>().percents[index] ?? 0,
      (step: Curve, value: number) => ({ ...step, percents: step.percents.with(index, value) }),
    );
  }

  const count = pointsOf(first).length;
  if (count > 1) {
    const point: NumberParameter = {
      label: 'Point',
      unit: '',
      min: 1,
      max: count,
      integer: true,
      default: 1,
      help: 'The yellow handle. Clicking one chooses it too.',
    };
    editor.point = Math.min(editor.point, count - 1);
    addParameter(folder, 'step point', point, {
      get: () => editor.point + 1,
      set: (value) => editor.select(editor.index, (value as number) - 1),
    });
    if (first.type in HEIGHT_LABELS) {
      const height = heightParameter(HEIGHT_LABELS[first.type], 'The height at the chosen point.');
      add(
        folder,
        'pointM',
        height,
        () => pointsOf(now())[editor.point]?.[2] ?? ground(),
        (step: Step, value: number) =>
          withPoints(
            step,
            pointsOf(step).map((own, index) => (index === editor.point ? [own[0], own[1], value] : own)),
          ),
      );
    }
    const without = (step: Step): Step => withPoints(step, pointsOf(step).toSpliced(editor.point, 1));
    const loosened = (step: Step): Step =>
      ({
        ...withPoints(
          step,
          pointsOf(step).map(([x, y]) => [x, y]),
        ),
        ...('outline' in step && { levelM: undefined }),
      }) as Step;
    addButtons(folder, [
      {
        label: 'Remove point',
        help: 'Takes the chosen point away. Drag a small dot to add one.',
        press: () => editor.change('A point', without, false),
      },
      ...(isShape(first)
        ? [
            {
              label: 'Fit to ground',
              help: 'Drops its heights, so that it takes them from the ground wherever it lies.',
              press: () => editor.change('The heights', loosened, false),
            },
          ]
        : []),
    ]);
  }
  if (first.type !== 'erode') return;
  const settings = folder.addFolder('Its settings at the start');
  for (const [key, parameter] of Object.entries(settingsTableOf(first))) {
    const get = (): Value =>
      (now<RunStep>().settings as Keyed)?.[key] ?? map.terrain.parameters[key as keyof TerrainParameters];
    addParameter(settings, `step ${key}`, parameter, {
      get,
      set: (value) =>
        void editor.change(
          parameter.label,
          (step) => ({ ...step, settings: { ...(step as RunStep).settings, [key]: value } }) as Step,
        ),
    });
  }
}
