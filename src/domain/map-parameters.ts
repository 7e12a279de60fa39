import { type Grid, meanCellSizeM } from '../core/grid.ts';
import { type HeightStatistics, MAX_HEIGHT_M } from '../core/heightmap.ts';
import { NO_SEA, toGround } from './cells.ts';
import type { MapScale, ParameterTable, Values } from './parameters.ts';

/** A step's defaults are those of a map with this many cells a side, and so are any smaller map's. */
export const RATED_SIDE = 256;

/** The cell size that the defaults of erosion follow. */
export function ratedCellOf({ cellSizeM, extentM }: MapScale): number {
  return Math.min(cellSizeM, extentM / RATED_SIDE);
}

/** Where water can go. */
export const BOUNDARY_PARAMETERS = {
  edges: {
    label: 'Edges',
    choices: ['open', 'closed', 'wrapped'],
    default: 'open',
    help: 'Open edges let water leave, and closed ones are walls. Wrapped joins east to west.',
  },
  sea: { label: 'Sea', default: false, help: 'Ground at or below sea level is sea, where rivers end.' },
  seaLevelM: {
    label: 'Sea level',
    unit: 'm',
    min: -MAX_HEIGHT_M,
    max: MAX_HEIGHT_M,
    wide: true,
    default: 0,
    help: 'The height of the sea, when there is one.',
  },
} as const satisfies ParameterTable;

/** What every erosion model shares. */
export const MAP_PARAMETERS = {
  ...BOUNDARY_PARAMETERS,
  soilDepthM: {
    label: 'Soil depth',
    unit: 'm',
    min: 0,
    max: 100,
    wide: true,
    default: (scale) => ratedCellOf(scale) / 15,
    help: 'The loose layer at the start. A change thickens or thins the soil everywhere.',
  },
  talusAngleDeg: {
    label: 'Talus angle',
    unit: '°',
    min: 5,
    max: 85,
    default: 42,
    help: 'The steepest slope that stands. Steeper ground slumps.',
  },
} as const satisfies ParameterTable;

export type Boundary = Values<typeof BOUNDARY_PARAMETERS>;
export type MapParameters = Values<typeof MAP_PARAMETERS>;

/** In ground units. */
export function seaLevel({ sea, seaLevelM }: Boundary): number {
  return sea ? toGround(seaLevelM) : NO_SEA;
}

export function scaleOf(grid: Grid, { min, max }: HeightStatistics, boundary: Partial<Boundary> = {}): MapScale {
  const cellSizeM = meanCellSizeM(grid);
  const lowestLand = boundary.sea ? Math.max(min, boundary.seaLevelM ?? 0) : min;
  return {
    cellSizeM,
    extentM: cellSizeM * Math.sqrt(grid.width * grid.height),
    reliefM: Math.max(max - lowestLand, 0) || 0,
  };
}
