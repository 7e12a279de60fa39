import { InputError } from '../core/errors.ts';
import type { Georeference } from '../core/grid.ts';
import { type GeoKeys, MODEL_GEOGRAPHIC, MODEL_PROJECTED, numberKey, PIXEL_IS_POINT } from './georeference.ts';
import { damaged } from './raster.ts';
import type { TiffTags } from './tiff-tags.ts';

/** Web Mercator under both its codes, and World Mercator, whose scale is the same to a part in 300. */
const MERCATOR_CODES = [3857, 3785, 3395];
/** How GDAL and ArcGIS name Web Mercator when they write no code. */
const MERCATOR_NAME = /pseudo.mercator|web.mercator|mercator.auxiliary.sphere/i;
const DEGREE_CODES = [9102, 9122];
/** Rounding leaves a trace of rotation in some files: this much, in cells across the whole map, is ignored. */
const MAX_SKEW_CELLS = 0.01;

export interface TiffPlace {
  readonly georeference?: Georeference;
  /** The file's first row is the southern one. */
  readonly southUp: boolean;
  /** The file's first column is the eastern one. */
  readonly eastFirst: boolean;
}

/** Map coordinates of raster point (0, 0), and their change with each column and row. */
interface Transform {
  readonly x: number;
  readonly y: number;
  readonly dx: number;
  readonly dy: number;
}

export function readPlace(tags: TiffTags, geoKeys: GeoKeys, width: number, height: number): TiffPlace {
  const transform = readTransform(tags, width, height);
  if (!transform) return { southUp: false, eastFirst: false };
  const { dx, dy } = transform;
  const inset = geoKeys.GTRasterTypeGeoKey === PIXEL_IS_POINT ? 0.5 : 0;
  const southUp = dy > 0;
  const eastFirst = dx < 0;
  const georeference: Georeference = {
    origin: [transform.x + ((eastFirst ? width : 0) - inset) * dx, transform.y + ((southUp ? height : 0) - inset) * dy],
    step: [Math.abs(dx), Math.abs(dy)],
    frame: frameOf(geoKeys),
    geoKeys,
  };
  return { georeference, southUp, eastFirst };
}

function readTransform(tags: TiffTags, width: number, height: number): Transform | undefined {
  const scale = tags.numbers('ModelPixelScale');
  const tiepoints = tags.numbers('ModelTiepoint');
  const matrix = tags.numbers('ModelTransformation');
  if (scale.length >= 2 && tiepoints.length >= 6) {
    const [column, row, , x, y] = tiepoints;
    // Writers that give a negative y scale mean north-up, and GDAL reads them so. South-up files use the matrix.
    const [dx, dy] = [scale[0], -Math.abs(scale[1])];
    return { x: x - column * dx, y: y - row * dy, dx, dy };
  }
  if (matrix.length === 16) {
    const [dx, xPerRow, , x, yPerColumn, dy, , y] = matrix;
    const skewed =
      Math.abs(xPerRow * height) > MAX_SKEW_CELLS * Math.abs(dx) ||
      Math.abs(yPerColumn * width) > MAX_SKEW_CELLS * Math.abs(dy);
    if (skewed) throw notUpright('is rotated or sheared');
    return { x, y, dx, dy };
  }
  if (tiepoints.length > 6) throw notUpright('is placed by control points');
  if (scale.length >= 2 && tiepoints.length === 0) {
    return { x: 0, y: height * Math.abs(scale[1]), dx: scale[0], dy: -Math.abs(scale[1]) };
  }
  if (scale.length + matrix.length > 0) throw damaged('TIFF', 'its georeference is incomplete');
  return undefined;
}

function notUpright(cause: string): InputError {
  return new InputError(`The GeoTIFF's grid ${cause}. Resample it to a north-up grid, for example with gdalwarp.`);
}

function frameOf(keys: GeoKeys): Georeference['frame'] {
  const model = numberKey(keys, 'GTModelTypeGeoKey');
  const system = numberKey(keys, 'ProjectedCSTypeGeoKey');
  if (model === MODEL_GEOGRAPHIC) return degrees(keys);
  const name = `${keys.GTCitationGeoKey} ${keys.PCSCitationGeoKey}`;
  if (MERCATOR_CODES.includes(system ?? 0) || MERCATOR_NAME.test(name)) return 'mercator';
  if (model === MODEL_PROJECTED || system !== undefined || name.includes('PROJCS[')) return 'projected';
  return keys.GeographicTypeGeoKey === undefined ? 'local' : degrees(keys);
}

function degrees(keys: GeoKeys): 'degrees' {
  const unit = numberKey(keys, 'GeogAngularUnitsGeoKey');
  const unitRadians = numberKey(keys, 'GeogAngularUnitSizeGeoKey') ?? 0;
  if (unit === undefined || DEGREE_CODES.includes(unit) || Math.abs(unitRadians - Math.PI / 180) < 1e-9)
    return 'degrees';
  throw new InputError(
    `The GeoTIFF's angles are not in degrees (EPSG unit ${unit}). Reproject it, for example with gdalwarp -t_srs EPSG:4326.`,
  );
}
