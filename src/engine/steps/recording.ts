/** Adds what a person does directly, with a brush or by running a model, to the list of steps. */

import { placeOf } from '../../core/coordinates.ts';
import { type Grid, meanCellSizeM, type Rect } from '../../core/grid.ts';
import { pick } from '../../domain/parameters.ts';
import type { Stroke } from '../../landforms/brushes/stroke.ts';
import type { TerrainParameters } from '../parameters.ts';
import type { TerrainProcess } from '../processes.ts';
import { settingsTableOf } from './kinds.ts';
import { cornersOf } from './places.ts';
import { MAX_RUN_STEPS, stepLengthOf } from './runs.ts';
import type { RunStep, Step, StepSettings, StepStroke, StrokesStep } from './step.ts';

/** One step holds so many strokes of a tool, which keeps it quick to do again. */
const GROUP_STROKES = 50;

/** `going` is the step that the stroke's earlier parts went into, which a run may have followed since. */
export function withStroke(
  steps: readonly Step[],
  grid: Grid,
  stroke: Stroke,
  going?: StrokesStep,
): { steps: readonly Step[]; step: StrokesStep } {
  const { tool, radiusCells, strength, invert, levelM, material, from, to = from, seconds } = stroke;
  const [start, end] = [
    [...placeOf(grid, from), 0],
    [...placeOf(grid, to), Number(seconds.toPrecision(5))],
  ];
  const index = going ? steps.lastIndexOf(going) : -1;
  const earlier = going?.strokes.at(-1);
  if (going && earlier && index >= 0) {
    const [x, y] = earlier.path[earlier.path.length - 1];
    const path = [...earlier.path, ...(x === start[0] && y === start[1] ? [] : [start]), end];
    const step = { ...going, strokes: going.strokes.with(-1, { ...earlier, path }) };
    return { steps: steps.with(index, step), step };
  }
  const own: StepStroke = {
    tool,
    radiusM: radiusCells * meanCellSizeM(grid),
    strength,
    ...(invert && { invert }),
    ...(tool === 'flatten' && { levelM }),
    ...(tool === 'material' && { material }),
    path: [start, end],
  };
  const last = steps.at(-1);
  const joins =
    last?.type === 'strokes' &&
    !last.hidden &&
    last.strokes[0].tool === tool &&
    last.strokes[0].material === own.material &&
    last.strokes.length < GROUP_STROKES;
  const step: StrokesStep = joins ? { ...last, strokes: [...last.strokes, own] } : { type: 'strokes', strokes: [own] };
  return { steps: [...(joins ? steps.slice(0, -1) : steps), step], step };
}

/** With the settings that it reads, as they are now. */
export function withSettings<Own extends Step>(step: Own, parameters: TerrainParameters): Own {
  return { ...step, settings: pick(settingsTableOf(step), parameters) };
}

export interface RunMoment {
  readonly process: TerrainProcess;
  readonly parameters: TerrainParameters;
  readonly grid: Grid;
  readonly window?: Rect;
  readonly name?: string;
}

/** The parameters that each run ended with. */
const endings = new WeakMap<RunStep, TerrainParameters>();

function changesSince(run: RunStep, parameters: TerrainParameters): StepSettings | undefined {
  if (endings.get(run) === parameters) return undefined;
  const ended: Record<string, unknown> =
    endings.get(run) ?? Object.assign({}, run.settings, ...(run.changes ?? []).map(({ settings }) => settings));
  const changed = Object.entries(pick(settingsTableOf(run), parameters)).filter(
    ([name, value]) => value !== ended[name],
  );
  return changed.length > 0 ? Object.fromEntries(changed) : undefined;
}

/** One more step of a process, which lengthens the last run if that is of its kind. */
export function withRunStep(
  steps: readonly Step[],
  { process, parameters, grid, window: rect, name }: RunMoment,
): readonly Step[] {
  const { amount, unit } = stepLengthOf(process, parameters, grid);
  const [last, window] = [steps.at(-1), rect && cornersOf(grid, rect)];
  const alike =
    last?.type === 'erode' &&
    !last.hidden &&
    last.model === process.name &&
    last.name === name &&
    `${last.window}` === `${window}`;
  const after = alike ? last[unit] : undefined;
  const joins = alike && after !== undefined && after + amount <= amount * MAX_RUN_STEPS;
  const settings = joins && changesSince(last, parameters);
  const run: RunStep = joins
    ? { ...last, [unit]: after + amount, ...(settings && { changes: [...(last.changes ?? []), { after, settings }] }) }
    : withSettings<RunStep>(
        { type: 'erode', ...(name && { name }), model: process.name, [unit]: amount, ...(window && { window }) },
        parameters,
      );
  endings.set(run, parameters);
  return joins ? steps.with(-1, run) : [...steps, run];
}
