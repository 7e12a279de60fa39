import { ALL_PROCESSES, type TerrainProcess } from '../api/maps.ts';
import type { NumberParameter, ParameterTable } from '../api/parameters.ts';
import { OVERLAYS, type OverlayName } from '../api/view.ts';

const DIRECTION = { unit: '°', min: 0, max: 360, integer: true } as const;
const HEIGHT = { unit: 'm', min: -100_000, max: 100_000, wide: true } as const;

function speedLimitOf({ speedLimit, stepName }: TerrainProcess): NumberParameter {
  const { max, help = 'Holds a fast GPU back, so that there is time to watch.' } = speedLimit;
  return {
    label: 'Speed limit',
    unit: `${stepName}s/s`,
    min: 1,
    max,
    wide: true,
    integer: true,
    default: speedLimit.default,
    help,
  };
}

const FIXED_SETTINGS = {
  overlay: {
    label: 'Overlay',
    choices: Object.keys(OVERLAYS).filter((name) => name !== 'height') as OverlayName[],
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
  names: { label: 'Show names', default: false, help: 'Labels the towns, rivers and ranges, as the printed map does.' },
  slab: {
    label: 'Slab',
    default: false,
    help: 'Shows the map alone with its sides cut, and no sea or land around it.',
  },
  invert: {
    label: 'Reverse',
    default: false,
    help: 'Swaps Raise and Lower, takes springs and the mask away, and paints less of a field. Holding Ctrl or Alt does too.',
  },
  windowCells: {
    label: 'Window size',
    unit: 'cells',
    min: 16,
    max: 4096,
    wide: true,
    integer: true,
    default: 512,
    help: 'The side of the window that Storm keeps to. A step takes time in proportion to its area.',
  },
  bands: { label: 'Height bands', default: true, help: 'Colours the map in steps of height, in place of its biomes.' },
  contours: { label: 'Contours', default: true, help: 'Lines of equal height. They grow finer as you zoom in.' },
  relativeDepth: {
    label: 'Relative depth',
    default: false,
    help: 'Shades water against the deepest that there is now, so that shallow water shows its differences.',
  },
  wipe: {
    label: 'Before and after',
    default: false,
    help: 'Shows the ground as it was opened, to the left of a line that you can drag.',
  },
  wipePercent: {
    label: 'Line',
    unit: '%',
    min: 0,
    max: 100,
    integer: true,
    default: 50,
    help: 'Where before ends and after begins.',
  },
  sunAzimuthDeg: { ...DIRECTION, label: 'Sun from', default: 271, help: 'Clockwise from north.' },
  sunElevationDeg: {
    label: 'Sun height',
    unit: '°',
    min: 2,
    max: 90,
    integer: true,
    default: 28,
    help: 'A low sun is warmer, and casts longer shadows.',
  },
  shadeAzimuthDeg: {
    ...DIRECTION,
    label: 'Light from',
    default: 315,
    help: 'Clockwise from north. Lit from the south, a map’s ridges look like valleys.',
  },
  section: {
    label: 'Cross-section',
    default: false,
    help: 'Shows rock, soil and water along a row, or along a line that you draw.',
  },
  totals: {
    label: 'Totals over time',
    default: false,
    help: 'Plots the water, the sediment that it carries, and what has left the map.',
  },
  undoMegabytes: {
    label: 'Undo memory',
    unit: 'MB',
    min: 0,
    max: 8192,
    wide: true,
    integer: true,
    default: 1024,
    help: 'For the ground that is kept. Where that has been dropped, steps are done again. 0 turns Undo off.',
  },
  keepSteps: {
    label: 'Keep steps',
    default: true,
    help: 'The next world takes over this map’s steps, if it has the same preset and extent.',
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
  snapPixels: {
    label: 'Snap within',
    unit: 'px',
    min: 0,
    max: 50,
    integer: true,
    default: 8,
    help: 'A click for a catchment that misses a stream moves to one within this distance on the screen. 0 leaves it.',
  },
  rangeLocked: {
    label: 'Lock range',
    default: false,
    help: 'Every 16-bit export uses the same range, so ground that has not changed keeps its codes.',
  },
  rangeLowM: { ...HEIGHT, label: 'Range from', default: 0, help: 'The height of code 0, when the range is locked.' },
  rangeHighM: { ...HEIGHT, label: 'Range to', default: 1000, help: 'The height of code 65535.' },
} as const satisfies ParameterTable;

/** What the app lets a person choose, beyond the engine's own parameters. */
export const SETTINGS: typeof FIXED_SETTINGS & Record<`${string}PerSecond`, NumberParameter> = {
  ...FIXED_SETTINGS,
  ...Object.fromEntries(ALL_PROCESSES.map((process) => [process.speedLimit.setting, speedLimitOf(process)])),
};
