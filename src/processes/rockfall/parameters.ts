import type { ParameterTable, Values } from '../../domain/parameters.ts';
import { AGES_PARAMETERS, type AgesParameters } from '../ages/parameters.ts';

export const ROCKFALL_STEP_YEARS = 1000;

export const ROCKFALL_PARAMETERS = {
  weatheringMmPerYear: {
    label: 'Weathering',
    unit: 'mm/yr',
    min: 0,
    max: 1000,
    wide: true,
    default: ({ cellSizeM }) => Math.min(0.03 * cellSizeM, 10),
    help: 'How fast a bare cliff of average rock breaks up. Hard beds are slower, and stand out.',
  },
  screeAngleDeg: {
    label: 'Scree angle',
    unit: '°',
    min: 5,
    max: 60,
    default: 33,
    help: 'Debris comes to rest at this slope, and only steeper rock sheds any.',
  },
} as const satisfies ParameterTable;

const { rockVariety, strataContrast, strataThicknessM, strataDipDeg, strataDipDirectionDeg, strataFoldPercent } =
  AGES_PARAMETERS;

/** The rock is that of Ages. */
export const ROCK_PARAMETERS = {
  rockVariety,
  strataContrast,
  strataThicknessM,
  strataDipDeg,
  strataDipDirectionDeg,
  strataFoldPercent,
};

export type RockfallParameters = AgesParameters & Values<typeof ROCKFALL_PARAMETERS>;
