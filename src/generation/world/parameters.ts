import { CLIMATE_PARAMETERS } from '../../climate/parameters.ts';
import type { ParameterTable, Values } from '../../domain/parameters.ts';
import { DRAINAGE_PARAMETERS } from '../../drainage/parameters.ts';
import { SHAPING_PARAMETERS } from '../../landforms/rivers/parameters.ts';

/** What a world's soil and plants can take from its rain, which is usual in a temperate climate. */
export const WORLD_EVAPORATION_MM_PER_YEAR = 500;

/** Each preset has defaults of its own. */
export const LAND_PARAMETERS = {
  extentKm: {
    label: 'Extent',
    unit: 'km',
    min: 0.1,
    max: 100_000,
    wide: true,
    default: 20,
    help: 'The map’s longer side, or a planet’s equator.',
  },
  landPercent: {
    label: 'Land',
    unit: '%',
    min: 2,
    max: 100,
    default: 42,
    help: 'The share of the map that is land. At 100 there is no sea.',
  },
  plates: {
    label: 'Plates',
    unit: '',
    min: 1,
    max: 40,
    integer: true,
    default: 4,
    help: 'More plates give more rifts, ranges and island arcs.',
  },
  mountainHeightM: {
    label: 'Mountains',
    unit: 'm',
    min: 1,
    max: 10_000,
    wide: true,
    default: 1500,
    help: 'The height of the highest peak.',
  },
  reliefPercent: {
    label: 'Relief',
    unit: '%',
    min: 1,
    max: 85,
    default: 85,
    help: 'With no sea, how far the valleys lie below the highest peak. A map smaller than its preset’s has less.',
  },
  agePercent: {
    label: 'Age',
    unit: '%',
    min: 0,
    max: 100,
    default: 30,
    help: 'Young ranges are sharp. Old ones are rounded, with wide plains.',
  },
  valleySpacingM: {
    label: 'Valley spacing',
    unit: 'm',
    min: 50,
    max: 5000,
    wide: true,
    default: 1000,
    help: 'About how far apart the main valleys lie. The gullies between them are in proportion.',
  },
  glacierPercent: {
    label: 'Glaciers',
    unit: '%',
    min: 0,
    max: 100,
    default: 0,
    help: 'The share of the relief that lay above the snow line. Ice leaves troughs, cirques, tarns and fjords.',
  },
  sedimentPercent: {
    label: 'Sediment',
    unit: '%',
    min: 0,
    max: 300,
    default: 100,
    help: 'How wide the valley floors are, and how thick the fans.',
  },
  strataPercent: {
    label: 'Bedded rock',
    unit: '%',
    min: 0,
    max: 100,
    default: 30,
    help: 'How strongly beds stand out as ledges.',
  },
  rainMmPerYear: { ...DRAINAGE_PARAMETERS.rainMmPerYear, label: 'Wetness', help: 'The mean yearly rain on land.' },
  latitudeDeg: CLIMATE_PARAMETERS.latitudeDeg,
} as const satisfies ParameterTable;

export const WORLD_PARAMETERS = { ...LAND_PARAMETERS, ...SHAPING_PARAMETERS } as const;

export type WorldParameters = Values<typeof WORLD_PARAMETERS>;
