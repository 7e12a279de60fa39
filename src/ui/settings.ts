import { MAX_SIDE, MIN_SIDE } from '../core/grid.ts';
import type { ParameterTable } from '../core/parameters.ts';

/** What the app lets a person choose, beyond the engine's own parameters. */
export const SETTINGS = {
  stepsPerSecond: {
    label: 'Speed limit',
    unit: 'steps/s',
    min: 1,
    max: 10_000,
    wide: true,
    integer: true,
    default: 120,
    help: 'Holds a fast GPU back, so that there is time to watch.',
  },
  exaggeration: {
    label: 'Height scale',
    unit: '×',
    min: 0.1,
    max: 500,
    wide: true,
    default: 1,
    help: 'Draws the ground taller than it is. The simulation does not change.',
  },
  width: {
    label: 'Width',
    unit: 'cells',
    min: MIN_SIDE,
    max: MAX_SIDE,
    wide: true,
    integer: true,
    default: 1024,
    help: 'The size of the next landscape. A seed is the same place at any size.',
  },
  height: {
    label: 'Height',
    unit: 'cells',
    min: MIN_SIDE,
    max: MAX_SIDE,
    wide: true,
    integer: true,
    default: 1024,
    help: 'It follows the width until you set it apart.',
  },
} as const satisfies ParameterTable;
