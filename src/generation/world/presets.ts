import { defaults } from '../../domain/parameters.ts';
import { GENTLE_CUT_PERCENT, SHAPING_PARAMETERS } from '../../landforms/rivers/parameters.ts';
import type { Cut } from '../tectonics/continents.ts';
import type { WorldParameters } from './parameters.ts';

/** Lengths are shares of the map's side, and heights are shares of the mountain height. */
export interface Preset {
  readonly help: string;
  readonly parameters: WorldParameters;
  readonly planet?: boolean;
  /** @internal Taken in turn, for half of the plates. */
  readonly cuts: readonly Cut[];
  readonly splinters: number;
  readonly lobes: number;
  readonly hotspots: number;
  /** The half-width of a strong range. */
  readonly belt: number;
  /** How steep ordinary country is, where a strong range is 1. */
  readonly hills: number;
  /** How fast slopes fall with discharge, in streams and in rivers. */
  readonly concavity: readonly [number, number];
  readonly seaDepth: number;
  /** How many times steeper hard beds stand than average, in doublings. */
  readonly strata: number;
  /** All of the land is one plateau. */
  readonly tableland?: boolean;
}

const SHAPING = { ...defaults(SHAPING_PARAMETERS), bayRivers: 0, maxCutPercent: GENTLE_CUT_PERCENT };

export const PRESETS = {
  island: {
    help: 'One mountainous island, with islets.',
    parameters: {
      ...SHAPING,
      extentKm: 20,
      landPercent: 36,
      plates: 4,
      mountainHeightM: 1300,
      agePercent: 30,
      rainMmPerYear: 1800,
      latitudeDeg: 36,
      bayRivers: 5,
    },
    cuts: ['suture', 'suture', 'rift'],
    splinters: 2,
    lobes: 2.6,
    hotspots: 1,
    belt: 0.085,
    hills: 0.11,
    concavity: [0.36, 0.4],
    seaDepth: 0.25,
    strata: 0.25,
  },
  mountains: {
    help: 'The heart of a range, with no sea.',
    parameters: {
      ...SHAPING,
      extentKm: 26,
      landPercent: 100,
      plates: 3,
      mountainHeightM: 3800,
      agePercent: 15,
      rainMmPerYear: 1100,
      latitudeDeg: 46,
    },
    cuts: ['suture'],
    splinters: 0,
    lobes: 2,
    hotspots: 0,
    belt: 0.14,
    hills: 0.5,
    concavity: [0.3, 0.56],
    seaDepth: 0.2,
    strata: 0.3,
  },
  continent: {
    help: 'Land masses that have rifted and collided.',
    parameters: {
      ...SHAPING,
      extentKm: 1500,
      landPercent: 35,
      plates: 9,
      mountainHeightM: 5200,
      agePercent: 40,
      rainMmPerYear: 850,
      latitudeDeg: 36,
      bayRivers: 8,
    },
    cuts: ['rift', 'suture', 'suture', 'valley', 'rift', 'suture'],
    splinters: 3,
    lobes: 2.2,
    hotspots: 2,
    belt: 0.036,
    hills: 0.07,
    concavity: [0.44, 0.16],
    seaDepth: 0.7,
    strata: 0.15,
  },
  archipelago: {
    help: 'Scattered fragments, arcs and volcanic chains.',
    parameters: {
      ...SHAPING,
      extentKm: 100,
      landPercent: 20,
      plates: 12,
      mountainHeightM: 2200,
      agePercent: 30,
      rainMmPerYear: 1900,
      latitudeDeg: 14,
    },
    cuts: ['rift', 'rift', 'suture', 'rift', 'suture'],
    splinters: 5,
    lobes: 5.5,
    hotspots: 3,
    belt: 0.036,
    hills: 0.26,
    concavity: [0.38, 0.3],
    seaDepth: 0.7,
    strata: 0.15,
  },
  canyon: {
    help: 'A dry plateau of bedded rock, cut by a gorge.',
    parameters: {
      ...SHAPING,
      extentKm: 45,
      landPercent: 100,
      plates: 1,
      mountainHeightM: 1700,
      agePercent: 20,
      rainMmPerYear: 190,
      latitudeDeg: 30,
    },
    cuts: ['suture'],
    splinters: 0,
    lobes: 2,
    hotspots: 0,
    belt: 0.12,
    hills: 0.3,
    concavity: [0.4, 1.2],
    seaDepth: 0.2,
    strata: 1.2,
    tableland: true,
  },
  planet: {
    help: 'A whole globe, twice as wide as it is high.',
    parameters: {
      ...SHAPING,
      extentKm: 40_075,
      landPercent: 30,
      plates: 20,
      mountainHeightM: 7000,
      agePercent: 40,
      rainMmPerYear: 900,
      latitudeDeg: 0,
    },
    planet: true,
    cuts: ['rift', 'rift', 'suture', 'rift', 'suture', 'rift', 'suture', 'valley', 'suture'],
    splinters: 7,
    lobes: 2.4,
    hotspots: 6,
    belt: 0.02,
    hills: 0.08,
    concavity: [0.5, 0.25],
    seaDepth: 0.65,
    strata: 0.1,
  },
} as const satisfies Record<string, Preset>;

export type PresetName = keyof typeof PRESETS;
