/** A grid of heights in NetCDF, by the CF conventions, as GEBCO, ETOPO, GMT and GDAL write it. */
import { InputError } from '../../core/errors.ts';
import type { Rect } from '../../core/grid.ts';
import { placeByAffine } from './affine.ts';
import { type GeoKeys, WGS84_KEYS } from './georeference.ts';
import { unitNamedM } from './height-units.ts';
import { readVariables, type Variable } from './netcdf-variables.ts';
import { checkFileSides, damaged, type Raster } from './raster.ts';

const HEIGHT_NAME = /^(z|band1|dem|dtm|dsm|bed|surface)$|elev|height|topo|altitude|bathy|depth/i;
const NORTHWARD_NAME = /^(y|lat|latitude|northing)$/i;
const EASTWARD_NAME = /^(x|lon|longitude|easting)$/i;
/** Coordinates may stray this far from an even spacing, in cells: many files store them as float32. */
const MAX_OFFSET_CELLS = 0.3;
/** What the library writes into cells that were given no value, if the variable names no other. */
const DEFAULT_FLOAT_FILL = 9.969209968386869e36;
const CONVERT = 'Convert it to a GeoTIFF, for example with gdal_translate.';

function numberOf(variable: Variable, name: string): number | undefined {
  const value = variable.attribute(name);
  return typeof value === 'number' ? value : undefined;
}

/** The outer edge of the first cell, and the step, which may be negative. */
function axisOf(coordinates: Variable): [edge: number, step: number] {
  const unitM = unitNamedM(String(coordinates.attribute('units'))) === 1000 ? 1000 : 1;
  const values = coordinates.values().map((value) => value * unitM);
  const step = Number(((values[values.length - 1] - values[0]) / (values.length - 1)).toPrecision(12));
  if (!values.every((value, i) => Math.abs((value - values[0]) / step - i) < MAX_OFFSET_CELLS)) {
    throw new InputError(
      `The NetCDF's ${coordinates.name} is not evenly spaced. Resample it, for example with gdalwarp.`,
    );
  }
  return [values[0] - step / 2, step];
}

async function systemOf(grid: Variable, east: Variable, variables: readonly Variable[]): Promise<GeoKeys | undefined> {
  if (/^degree/i.test(String(east.attribute('units'))) || /^lon/i.test(east.name)) return WGS84_KEYS;
  const mapping = variables.find(({ name }) => name === grid.attribute('grid_mapping'));
  const wkt = mapping?.attribute('crs_wkt') ?? mapping?.attribute('spatial_ref');
  return typeof wkt === 'string' ? (await import('./wkt.ts')).geoKeysOf(wkt) : undefined;
}

function cutShort(error: unknown): InputError {
  return error instanceof InputError ? error : damaged('NetCDF', 'its variables cannot be read');
}

async function readGrid(bytes: Uint8Array): Promise<Raster> {
  const variables = await readVariables(bytes);
  const grids = variables.filter(
    ({ name, shape }) => shape.length >= 2 && !/_b(ou)?nds$|^(lat|lon)(g?itude)?$/i.test(name),
  );
  const grid = grids.find(({ name }) => HEIGHT_NAME.test(name)) ?? grids.at(0);
  if (!grid) throw new InputError(`The NetCDF or HDF5 file holds no variable with rows and columns. ${CONVERT}`);
  const [height, width] = grid.shape.slice(-2);
  checkFileSides(width, height);
  const [north, east] = grid.dimensions
    .slice(-2)
    .map((name) => variables.find((variable) => variable.name === name && variable.shape.length === 1));

  let place = {};
  if (north && east && width > 1 && height > 1) {
    const swapped = NORTHWARD_NAME.test(east.name) || EASTWARD_NAME.test(north.name);
    const [[across, columnStep], [down, rowStep]] = [axisOf(east), axisOf(north)];
    const keys = await systemOf(grid, swapped ? north : east, variables);
    const size = { width, height };
    place = swapped
      ? placeByAffine([down, 0, rowStep, across, columnStep, 0], size, keys)
      : placeByAffine([across, columnStep, 0, down, 0, rowStep], size, keys);
  }
  const sign = grid.attribute('positive') === 'down' ? -1 : 1;
  const missing = Math.fround(numberOf(grid, 'missing_value') ?? DEFAULT_FLOAT_FILL);
  const { rows: stored } = grid;
  function* rows(window: Rect): Generator<Float32Array> {
    try {
      for (const row of stored(window)) {
        for (let x = 0; x < row.length; x++) if (row[x] === missing) row[x] = NaN;
        yield row;
      }
    } catch (error) {
      throw cutShort(error);
    }
  }
  const units = grid.attribute('units');
  const chosen = grids.length > 1 || grid.shape.slice(0, -2).some((slices) => slices > 1);
  return {
    format: 'NetCDF',
    width,
    height,
    rows,
    ...place,
    toMetres: {
      scale: sign * (numberOf(grid, 'scale_factor') ?? 1),
      offset: sign * (numberOf(grid, 'add_offset') ?? 0),
    },
    heightUnit: typeof units === 'string' && units !== '' ? units : undefined,
    nodata: numberOf(grid, '_FillValue'),
    warnings: chosen
      ? [
          `The file holds several grids, and “${grid.name}” was read as heights${grid.shape.length > 2 ? ', at its first step' : ''}.`,
        ]
      : [],
  };
}

export function readNetCdf(bytes: Uint8Array): Promise<Raster> {
  return readGrid(bytes).catch((error) => {
    throw cutShort(error);
  });
}
