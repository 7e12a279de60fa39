import { InputError } from '../../core/errors.ts';
import type { Georeference, Grid, Rect } from '../../core/grid.ts';
import { isWebMercator, looksLikeDegrees, metresPerDegree, WGS84_RADIUS_M } from './georeference.ts';
import { groundScaleAt, mapUnitM } from './projection.ts';
import type { Pair, Raster } from './raster.ts';

/** That of SRTM and Copernicus, the commonest sources of heightmaps. */
const DEFAULT_CELL_SIZE_M = 30;
/** Survey grids such as UTM stray from true scale by less than this, and their users expect the nominal size. */
const NOMINAL_SCALE_TOLERANCE = 0.01;

export interface Placement {
  readonly grid: Grid;
  /** Says what was assumed, where neither the file nor the caller gave the cell size. */
  readonly assumption?: string;
  readonly warning?: string;
}

function sidesText(sides: Pair): string {
  return sides.map((side) => Number(side.toPrecision(4))).join('×');
}

/** Settles a raster's cell size and frame from the caller's figure, else the file's, else a guess. */
export async function place(raster: Raster, givenCellSizeM: number | undefined, crop: Rect): Promise<Placement> {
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
  const free = stated.frame === 'local' && stated.geoKeys?.ProjLinearUnitsGeoKey === undefined;
  if (given && stated.frame === 'local') {
    // A frame with no coordinate system has nothing to contradict, so it takes the given size into exports.
    const unitM = await mapUnitM(stated.geoKeys);
    const step: Pair = [given[0] / unitM, given[1] / unitM];
    const origin: Pair = [stated.origin[0], stated.origin[1] + height * (step[1] - stated.step[1])];
    return { grid: { width, height, cellSizeM: given, georeference: { ...stated, origin, step } } };
  }
  if (given) {
    const implied = await groundCellSize(stated, height, crop).catch(() => undefined);
    const agrees = implied?.cellSizeM.every((side) => Math.abs(side / given[0] - 1) < 1e-9);
    const georeference = agrees ? stated : { ...stated, cellSizeGiven: true };
    return { grid: { width, height, cellSizeM: given, georeference } };
  }
  if (cell?.stated) return { grid: { width, height, cellSizeM: cell.sizeM, georeference: stated } };

  const guessDegrees = free && looksLikeDegrees(stated, width, height);
  const georeference = guessDegrees ? { ...stated, frame: 'degrees' as const } : stated;
  const { cellSizeM, warning } = await groundCellSize(georeference, height, crop);
  checkPositive(cellSizeM);
  const grid = { width, height, cellSizeM, georeference };
  if (!guessDegrees) return { grid, warning };
  const size = cellSizeM.map((side) => side.toFixed(1)).join('×');
  return {
    grid,
    assumption: `The file names no coordinate system, and its coordinates look like degrees, which gives cells of ${size} m. Set the cell size if they are not degrees.`,
  };
}

/** At the centre of a map of `height` rows. A projected map has one size for all its rows, which is that of `crop`. */
async function groundCellSize(
  georeference: Georeference,
  height: number,
  crop: Rect,
): Promise<{ cellSizeM: Pair; warning?: string }> {
  const { origin, step, frame, geoKeys } = georeference;
  const scaled = ([x, y]: Pair): Pair => [step[0] * x, step[1] * y];
  const centreY = origin[1] - (step[1] * height) / 2;
  if (frame === 'degrees') {
    if (Math.abs(centreY) >= 90) {
      throw new InputError(
        `The map claims to be in degrees, but its centre is at latitude ${centreY}. Assign the right coordinate system, for example with gdal_edit.py -a_srs.`,
      );
    }
    return { cellSizeM: scaled(metresPerDegree(centreY, geoKeys)) };
  }
  // On Mercator's sphere, cos(latitude) = 1 / cosh(y / radius).
  const unitM = (await mapUnitM(geoKeys)) / (frame === 'mercator' ? Math.cosh(centreY / WGS84_RADIUS_M) : 1);
  const nominal = scaled([unitM, unitM]);
  if (frame === 'local' || (frame === 'mercator' && isWebMercator(geoKeys))) return { cellSizeM: nominal };

  const centre: Pair = [
    origin[0] + (crop.x + crop.width / 2) * step[0],
    frame === 'mercator' ? centreY : origin[1] - (crop.y + crop.height / 2) * step[1],
  ];
  const scale = await groundScaleAt(georeference, centre);
  if (!scale) {
    const warning = `The scale of the map's projection cannot be worked out there, so its cells were taken as ${sidesText(nominal)} m on the ground.`;
    return { cellSizeM: nominal, warning };
  }
  const isNominal =
    frame === 'projected' && scale.every((side) => Math.abs(side / unitM - 1) < NOMINAL_SCALE_TOLERANCE);
  return { cellSizeM: isNominal ? nominal : scaled(scale) };
}

function checkPositive(sides: Pair): void {
  if (!sides.every((side) => side > 0 && Number.isFinite(side))) {
    throw new InputError(
      `The file's cells measure ${sides.join('×')}, and both sides must be above zero. Correct its georeference, or export it again.`,
    );
  }
}
