import type { ParameterTable } from '../core/parameters.ts';
import { OVERLAYS, type OverlayName } from '../view/overlays.ts';

/** What the app lets a person choose, beyond the engine's own parameters. */
export const SETTINGS = {
  overlay: {
    label: 'Overlay',
    choices: Object.keys(OVERLAYS) as OverlayName[],
    default: 'none',
    help: 'Colours the ground by one of its layers. Drainage, basins and lakes follow the ground as it changes.',
  },
  natural: {
    label: 'Biome colours',
    default: false,
    help: 'Colours the ground by its climate and the water in its soil, and not by its height.',
  },
  rivers: {
    label: 'Rivers and lakes',
    default: false,
    help: 'Draws the rivers and lakes that the yearly rain would feed. They follow the ground as it changes.',
  },
  sites: {
    label: 'Show sites',
    default: false,
    help: 'Marks the best places to settle, and dashes the rivers that boats can use. Point at a site for its reasons.',
  },
  invert: {
    label: 'Reverse',
    default: false,
    help: 'Swaps Raise and Lower, and paints less uplift, hardness or rainfall. Holding Ctrl or Alt does too.',
  },
  agesStepsPerSecond: {
    label: 'Speed limit',
    unit: 'steps/s',
    min: 1,
    max: 1000,
    wide: true,
    integer: true,
    default: 8,
    help: 'Holds a fast GPU back, so that there is time to watch.',
  },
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
} as const satisfies ParameterTable;
