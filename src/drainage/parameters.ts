import type { Boundary } from '../domain/map-parameters.ts';
import type { ParameterTable, Values } from '../domain/parameters.ts';

const SECONDS_PER_YEAR = 365.25 * 86_400;
/** More than the Earth's surface. */
export const MAX_AREA_M2 = 1e15;

export const DRAINAGE_PARAMETERS = {
  rainMmPerYear: {
    label: 'Yearly rain',
    unit: 'mm/yr',
    min: 0,
    max: 20_000,
    wide: true,
    default: 1000,
    help: 'Rain on all land. What runs off feeds rivers, lakes and Ages.',
  },
  landEvaporationMmPerYear: {
    label: 'Land loss',
    unit: 'mm/yr',
    min: 0,
    max: 5000,
    wide: true,
    default: 0,
    help: 'The most that soil and plants can take from the rain. Where less falls, next to nothing runs off.',
  },
  lakeEvaporationMmPerYear: {
    label: 'Lake loss',
    unit: 'mm/yr',
    min: 0,
    max: 100_000,
    wide: true,
    default: 800,
    help: 'Evaporation from lakes. One that loses more than it gets stands lower, and has no outlet.',
  },
  riverAreaM2: {
    label: 'River from',
    unit: 'm²',
    min: 0,
    max: MAX_AREA_M2,
    wide: true,
    default: ({ extentM }) => extentM ** 2 / 1000,
    help: 'A stream is a river once it carries the yearly rain of this much land.',
  },
  lakeAreaM2: {
    label: 'Lake from',
    unit: 'm²',
    min: 0,
    max: MAX_AREA_M2,
    wide: true,
    default: ({ extentM }) => extentM ** 2 / 50_000,
    help: 'A smaller pool is not listed as a lake, and rivers run on through it.',
  },
  lakeNoiseRatio: {
    label: 'Lake above noise',
    unit: '×',
    min: 0,
    max: 100,
    wide: true,
    default: 2.5,
    help: 'On ground that noise has pitted, a lake must be this many times as deep as most pits. 0 lists them all.',
  },
  breachDepthM: {
    label: 'Breach up to',
    unit: 'm',
    min: 0,
    max: 10_000,
    wide: true,
    default: 0,
    help: 'Rivers cut through dams and embankments up to this high, by the way of least earth. At 0, all hollows fill.',
  },
} as const satisfies ParameterTable;

export type DrainageParameters = Boundary & Values<typeof DRAINAGE_PARAMETERS>;

export function metresPerSecond(mmPerYear: number): number {
  return mmPerYear / 1000 / SECONDS_PER_YEAR;
}

/** The least discharge of a river, in m³/s. */
export function riverDischarge({ rainMmPerYear, riverAreaM2 }: DrainageParameters): number {
  return metresPerSecond(rainMmPerYear) * riverAreaM2;
}

/** A lake shows from this depth, which leaves out the puddles on a plain. */
export function shoalM(reliefM: number): number {
  return 4e-4 * reliefM;
}

/** A river's width in metres is this times the root of its mean discharge in m³/s, which is usual for natural ones. */
export const WIDTH_PER_ROOT_DISCHARGE = 7;
