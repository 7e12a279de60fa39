import type { Georeference } from '../../core/grid.ts';
import type { Pair } from './raster.ts';

export type GeoKeys = NonNullable<Georeference['geoKeys']>;

/** Values of GeoTIFF keys, from the OGC GeoTIFF standard and the EPSG dataset. */
export const MODEL_PROJECTED = 1;
export const MODEL_GEOGRAPHIC = 2;
export const PIXEL_IS_AREA = 1;
export const PIXEL_IS_POINT = 2;
export const UNIT_METRE = 9001;
export const WGS84_KEYS: GeoKeys = { GTModelTypeGeoKey: MODEL_GEOGRAPHIC, GeographicTypeGeoKey: 4326 };

export const FOOT_M = 0.3048;
export const US_SURVEY_FOOT_M = 1200 / 3937;

export const WGS84_RADIUS_M = 6_378_137;
const WGS84_FLATTENING = 1 / 298.257223563;
const RADIANS_PER_DEGREE = Math.PI / 180;
/** Coarser cells in degrees are rare, and cells of half a metre near a local origin are not. */
const MAX_GUESSED_STEP_DEGREES = 0.25;

export function numberKey(keys: GeoKeys | undefined, name: string): number | undefined {
  const value = keys?.[name];
  return typeof value === 'number' ? value : undefined;
}

/** How GDAL and ArcGIS name Web Mercator when they write no code. */
export function isWebMercatorName(keys: GeoKeys): boolean {
  const name = `${keys.GTCitationGeoKey} ${keys.PCSCitationGeoKey}`;
  return /pseudo.mercator|web.mercator|mercator.auxiliary.sphere/i.test(name);
}

/** Of a map in Mercator's projection: whether it is on the web's sphere, and not on an ellipsoid. */
export function isWebMercator(keys: GeoKeys = {}): boolean {
  const spelt = keys.ProjCoordTransGeoKey !== undefined || keys.ProjectedCSTypeGeoKey === 3395;
  return !spelt || isWebMercatorName(keys) || keys.ProjectedCSTypeGeoKey === 3857;
}

/** Whether coordinates that come with no coordinate system are more likely degrees than metres. */
export function looksLikeDegrees({ origin, step }: Georeference, width: number, height: number): boolean {
  const [west, north] = origin;
  const east = west + width * step[0];
  const south = north - height * step[1];
  const onGlobe = west >= -180 - step[0] && east <= 360 + step[0] && south >= -90 - step[1] && north <= 90 + step[1];
  const wholeGlobe = Math.abs(east - west - 360) <= step[0] && Math.abs(north + south) <= step[1];
  // Local grids start at (0, 0); one that does is in degrees only if its cells would be under a centimetre.
  const atZero = Math.abs(west) < step[0] && Math.min(Math.abs(south), Math.abs(north)) < step[1];
  const largestStep = Math.max(...step);
  return onGlobe && (wholeGlobe || (atZero ? largestStep < 0.01 : largestStep <= MAX_GUESSED_STEP_DEGREES));
}

/** The file's own if it gives one, as maps of other planets do. */
export function ellipsoidOf(keys: GeoKeys | undefined): { radiusM: number; eccentricity2: number } {
  const radiusM = numberKey(keys, 'GeogSemiMajorAxisGeoKey') ?? WGS84_RADIUS_M;
  const polarRadiusM = numberKey(keys, 'GeogSemiMinorAxisGeoKey');
  const inverseFlattening = numberKey(keys, 'GeogInvFlatteningGeoKey');
  let flattening = WGS84_FLATTENING;
  if (polarRadiusM !== undefined) flattening = 1 - polarRadiusM / radiusM;
  else if (inverseFlattening !== undefined) flattening = inverseFlattening === 0 ? 0 : 1 / inverseFlattening;
  return { radiusM, eccentricity2: flattening * (2 - flattening) };
}

/** Along the parallel and along the meridian. */
export function metresPerDegree(latitudeDegrees: number, keys: GeoKeys | undefined): Pair {
  const { radiusM, eccentricity2 } = ellipsoidOf(keys);
  const latitude = latitudeDegrees * RADIANS_PER_DEGREE;
  const w2 = 1 - eccentricity2 * Math.sin(latitude) ** 2;
  const normalM = (radiusM / Math.sqrt(w2)) * RADIANS_PER_DEGREE;
  return [normalM * Math.cos(latitude), (normalM * (1 - eccentricity2)) / w2];
}
