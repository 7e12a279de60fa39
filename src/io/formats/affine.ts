/** Turns a file's transform and coordinate system into a raster's place. */
import { InputError } from '../../core/errors.ts';
import type { Georeference, Size } from '../../core/grid.ts';
import {
  ellipsoidOf,
  type GeoKeys,
  isWebMercatorName,
  MODEL_GEOGRAPHIC,
  MODEL_PROJECTED,
  numberKey,
  UNIT_METRE,
  WGS84_RADIUS_M,
} from './georeference.ts';
import type { Affine, Raster } from './raster.ts';

/** Web Mercator under both its codes, and World Mercator, whose scale is the same to a part in 300. */
const MERCATOR_CODES = [3857, 3785, 3395];
const METHOD_MERCATOR = 7;
const DEGREE_CODES = [9102, 9122];
/** Rounding leaves a trace of rotation in some files: this much, in cells across the whole map, is ignored. */
const MAX_SKEW_CELLS = 0.01;

export type Place = Pick<Raster, 'georeference' | 'southUp' | 'eastFirst' | 'rotated'>;

export function placeByAffine(affine: Affine, { width, height }: Size, geoKeys: GeoKeys | undefined): Place {
  const [x, dx, xPerRow, y, yPerColumn, dy] = affine;
  const skewed =
    Math.abs(xPerRow * height) > MAX_SKEW_CELLS * Math.abs(dx) ||
    Math.abs(yPerColumn * width) > MAX_SKEW_CELLS * Math.abs(dy);
  const southUp = !skewed && dy > 0;
  const eastFirst = !skewed && dx < 0;
  const georeference: Georeference = {
    origin: [x + (eastFirst ? width * dx : 0), y + (southUp ? height * dy : 0)],
    step: [Math.abs(dx), Math.abs(dy)],
    frame: frameOf(geoKeys ?? {}),
    ...(geoKeys && { geoKeys }),
  };
  return { georeference, southUp, eastFirst, rotated: skewed ? affine : undefined };
}

export function hasCoordinateSystem(keys: GeoKeys | undefined): boolean {
  return frameOf(keys ?? {}) !== 'local';
}

export function frameOf(keys: GeoKeys): Georeference['frame'] {
  const model = numberKey(keys, 'GTModelTypeGeoKey');
  const system = numberKey(keys, 'ProjectedCSTypeGeoKey');
  if (model === MODEL_GEOGRAPHIC) return degrees(keys);
  if (MERCATOR_CODES.includes(system ?? 0) || isWebMercatorName(keys) || isWorldMercator(keys)) return 'mercator';
  const cited = `${keys.GTCitationGeoKey} ${keys.PCSCitationGeoKey}`.includes('PROJCS[');
  if (model === MODEL_PROJECTED || system !== undefined || cited) return 'projected';
  return keys.GeographicTypeGeoKey === undefined ? 'local' : degrees(keys);
}

/** Spelt out in keys: the Earth in metres, true to scale on the equator and counted from there. */
function isWorldMercator(keys: GeoKeys): boolean {
  const usual = {
    ProjScaleAtNatOriginGeoKey: 1,
    ProjStdParallel1GeoKey: 0,
    ProjNatOriginLatGeoKey: 0,
    ProjFalseNorthingGeoKey: 0,
    ProjLinearUnitsGeoKey: UNIT_METRE,
  };
  return (
    keys.ProjCoordTransGeoKey === METHOD_MERCATOR &&
    Math.abs(ellipsoidOf(keys).radiusM / WGS84_RADIUS_M - 1) < 0.002 &&
    Object.entries(usual).every(([name, value]) => (keys[name] ?? value) === value)
  );
}

function degrees(keys: GeoKeys): 'degrees' {
  const unit = numberKey(keys, 'GeogAngularUnitsGeoKey');
  const unitRadians = numberKey(keys, 'GeogAngularUnitSizeGeoKey') ?? 0;
  if (unit === undefined || DEGREE_CODES.includes(unit) || Math.abs(unitRadians - Math.PI / 180) < 1e-9)
    return 'degrees';
  throw new InputError(
    `The map's angles are not in degrees (EPSG unit ${unit}). Reproject it, for example with gdalwarp -t_srs EPSG:4326.`,
  );
}
