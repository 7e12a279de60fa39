/** Checks steps that come from outside, and fills in their defaults. A fault names the step's place in the list, and its key. */
import * as v from 'valibot';
import { cellOf } from '../../core/coordinates.ts';
import { InputError } from '../../core/errors.ts';
import { type Grid, MAX_SIDE, wholeRect } from '../../core/grid.ts';
import { MAX_HEIGHT_M } from '../../core/heightmap.ts';
import { RATED_SIDE } from '../../domain/map-parameters.ts';
import { checkValue, defaults, type MapScale, pick, withChanges } from '../../domain/parameters.ts';
import { BRUSH_PARAMETERS } from '../../landforms/brushes/stroke.ts';
import { TERRAIN_PARAMETERS, type TerrainParameters } from '../parameters.ts';
import { processNamed } from '../processes.ts';
import { OPEN_KEYS, STEP_KINDS, settingsTableOf } from './kinds.ts';
import { cornersOf } from './places.ts';
import { MAX_RUN_STEPS, RUN_UNITS, stepLengthOf, stepsIn, unitOf } from './runs.ts';
import { MAX_POINTS, MAX_SHAPE_POINTS, MAX_STEPS, pointCountOf, pointsOf, type RunStep, type Step } from './step.ts';

const HOUR_SECONDS = 3600;

const finite = v.pipe(v.number('must be a number'), v.finite('must be a number'));
const within = (min: number, max: number) =>
  v.pipe(finite, v.minValue(min, `must be at least ${min}`), v.maxValue(max, `must be at most ${max}`));
const heightM = within(-MAX_HEIGHT_M, MAX_HEIGHT_M);
const PLACE = v.strictTuple([finite, finite], 'must be [x, y]');
const POINT = v.strictTuple([finite, finite, v.optional(heightM)], 'must be [x, y] or [x, y, height]');
const list = <Item extends v.GenericSchema>(item: Item, least: number, most: number, what = 'points') => {
  const message = `must be a list of ${least === most ? least : `${least} to ${most.toLocaleString('en')}`} ${what}`;
  return v.pipe(
    v.custom<unknown[]>((own) => Array.isArray(own) && own.length >= least && own.length <= most, message),
    v.array(item),
  );
};
const SETTINGS = v.pipe(
  v.custom<object>((own) => typeof own === 'object' && own !== null && !Array.isArray(own), 'must be an object'),
  v.rawCheck(({ dataset, addIssue }) => {
    try {
      if (dataset.typed) withChanges(TERRAIN_PARAMETERS, {} as TerrainParameters, dataset.value);
    } catch (error) {
      addIssue({ message: `is wrong. ${(error as Error).message.replace(/\.$/, '')}` });
    }
  }),
);
const side = v.pipe(within(1, MAX_SIDE), v.integer('must be whole'));
const PICTURE = v.pipe(
  v.strictObject(
    {
      width: side,
      height: side,
      range: v.strictTuple([finite, finite], 'must be [lowest, highest]'),
      values: v.string('must be text'),
    },
    'must be { width, height, range, values }',
  ),
  v.check(
    ({ width, height, values }) =>
      values.length === 4 * Math.ceil((2 * width * height) / 3) && !/[^\w+/=]|_|=[^=]/.test(values),
    'must have two bytes a pixel, in base64',
  ),
);
const { tool, strength } = BRUSH_PARAMETERS;
const STROKE = v.strictObject(
  {
    tool: v.picklist(tool.choices, `must be one of ${tool.choices.join(', ')}`),
    radiusM: within(0.001, 1e10),
    strength: within(strength.min, strength.max),
    invert: v.optional(v.boolean('must be true or false')),
    levelM: v.optional(heightM),
    material: v.optional(v.string('must be text')),
    path: list(v.strictTuple([finite, finite, within(0, 60)], 'must be [x, y, seconds]'), 1, MAX_POINTS),
  },
  'is missing or unknown. A stroke has tool, radiusM, strength and path, and may have invert, levelM and material',
);

/** By type and key, or else by key. */
const LISTS: Readonly<Record<string, v.GenericSchema>> = {
  name: v.optional(v.pipe(v.string('must be text'), v.maxLength(200, 'must be at most 200 characters'))),
  hidden: v.optional(v.boolean('must be true or false')),
  path: list(POINT, 2, MAX_SHAPE_POINTS),
  'river path': v.optional(list(POINT, 1, 10 * MAX_SHAPE_POINTS)),
  outline: list(POINT, 3, MAX_SHAPE_POINTS),
  at: PLACE,
  replaces: v.optional(PLACE),
  strokes: list(STROKE, 1, MAX_POINTS, 'strokes'),
  picture: PICTURE,
  'stamp picture': v.optional(PICTURE),
  percents: list(within(-1000, 1000), 2, 4096, 'numbers'),
  settings: v.optional(SETTINGS),
  changes: v.optional(
    list(
      v.strictObject({ after: within(0, 1e14), settings: SETTINGS }, 'must be { after, settings }'),
      0,
      MAX_POINTS,
      'changes',
    ),
  ),
  window: v.optional(list(PLACE, 2, 2, 'corners')),
};

function checkRun(step: RunStep): void {
  const units = RUN_UNITS.filter((unit) => step[unit] !== undefined);
  if (units.length > 1) throw new InputError(`${units[1]} cannot stand beside ${units[0]}. Give its length once.`);
  const [unit] = units;
  if (unit && unit !== 'steps' && !processNamed(step.model ?? 'ages').elapsed)
    throw new InputError(`${unit} has no meaning for ${step.model}. Give steps.`);
  if (step.changes?.some(({ after }, i, all) => after < (all[i - 1]?.after ?? 0)))
    throw new InputError('changes must be in the order of their times.');
}

function checkStep(json: unknown): void {
  if (typeof json !== 'object' || json === null || Array.isArray(json))
    throw new InputError('it must be an object with a type, such as {"type": "erode", "years": 60000}.');
  const given = json as Record<string, unknown>;
  const types = Object.keys(STEP_KINDS);
  if (!types.includes(given.type as string))
    throw new InputError(`type cannot be ${JSON.stringify(given.type)}. Choose from: ${types.join(', ')}.`);
  const step = json as Step;
  const { table, lists } = STEP_KINDS[step.type];
  const keys = [...lists, ...Object.keys(table), 'name', 'hidden'];
  const stray = Object.keys(given).find((key) => key !== 'type' && !keys.includes(key));
  if (stray !== undefined)
    throw new InputError(`it has no key ${JSON.stringify(stray)}. Choose from: ${keys.join(', ')}.`);
  for (const key of keys) {
    if (key in table) {
      if (given[key] !== undefined) checkValue(key, table[key], given[key]);
      continue;
    }
    const [issue] =
      v.safeParse(LISTS[`${step.type} ${key}`] ?? LISTS[key], given[key], { abortEarly: true }).issues ?? [];
    const path = issue?.path?.map((part) => (typeof part.key === 'number' ? `[${part.key}]` : `.${part.key}`)).join('');
    if (issue) throw new InputError(`${key}${path ?? ''} ${issue.message}.`);
  }
  if (step.type === 'erode') checkRun(step);
  if (step.type === 'river' && !step.path && !step.replaces)
    throw new InputError('path is missing. A river needs at least one point.');
  if (step.type === 'stamp' && step.picture?.range.some((own) => Math.abs(own) > 1))
    throw new InputError('picture.range must lie within -1 and 1.');
  if ((step.type === 'curve' || step.type === 'terrace') && (step.lowM ?? -Infinity) > (step.highM ?? Infinity))
    throw new InputError('lowM must not be above highM.');
  const distinct = new Set(pointsOf(step).map(([x, y]) => `${x},${y}`)).size;
  const least = 'outline' in step ? 3 : 'path' in step && step.type !== 'river' ? 2 : 0;
  if (distinct < least) throw new InputError(`${lists[0]} must have ${least} points in different places.`);
}

/** Gives an `InputError` its step's place in the list, from 1. */
export function faultOf(error: unknown, step: unknown, index: number): unknown {
  if ((error as Error)?.constructor !== InputError) return error;
  const type = (step as Step | undefined)?.type;
  return new InputError(
    `Step ${index + 1}${type && Object.hasOwn(STEP_KINDS, type) ? ` (${type})` : ''}: ${(error as Error).message}`,
  );
}

/** Any `InputError` is given its step's place. */
export function eachStep<T>(steps: readonly Step[], work: (step: Step) => T): T[] {
  return Array.from(steps, (step, index) => {
    try {
      return work(step);
    } catch (error) {
      throw faultOf(error, step, index);
    }
  });
}

/** All that can be checked without the map. Those in `known` are taken as sound. */
export function checkSteps(json: unknown, known: ReadonlySet<Step> = new Set()): readonly Step[] {
  if (!Array.isArray(json)) throw new InputError('The steps must be a list.');
  if (json.length > MAX_STEPS) throw new InputError(`There are ${json.length} steps, and the limit is ${MAX_STEPS}.`);
  let points = 0;
  return eachStep(json, (step) => {
    if (!known.has(step)) checkStep(step);
    points += pointCountOf(step);
    if (points > MAX_POINTS && !known.has(step))
      throw new InputError(`it takes the list past its limit of ${MAX_POINTS} points.`);
    return step;
  });
}

/** A shape may run over the edge, but not lie wholly beyond it or reach far past it. */
export function checkPlaces(step: Step, grid: Grid): void {
  const places = step.type === 'strokes' ? step.strokes.flatMap(({ path }) => path) : pointsOf(step);
  const cells = places.map((place) =>
    cellOf(grid, place).map((own, axis) => (own + 0.5) / (axis ? grid.height : grid.width)),
  );
  const beyond = [0, 1].some((axis) => cells.every((cell) => cell[axis] < 0) || cells.every((cell) => cell[axis] > 1));
  const brush = step.type === 'strokes' || step.type === 'stamp';
  const reach = brush ? 1e6 : 1.5;
  if (
    cells.length === 0 ||
    !((beyond && !brush) || cells.some((cell) => cell.some((own) => Math.abs(own - 0.5) > reach)))
  )
    return;
  const [[west, south], [east, north]] = cornersOf(grid, wholeRect(grid));
  throw new InputError(
    `${STEP_KINDS[step.type].lists[0]} lies off the map, whose x runs from ${west} to ${east}, and y from ${south} to ${north}.`,
  );
}

export interface StepMap {
  readonly grid: Grid;
  readonly scale: MapScale;
  readonly parameters: TerrainParameters;
}

/** Those that differ from their defaults stay, and the rest take the defaults of another scale. */
export function rescaled(parameters: TerrainParameters, from: MapScale, to: MapScale): TerrainParameters {
  const usual = defaults(TERRAIN_PARAMETERS, from);
  const changed = Object.entries(parameters).filter(
    ([name, value]) => value !== usual[name as keyof TerrainParameters],
  );
  return { ...defaults(TERRAIN_PARAMETERS, to), ...Object.fromEntries(changed) };
}

function completed(given: Step, { grid, scale, parameters }: StepMap): Step {
  checkPlaces(given, grid);
  const { table, lists } = STEP_KINDS[given.type];
  const usual = Object.entries(defaults(table, scale)).filter(([key]) => !OPEN_KEYS.includes(key));
  const stated = Object.entries(structuredClone(given)).filter(
    ([key, value]) => value !== undefined && (key !== 'hidden' || value),
  );
  const step = { type: given.type, ...Object.fromEntries([...stated, ...usual, ...stated]) } as Step;
  if (!lists.includes('settings')) return step;
  const anySize = rescaled(parameters, scale, { ...scale, cellSizeM: scale.extentM / RATED_SIDE });
  const stating = Object.entries((step as RunStep).settings ?? {}).filter(([, value]) => value !== undefined);
  const settings = { ...pick(settingsTableOf(step), anySize), ...Object.fromEntries(stating) };
  if (step.type !== 'erode') return { ...step, settings } as Step;
  const [process, own] = [processNamed(step.model ?? 'ages'), { ...parameters, ...settings }];
  const one = stepLengthOf(process, own, grid);
  const unit = unitOf(step) ?? one.unit;
  const length = step[unit] ?? (one.unit === 'seconds' ? HOUR_SECONDS : process.defaultSteps * one.amount);
  if (stepsIn(length, unit, process, own, grid) > MAX_RUN_STEPS)
    throw new InputError(`${unit} cannot be ${length}: that is more than ${MAX_RUN_STEPS} steps of ${process.label}.`);
  return { ...step, [unit]: length, settings };
}

/** Copies with every default and setting stated. Those in `known` are so already. */
export function completeSteps(json: unknown, map: StepMap, known: ReadonlySet<Step> = new Set()): readonly Step[] {
  return eachStep(checkSteps(json, known), (step) => (known.has(step) ? step : completed(step, map)));
}
