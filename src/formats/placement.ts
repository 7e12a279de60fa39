import { InputError } from '../core/errors.ts';
import type { Grid } from '../core/grid.ts';
import { groundCellSizeM, looksLikeDegrees } from './georeference.ts';
import type { Pair, Raster } from './raster.ts';

/** That of SRTM and Copernicus, the commonest sources of heightmaps. */
const DEFAULT_CELL_SIZE_M = 30;
/** A degree is about 100 km, so a given cell size within this factor of the file's step rules degrees out. */
const MAX_METRES_PER_LOCAL_UNIT = 100;

export interface Placement {
  readonly grid: Grid;
  /** Says what was assumed, where neither the file nor the caller gave the cell size. */
  readonly assumption?: string;
}

/** Settles a raster's cell size and frame from the caller's figure, else the file's, else a guess. */
export function place(raster: Raster, givenCellSizeM: number | undefined): Placement {
  const { width, height, cell, georeference: stated } = raster;
  const given: Pair | undefined = givenCellSizeM === undefined ? undefined : [givenCellSizeM, givenCellSizeM];

  if (!stated) {
    const cellSizeM = given ?? cell?.sizeM ?? [DEFAULT_CELL_SIZE_M, DEFAULT_CELL_SIZE_M];
    const grid = { width, height, cellSizeM };
    if (given || cell?.stated) return { grid };
    return {
      grid,
      assumption: `The file gives no cell size, so ${cellSizeM[0]} m was assumed. Set the cell size if that is wrong.`,
    };
  }

  checkPositive(stated.step);
  if (!stated.origin.every(Number.isFinite)) {
    throw new InputError(`The map's corner, (${stated.origin.join(', ')}), is not a place. Export the file again.`);
  }
  const guessDegrees =
    stated.frame === 'local' &&
    stated.geoKeys?.ProjLinearUnitsGeoKey === undefined &&
    looksLikeDegrees(stated, width, height) &&
    (!given || given[0] > MAX_METRES_PER_LOCAL_UNIT * stated.step[0]);
  const georeference = guessDegrees ? { ...stated, frame: 'degrees' as const } : stated;

  if (given) {
    // A frame with no coordinate system or unit has nothing to contradict, so it takes the given size into exports.
    const free = georeference.frame === 'local' && georeference.geoKeys?.ProjLinearUnitsGeoKey === undefined;
    const origin: Pair = [stated.origin[0], stated.origin[1] + height * (given[1] - stated.step[1])];
    const placed = free ? { ...georeference, origin, step: given } : georeference;
    return { grid: { width, height, cellSizeM: given, georeference: placed } };
  }

  const cellSizeM = groundCellSizeM(georeference, height);
  checkPositive(cellSizeM);
  const grid = { width, height, cellSizeM, georeference };
  if (!guessDegrees) return { grid };
  const size = cellSizeM.map((side) => side.toFixed(1)).join('×');
  return {
    grid,
    assumption: `The file names no coordinate system, and its coordinates look like degrees, which gives cells of ${size} m. Set the cell size if they are not degrees.`,
  };
}

function checkPositive(sides: Pair): void {
  if (!sides.every((side) => side > 0 && Number.isFinite(side))) {
    throw new InputError(
      `The file's cells measure ${sides.join('×')}, and both sides must be above zero. Correct its georeference, or export it again.`,
    );
  }
}
