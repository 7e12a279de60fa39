/** Does one step of a list, with the same tools that a person uses directly. */
import type { JobOptions } from '../../compute/scheduler.ts';
import { cellOf } from '../../core/coordinates.ts';
import { InputError } from '../../core/errors.ts';
import { type CellPoint, type Grid, meanCellSizeM, wholeRect } from '../../core/grid.ts';
import { heightStatistics } from '../../core/heightmap.ts';
import { clamp } from '../../core/math.ts';
import { resample } from '../../core/raster.ts';
import { curveThrough, terraces } from '../../landforms/brushes/remap.ts';
import { drawShape } from '../../landforms/brushes/shapes.ts';
import type { Stroke } from '../../landforms/brushes/stroke.ts';
import { distance } from '../../landforms/rivers/line.ts';
import type { MapContext } from '../context.ts';
import type { Editor } from '../editor.ts';
import { fillRivers } from '../fill-rivers.ts';
import { processNamed } from '../processes.ts';
import type { Products } from '../products.ts';
import type { RiverEdits } from '../river-edits.ts';
import { setParameters } from '../set-parameters.ts';
import type { Stepper } from '../stepper.ts';
import { checkPlaces } from './check.ts';
import { decodePicture } from './picture.ts';
import { rectOf } from './places.ts';
import { stepsIn, unitOf } from './runs.ts';
import { applyShape, isShape, sampleGround } from './shapes.ts';
import type { RemapStep, RiverStep, RunStep, Step, StepStroke } from './step.ts';

export interface StepTools {
  readonly map: MapContext;
  readonly editor: Editor;
  readonly stepper: Stepper;
  readonly rivers: RiverEdits;
  readonly products: Products;
}

const REPLAY = { label: 'Step' };
/** A river is found by its source, within this share of the map's side. */
const SOURCE_REACH = 0.03;

function partsOf(grid: Grid, { path, radiusM, ...brush }: StepStroke): Stroke[] {
  const radiusCells = radiusM / meanCellSizeM(grid);
  const parts = path.map((point, i) => ({
    ...brush,
    radiusCells,
    from: cellOf(grid, path[i - 1] ?? point),
    to: cellOf(grid, point),
    seconds: point[2],
  }));
  return brush.tool === 'spring'
    ? parts.slice(Math.min(1, parts.length - 1))
    : parts.filter(({ seconds }) => seconds > 0);
}

async function applyRun({ map, stepper }: StepTools, step: RunStep, { signal, onProgress }: JobOptions): Promise<void> {
  const { state } = map;
  const [process, unit] = [processNamed(step.model ?? 'ages'), unitOf(step) ?? 'steps'];
  const length = step[unit] ?? 0;
  const spans = [{ after: 0, settings: {} }, ...(step.changes ?? [])].filter(({ after }) => after < length);
  let [parameters, owed] = [state.parameters, 0];
  await stepper.confine(step.window && rectOf(state.grid, step.window));
  for (const [index, { after, settings }] of spans.entries()) {
    parameters = { ...parameters, ...settings };
    const span = (spans[index + 1]?.after ?? length) - after;
    const exact = stepsIn(span, unit, process, parameters, state.grid);
    const { stepParameter } = process;
    // Where a step can have any length, they are all shortened to fit. Otherwise the remainder is carried on.
    const count = stepParameter
      ? Math.ceil(exact - 1e-6)
      : Math.max(Math.round(owed + exact), Number(spans.length === 1));
    owed += exact - count;
    const usual = parameters[stepParameter as keyof typeof parameters] as number;
    const fitted = stepParameter && count - exact > 1e-6 ? { [stepParameter]: (usual * exact) / count } : {};
    await setParameters(map, { ...parameters, ...fitted });
    await stepper.run(
      process,
      count,
      { signal, onProgress: (done) => onProgress?.((after + done * span) / length) },
      true,
    );
  }
}

async function applyRiver(
  { map, rivers }: StepTools,
  { path, replaces, seed = 1 }: RiverStep,
  job: JobOptions,
): Promise<void> {
  const { grid, waterways } = map.state;
  const onMap = ([x, y]: CellPoint): CellPoint => [clamp(x, -0.5, grid.width - 0.5), clamp(y, -0.5, grid.height - 0.5)];
  const points = path?.map((point) => onMap(cellOf(grid, point)));
  if (!replaces) return void (await rivers.add(points ?? [], { ...job, seed }));
  const gaps = waterways.courses.map(({ handles }) => distance(handles[0], cellOf(grid, replaces)));
  const gap = Math.min(...gaps, SOURCE_REACH * Math.max(grid.width, grid.height));
  if (!gaps.includes(gap)) throw new InputError('replaces names a place where no river begins.');
  await rivers.move(waterways.courses[gaps.indexOf(gap)], points, { ...job, seed });
}

async function applyRemap({ map, editor }: StepTools, step: RemapStep): Promise<void> {
  const { grid, parameters } = map.state;
  const { min, max } = heightStatistics((await sampleGround(map, wholeRect(grid), 512)).heights);
  const seaLevelM = step.seaLevelM ?? (step.lowM === undefined && parameters.sea ? parameters.seaLevelM : undefined);
  const {
    lowM = Math.max(min || 0, seaLevelM ?? -Infinity),
    highM = max || 0,
    percents = [],
    count = 2,
    sharpnessPercent = 0,
  } = step;
  const curve =
    step.type === 'curve' ? curveThrough(percents.map((own) => own / 100)) : terraces(count, sharpnessPercent / 100);
  await editor.remap({ lowM, highM: Math.max(highM, lowM), seaLevelM, curve }, REPLAY);
}

/** The map's parameters must be the step's own, and the history must be replaying. */
export async function applyStep(tools: StepTools, step: Step, job: JobOptions): Promise<void> {
  const { map, editor, rivers, products } = tools;
  const { grid, painting } = map.state;
  checkPlaces(step, grid);
  if (isShape(step)) return applyShape(map, step);
  switch (step.type) {
    case 'erode':
      return applyRun(tools, step, job);
    case 'strokes':
      for (const stroke of step.strokes) {
        job.signal?.throwIfAborted();
        await editor.strokeAlong(partsOf(grid, stroke));
      }
      return;
    case 'stamp': {
      const { shape = 'mountain', picture, radiusM = 0, heightM = 0, turnDeg, mode, levelM } = step;
      const [at, radiusCells] = [cellOf(grid, step.at), radiusM / meanCellSizeM(grid)];
      const own = picture ? decodePicture(picture) : drawShape(shape);
      return editor.press({ picture: own, at, radiusCells, heightM, turnDeg, mode, levelM }, REPLAY);
    }
    case 'curve':
    case 'terrace':
      return applyRemap(tools, step);
    case 'paint': {
      const picture = decodePicture(step.picture);
      return editor.paintLayer(
        step.field ?? 'mask',
        resample({ ...picture, wrap: false }, picture.values, painting.size),
        REPLAY,
      );
    }
    case 'river':
      return applyRiver(tools, step, job);
    case 'shaping': {
      const { bayRivers, meandersPercent, deltas, shores, seed = 1 } = step;
      return void (await rivers.shape({ bayRivers, meandersPercent, deltas, shores }, { ...job, seed }));
    }
    case 'fill-rivers':
      products.release();
      return fillRivers(map, products.scheduler, job);
  }
}
