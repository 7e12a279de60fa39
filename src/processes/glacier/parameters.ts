import type { MapParameters } from '../../domain/map-parameters.ts';
import type { ParameterTable, Values } from '../../domain/parameters.ts';

export const GLACIER_STEP_YEARS = 5000;

export const GLACIER_PARAMETERS = {
  snowLinePercent: {
    label: 'Snow line',
    unit: '%',
    min: 0,
    max: 120,
    default: 50,
    help: 'At 0 it is the lowest land, at 50 half of the land is above it, and at 100 it is the highest peak. Ice advances and retreats as it moves.',
  },
  iceCuttingMmPerYear: {
    label: 'Ice cutting',
    unit: 'mm/yr',
    min: 0,
    max: 10,
    wide: true,
    default: ({ reliefM }) => 0.5 * Math.min(reliefM / 1500, 1),
    help: 'How fast a glacier with 1 km² of snowfield deepens its bed. At 0 the ice comes and goes, and cuts nothing.',
  },
} as const satisfies ParameterTable;

export type GlacierParameters = MapParameters & Values<typeof GLACIER_PARAMETERS>;
