import { CLIMATE_PARAMETERS } from '../../climate/parameters.ts';
import type { ParameterTable, Values } from '../../domain/parameters.ts';
import { DRAINAGE_PARAMETERS } from '../../drainage/parameters.ts';
import { SHAPING_PARAMETERS } from '../../landforms/rivers/parameters.ts';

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
  agePercent: {
    label: 'Age',
    unit: '%',
    min: 0,
    max: 100,
    default: 30,
    help: 'Young ranges are sharp. Old ones are rounded, with wide plains.',
  },
  rainMmPerYear: { ...DRAINAGE_PARAMETERS.rainMmPerYear, label: 'Wetness', help: 'The mean yearly rain on land.' },
  latitudeDeg: CLIMATE_PARAMETERS.latitudeDeg,
} as const satisfies ParameterTable;

export const WORLD_PARAMETERS = { ...LAND_PARAMETERS, ...SHAPING_PARAMETERS } as const;

export type WorldParameters = Values<typeof WORLD_PARAMETERS>;
