import type { Boundary } from '../../domain/map-parameters.ts';
import type { ParameterTable, Values } from '../../domain/parameters.ts';
import { STORM_PARAMETERS } from '../storm/parameters.ts';

/** Its units are made up. Where a file or the ledger needs one, a unit of height is stored as a metre. */
export const SIMPLE_PARAMETERS = {
  raining: STORM_PARAMETERS.raining,
  rainPerTick: {
    label: 'Rain a tick',
    unit: '',
    min: 0,
    max: 0.1,
    wide: true,
    default: 0.002,
    help: 'The depth that each tick adds to every cell.',
  },
  carrying: {
    label: 'Carrying power',
    unit: '',
    min: 0,
    max: 500,
    wide: true,
    default: 20,
    help: 'The sediment that water could carry, for each unit that runs down a drop of 1. 0 turns erosion off.',
  },
} as const satisfies ParameterTable;

export type SimpleParameters = Boundary & Values<typeof SIMPLE_PARAMETERS>;
