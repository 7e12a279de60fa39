import type { MapParameters } from '../../domain/map-parameters.ts';
import type { MapScale, ParameterTable, Values } from '../../domain/parameters.ts';
import type { DrainageParameters } from '../../drainage/parameters.ts';

const STEP_YEARS = 20_000;
const CONCAVITY = 0.45;

/** With the defaults, valleys of any map reach its divides in about forty steps, and its relief stays much the same. */
export const AGES_PARAMETERS = {
  yearsPerStep: {
    label: 'Step',
    unit: 'years',
    min: 1,
    max: 100_000_000,
    wide: true,
    default: STEP_YEARS,
    help: 'The time that one step covers. Any length is stable.',
  },
  upliftMmPerYear: {
    label: 'Uplift',
    unit: 'mm/yr',
    min: 0,
    max: 100,
    wide: true,
    default: ({ reliefM }) => (1000 * reliefM) / 45 / STEP_YEARS,
    help: 'How fast the highest ground rises.',
  },
  upliftFocus: {
    label: 'Uplift focus',
    unit: '%',
    min: 0,
    max: 100,
    default: 100,
    help: 'At 100, ground rises in proportion to the height that it was opened or sculpted at. At 0, all land rises alike.',
  },
  upliftVariety: {
    label: 'Uplift variety',
    unit: '%',
    min: 0,
    max: 100,
    default: 60,
    help: 'How unevenly the ground rises. It breaks a smooth hill into peaks and spurs.',
  },
  incisionMmPerYear: {
    label: 'River cutting',
    unit: 'mm/yr',
    min: 0,
    max: 1000,
    wide: true,
    default: ({ extentM }) => 6 * (extentM / 10_000) ** (1 - 2 * CONCAVITY),
    help: 'How fast a river with a metre of yearly rain on 1 km² cuts average rock, at a slope of 1.',
  },
  concavity: {
    label: 'Concavity',
    unit: '',
    min: 0.1,
    max: 1,
    default: CONCAVITY,
    help: 'Cutting grows as discharge to this power. More gives flatter valleys and steeper peaks.',
  },
  channelHeadM2: {
    label: 'Channel heads',
    unit: 'm²',
    min: 0,
    max: 1e9,
    wide: true,
    default: ({ extentM }) => Math.min(15_000, extentM ** 2 / 5000),
    help: 'On a slope of a half, a channel begins below this much land. More gives longer, smoother hillsides.',
  },
  alluviumPercent: {
    label: 'Deposition',
    unit: '%',
    min: 0,
    max: 500,
    wide: true,
    default: 100,
    help: 'How steeply rivers bank up their load in fans and flood plains. At 0, they carry it all off the map.',
  },
  deltaPercent: {
    label: 'Deltas and shelves',
    unit: '%',
    min: 0,
    max: 100,
    default: 15,
    help: 'The share of what reaches the sea that stays by the coast. The rest goes to deep water, off the map.',
  },
  creepM2PerYear: {
    label: 'Creep',
    unit: 'm²/yr',
    min: 0,
    max: 1_000_000,
    wide: true,
    default: ({ cellSizeM }) => (0.03 * cellSizeM ** 2) / STEP_YEARS,
    help: 'How fast hillslopes round off.',
  },
  rockVariety: {
    label: 'Rock variety',
    unit: '×',
    min: 1,
    max: 20,
    wide: true,
    default: 1.6,
    help: 'Hard regions are up to about this many times harder than average, and soft ones softer.',
  },
  strataContrast: {
    label: 'Strata',
    unit: '×',
    min: 1,
    max: 20,
    wide: true,
    default: 1.5,
    help: 'Hard beds are up to this many times harder than average, and soft ones softer.',
  },
  strataThicknessM: {
    label: 'Bed thickness',
    unit: 'm',
    min: 0.01,
    max: 10_000,
    wide: true,
    default: ({ reliefM, extentM }) => Math.max(reliefM, 1e-4 * extentM) / 8,
    help: 'The usual thickness of a bed.',
  },
  strataDipDeg: { label: 'Dip', unit: '°', min: 0, max: 80, default: 6, help: 'How steeply the beds are tilted.' },
  strataDipDirectionDeg: {
    label: 'Dip direction',
    unit: '°',
    min: 0,
    max: 360,
    default: 120,
    help: 'The way that the beds slope down, clockwise from north.',
  },
  strataFoldPercent: {
    label: 'Folding',
    unit: '%',
    min: 0,
    max: 100,
    default: 25,
    help: 'How far the beds are folded, and offset along faults.',
  },
} as const satisfies ParameterTable;

export type AgesParameters = MapParameters & DrainageParameters & Values<typeof AGES_PARAMETERS>;

/** The slope at which the river of 1 km² drops its load, at 100% deposition. Gentler country has gentler plains. */
export function alluvialSlope(scale: MapScale): number {
  return ((0.2 * scale.reliefM) / scale.extentM) * (scale.extentM / 10_000) ** (2 * ALLUVIAL_CONCAVITY);
}

/** That slope falls as discharge to this power. */
export const ALLUVIAL_CONCAVITY = 0.15;
