import { defaults } from '../../domain/parameters.ts';
import { GENTLE_CUT_PERCENT, SHAPING_PARAMETERS } from '../../landforms/rivers/parameters.ts';
import type { Character } from '../refine/coefficients.ts';
import type { Cut } from '../tectonics/continents.ts';
import type { Beds } from './beds.ts';
import { LAND_PARAMETERS, type WorldParameters } from './parameters.ts';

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
  /** The gradient of a long hillside. */
  readonly hillslope: number;
  /** How far the first valleys are bent, and how deeply the land sags into lakes. Each is 1 in ordinary country. */
  readonly bends: number;
  readonly sags: number;
  /** How much the rock differs from one massif to the next, in doublings. On a wide map the plates decide that. */
  readonly variety: number;
  /** With no sea, a river leaves the map for each length of this. By default as many leave as there is room for. */
  readonly basinKm?: number;
  /** How many times faster the land rises once its hillslopes have formed. */
  readonly uplift: number;
  /** How fully side valleys are cut, from 0 to 1, and how many hillsides' lengths lie between the main ones. */
  readonly dissection: number;
  readonly headsPerValley: number;
  readonly character?: Partial<Character>;
  readonly beds?: Beds;
  /** A volcano stands near the middle. */
  readonly cone?: boolean;
}

const USUAL = {
  ...defaults(LAND_PARAMETERS),
  ...defaults(SHAPING_PARAMETERS),
  bayRivers: 0,
  maxCutPercent: GENTLE_CUT_PERCENT,
};

const COUNTRY = { hillslope: 0.8, bends: 1, sags: 1, variety: 0.3, uplift: 1, dissection: 0, headsPerValley: 5 };

export const PRESETS = {
  island: {
    ...COUNTRY,
    help: 'One mountainous island, with islets.',
    parameters: {
      ...USUAL,
      extentKm: 20,
      landPercent: 36,
      plates: 4,
      mountainHeightM: 1000,
      agePercent: 30,
      rainMmPerYear: 1800,
      latitudeDeg: 36,
      valleySpacingM: 1250,
      sedimentPercent: 220,
      bayRivers: 5,
    },
    cuts: ['suture', 'suture', 'rift'],
    splinters: 2,
    lobes: 2.6,
    hotspots: 1,
    belt: 0.085,
    hills: 0.11,
    concavity: [0.3, 0.72],
    seaDepth: 0.25,
    strata: 0.25,
    hillslope: 0.56,
    variety: 1,
    dissection: 1,
    headsPerValley: 4.2,
    character: { cliffSlope: 1.2, crags: 2.3, gullies: 0.8 },
  },
  mountains: {
    ...COUNTRY,
    help: 'The heart of a range, with no sea.',
    parameters: {
      ...USUAL,
      extentKm: 26,
      landPercent: 100,
      plates: 3,
      mountainHeightM: 2900,
      reliefPercent: 56,
      agePercent: 15,
      rainMmPerYear: 1100,
      latitudeDeg: 46,
      valleySpacingM: 1300,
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
    sags: 0.3,
    bends: 0.7,
    variety: 0.95,
    dissection: 1,
    character: { cliffSlope: 0.9, crags: 2, gullies: 0.6 },
  },
  alpine: {
    ...COUNTRY,
    help: 'A range that ice has cut into troughs, cirques and tarns.',
    parameters: {
      ...USUAL,
      extentKm: 26,
      landPercent: 100,
      plates: 2,
      mountainHeightM: 2600,
      reliefPercent: 54,
      agePercent: 10,
      valleySpacingM: 2000,
      glacierPercent: 60,
      rainMmPerYear: 1400,
      latitudeDeg: 46,
    },
    cuts: ['suture'],
    splinters: 0,
    lobes: 2,
    hotspots: 0,
    belt: 0.25,
    hills: 0.9,
    concavity: [0.3, 0.9],
    seaDepth: 0.2,
    strata: 0.7,
    hillslope: 0.75,
    bends: 1.6,
    variety: 1.2,
    basinKm: 5,
    beds: [
      [0.2, 0.25],
      [0.08, 0.09],
      [0.06, 0.055],
      [0.24, 0.165],
      [0.08, 0.075],
      [0.34, 0.365],
    ],
    uplift: 1.5,
    dissection: 0.12,
    headsPerValley: 9,
    character: { cliffSlope: 0.95, crags: 2.3 },
    sags: 0,
  },
  volcano: {
    ...COUNTRY,
    help: 'One great cone, with a crater, among low hills.',
    parameters: {
      ...USUAL,
      extentKm: 30,
      landPercent: 100,
      plates: 1,
      mountainHeightM: 2900,
      reliefPercent: 80,
      agePercent: 30,
      valleySpacingM: 1200,
      strataPercent: 10,
      rainMmPerYear: 700,
      latitudeDeg: 38,
    },
    cuts: ['suture'],
    splinters: 0,
    lobes: 2,
    hotspots: 0,
    belt: 0.1,
    hills: 0.2,
    concavity: [0.4, 0.5],
    seaDepth: 0.2,
    strata: 0.2,
    sags: 0,
    cone: true,
    character: { gullies: 0.6, crags: 1.5, wander: 0.8 },
  },
  mesas: {
    ...COUNTRY,
    help: 'Flat-topped hills with sheer walls, on a dry plain.',
    parameters: {
      ...USUAL,
      extentKm: 12,
      landPercent: 100,
      plates: 1,
      mountainHeightM: 2000,
      reliefPercent: 19,
      agePercent: 30,
      valleySpacingM: 600,
      sedimentPercent: 300,
      strataPercent: 0,
      rainMmPerYear: 150,
      latitudeDeg: 33,
    },
    cuts: ['suture'],
    splinters: 0,
    lobes: 2,
    hotspots: 0,
    belt: 0.03,
    hills: 0.9,
    concavity: [0.45, 0.9],
    seaDepth: 0.2,
    strata: 0,
    variety: 2,
    bends: 1.6,
    sags: 0,
    beds: [
      [0.27, 0.07],
      [0.08, 0.08],
      [0.07, 0.13],
      [0.07, 0.22],
      [0.012, 0.42],
      [0.498, 0.08],
    ],
  },
  continent: {
    ...COUNTRY,
    help: 'Land masses that have rifted and collided.',
    parameters: {
      ...USUAL,
      extentKm: 3500,
      landPercent: 44,
      plates: 6,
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
    ...COUNTRY,
    help: 'Scattered fragments, arcs and volcanic chains.',
    parameters: {
      ...USUAL,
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
    ...COUNTRY,
    help: 'A dry plateau of bedded rock, cut by a gorge.',
    parameters: {
      ...USUAL,
      extentKm: 45,
      landPercent: 100,
      plates: 1,
      mountainHeightM: 1700,
      agePercent: 20,
      rainMmPerYear: 190,
      latitudeDeg: 30,
      valleySpacingM: 600,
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
    variety: 0,
    character: { wander: 0.3, cliffSlope: 1.5, gullies: 0.8 },
    sags: 0,
    beds: [
      [0.1, 0.07],
      [0.05, 0.09],
      [0.11, 0.06],
      [0.05, 0.14],
      [0.11, 0.08],
      [0.04, 0.09],
      [0.12, 0.05],
      [0.04, 0.1],
      [0.08, 0.05],
      [0.04, 0.1],
      [0.26, 0.17],
    ],
  },
  planet: {
    ...COUNTRY,
    help: 'A whole globe, twice as wide as it is high.',
    parameters: {
      ...USUAL,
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
