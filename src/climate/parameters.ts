import type { ParameterTable, Values } from '../domain/parameters.ts';
import type { DrainageParameters } from '../drainage/parameters.ts';

export const CLIMATE_PARAMETERS = {
  climate: {
    label: 'Winds',
    default: false,
    help: 'Winds bring the yearly rain, and leave shadows behind ranges. Without them it falls evenly.',
  },
  latitudeDeg: {
    label: 'Latitude',
    unit: '°',
    min: -90,
    max: 90,
    default: 40,
    help: 'At the map’s centre; negative in the south. A map in degrees has its own.',
  },
  windTurnDeg: {
    label: 'Wind turn',
    unit: '°',
    min: -180,
    max: 180,
    default: 0,
    help: 'Turns the winds clockwise. At 0 they blow from the west between 30° and 60°, and elsewhere from the east.',
  },
  warmingC: { label: 'Warming', unit: '°C', min: -40, max: 40, default: 0, help: 'Added to every temperature.' },
} as const satisfies ParameterTable;

export type ClimateParameters = DrainageParameters & Values<typeof CLIMATE_PARAMETERS>;
