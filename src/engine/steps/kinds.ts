/** The keys of each type of step. One table feeds the checks, the defaults, the panel and the docs. */

import { CLIMATE_PARAMETERS } from '../../climate/parameters.ts';
import { MAP_PARAMETERS } from '../../domain/map-parameters.ts';
import type { NumberParameter, ParameterTable } from '../../domain/parameters.ts';
import { DRAINAGE_PARAMETERS } from '../../drainage/parameters.ts';
import { SHAPES, type ShapeName } from '../../landforms/brushes/shapes.ts';
import { STAMP_MODE } from '../../landforms/brushes/stamp.ts';
import { PAINT_TOOLS } from '../../landforms/brushes/stroke.ts';
import { RIVER_PARAMETERS } from '../../landforms/rivers/parameters.ts';
import { heightParameter, lengthParameter, SHAPE_TABLES } from '../../landforms/shapes/parameters.ts';
import { STORM_PARAMETERS } from '../../processes/storm/parameters.ts';
import { ALL_PROCESSES, processNamed } from '../processes.ts';
import type { Step } from './step.ts';

export interface StepKind {
  readonly label: string;
  readonly table: ParameterTable;
  /** Its keys that are no single value. */
  readonly lists: readonly string[];
  /** Whether it needs the whole map, and not only the ground under it. */
  readonly global?: boolean;
}

const seed: NumberParameter = {
  label: 'Seed',
  unit: '',
  min: -(2 ** 31),
  max: 2 ** 32,
  integer: true,
  default: 1,
  help: 'Another gives another course.',
};

const SPAN = {
  lowM: heightParameter('From', 'The lowest ground that it reshapes. By default, the lowest land.'),
  highM: heightParameter('To', 'The highest. By default, the peak.'),
  seaLevelM: heightParameter('Sea level', 'Ground at or below it stays.'),
} as const;

export const TERRACE_PARAMETERS = {
  count: {
    label: 'Steps',
    unit: '',
    min: 2,
    max: 64,
    wide: true,
    integer: true,
    default: 8,
    help: 'From the lowest land to the highest.',
  },
  sharpnessPercent: {
    label: 'Sharpness',
    unit: '%',
    min: 0,
    max: 100,
    integer: true,
    default: 70,
    help: 'How level the treads are, and how steep the risers.',
  },
} as const satisfies ParameterTable;

export const STAMP_PARAMETERS = {
  shape: {
    label: 'Shape',
    choices: Object.keys(SHAPES) as ShapeName[],
    default: 'mountain',
    help: 'What it presses in, if it has no picture.',
  },
  radiusM: {
    ...lengthParameter('Radius', 'Half of its picture’s shorter side.', ({ extentM }) => extentM / 12),
    max: 1e10,
  },
  heightM: heightParameter('Height', 'Of its highest part. Less than 0 digs.', ({ extentM }) =>
    Math.min(extentM / 20, 3000),
  ),
  turnDeg: { label: 'Turn', unit: '°', min: -360, max: 360, default: 0, help: 'Clockwise.' },
  mode: STAMP_MODE,
  levelM: heightParameter('Foot', 'What it stands on, unless it adds. By default, the ground at its middle.'),
} as const satisfies ParameterTable;

const duration = (label: string, unit: string, max: number): NumberParameter => ({
  label,
  unit,
  min: 0,
  max,
  wide: true,
  default: 0,
  help: 'How long it runs.',
});

export const DURATIONS = {
  years: duration('Time', 'years', 1e14),
  hours: duration('Time', 'h', 1e6),
  seconds: duration('Time', 's', 1e9),
  steps: { ...duration('Steps', '', 1e6), integer: true },
} as const;

const { bayRivers, meandersPercent, deltas, shores } = RIVER_PARAMETERS;

export const STEP_KINDS: Readonly<Record<Step['type'], StepKind>> = {
  ridge: { label: 'Ridge', table: SHAPE_TABLES.ridge, lists: ['path'] },
  valley: { label: 'Valley', table: SHAPE_TABLES.valley, lists: ['path'] },
  lake: { label: 'Lake', table: SHAPE_TABLES.lake, lists: ['outline'] },
  plateau: { label: 'Plateau', table: SHAPE_TABLES.plateau, lists: ['outline'] },
  road: { label: 'Road', table: SHAPE_TABLES.road, lists: ['path'] },
  river: { label: 'River', table: { seed }, lists: ['path', 'replaces', 'settings'], global: true },
  shaping: {
    label: 'Rivers and coast',
    table: {
      bayRivers: { ...bayRivers, default: 0 },
      meandersPercent: { ...meandersPercent, default: 0 },
      deltas: { ...deltas, default: false },
      shores: { ...shores, default: false },
      seed,
    },
    lists: ['settings'],
    global: true,
  },
  strokes: { label: 'Strokes', table: {}, lists: ['strokes'] },
  stamp: { label: 'Stamp', table: STAMP_PARAMETERS, lists: ['at', 'picture'] },
  curve: { label: 'Height curve', table: SPAN, lists: ['percents'], global: true },
  terrace: { label: 'Terrace', table: { ...TERRACE_PARAMETERS, ...SPAN }, lists: [], global: true },
  paint: {
    label: 'Fill a field',
    table: { field: { label: 'Field', choices: PAINT_TOOLS, default: 'mask', help: 'What its picture replaces.' } },
    lists: ['picture'],
  },
  erode: {
    label: 'Erode',
    table: {
      model: { label: 'Model', choices: ALL_PROCESSES.map(({ name }) => name), default: 'ages', help: 'What runs.' },
      ...DURATIONS,
    },
    lists: ['settings', 'changes', 'window'],
    global: true,
  },
  'fill-rivers': { label: 'Fill rivers', table: {}, lists: ['settings'], global: true },
};

/** Keys that take no default. Each follows the ground, or has others that may stand for it. */
export const OPEN_KEYS: readonly string[] = ['levelM', ...Object.keys(SPAN), ...Object.keys(DURATIONS)];

/** The map's parameters that a step reads. It keeps its own copy, so that a slider does not change the past. */
export function settingsTableOf(step: Step): ParameterTable {
  if (step.type === 'fill-rivers') return { ...MAP_PARAMETERS, ...STORM_PARAMETERS };
  if (step.type !== 'erode')
    return { ...MAP_PARAMETERS, ...CLIMATE_PARAMETERS, ...DRAINAGE_PARAMETERS, ...RIVER_PARAMETERS };
  const { parameters, otherParameters } = processNamed(step.model ?? 'ages');
  return { ...parameters, ...otherParameters, ...MAP_PARAMETERS };
}

function capital(word: string): string {
  return `${word[0].toUpperCase()}${word.slice(1)}`;
}

export function titleOf(step: Step): string {
  if (step.name) return step.name;
  if (step.type === 'erode') return processNamed(step.model ?? 'ages').label;
  if (step.type === 'strokes') return step.strokes[0].material ?? capital(step.strokes[0].tool);
  if (step.type === 'paint') return `Fill the ${step.field}`;
  if (step.type === 'river' && step.replaces) return step.path ? 'Move a river' : 'Remove a river';
  return STEP_KINDS[step.type].label;
}
