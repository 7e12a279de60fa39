import type { ParameterTable, Values } from '../../domain/parameters.ts';
import { MAX_AREA_M2, WIDTH_PER_ROOT_DISCHARGE } from '../../drainage/parameters.ts';

/** A river that cuts no deeper than this share of the relief keeps to the valleys. */
export const GENTLE_CUT_PERCENT = 12;

/** These change the ground, so they are part of a world's recipe. */
export const SHAPING_PARAMETERS = {
  bayRivers: {
    label: 'Bay rivers',
    unit: '',
    min: 0,
    max: 100,
    wide: true,
    integer: true,
    default: 6,
    help: 'How many rivers to grow from bays. Bays that have no river yet come first.',
  },
  bayRiverLengthPercent: {
    label: 'Length',
    unit: '%',
    min: 3,
    max: 60,
    default: 18,
    help: 'The length that a bay river tries for, as a share of the map’s side. It settles for less.',
  },
  maxCutPercent: {
    label: 'Deepest cut',
    unit: '%',
    min: 0.1,
    max: 100,
    wide: true,
    default: 80,
    help: 'A bay river or a drawn one is refused if it must cut deeper than this share of the map’s relief.',
  },
  meandersPercent: {
    label: 'Meanders',
    unit: '%',
    min: 0,
    max: 150,
    default: 100,
    help: 'How far rivers swing on gentle ground. At 0 they do not.',
  },
  riverWidthScale: {
    label: 'River width',
    unit: '×',
    min: 0.5,
    max: 10,
    wide: true,
    default: 3,
    help: 'Maps show rivers wider than life, which is 1. Meanders are about ten widths long.',
  },
  deltas: {
    label: 'Deltas',
    default: true,
    help: 'A large river builds a delta in shallow, sheltered water, and elsewhere ends in an estuary.',
  },
  shores: { label: 'Cliffs, beaches', default: true, help: 'Exposed coasts get cliffs, and sheltered ones beaches.' },
} as const satisfies ParameterTable;

/** Leaves the ground as it is. */
export const NO_SHAPING = { bayRivers: 0, meandersPercent: 0, deltas: false, shores: false } as const;

export const SITE_PARAMETERS = {
  sites: {
    label: 'Sites',
    unit: '',
    min: 0,
    max: 200,
    wide: true,
    integer: true,
    default: 12,
    help: 'How many places to settle are listed. The more there are, the closer they may lie.',
  },
  navigableAreaM2: {
    label: 'Boats from',
    unit: 'm²',
    min: 0,
    max: MAX_AREA_M2,
    wide: true,
    default: ({ extentM }) => extentM ** 2 / 160,
    help: 'A river is large enough for boats once it carries the yearly rain of this much land.',
  },
  navigableSlopePercent: {
    label: 'Boats up to',
    unit: '%',
    min: 0,
    max: 100,
    wide: true,
    default: ({ extentM, reliefM }) => Math.max((20 * reliefM) / extentM, 0.05),
    help: 'The steepest fall that boats can go up.',
  },
} as const satisfies ParameterTable;

export const RIVER_PARAMETERS = { ...SHAPING_PARAMETERS, ...SITE_PARAMETERS } as const;

export type ShapingParameters = Values<typeof SHAPING_PARAMETERS>;
export type RiverParameters = Values<typeof RIVER_PARAMETERS>;

export function riverWidthM(dischargeM3PerS: number, widthScale: number): number {
  return widthScale * WIDTH_PER_ROOT_DISCHARGE * Math.sqrt(dischargeM3PerS);
}
