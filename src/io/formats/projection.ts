/** What a map's coordinate system says: its units, where its points lie on the globe, and its scale there. */
import { InputError } from '../../core/errors.ts';
import type { Georeference } from '../../core/grid.ts';
import { radians } from '../../core/math.ts';
import {
  ellipsoidOf,
  FOOT_M,
  type GeoKeys,
  isWebMercator,
  MODEL_PROJECTED,
  numberKey,
  UNIT_METRE,
  US_SURVEY_FOOT_M,
} from './georeference.ts';
import type { Pair } from './raster.ts';

export interface Converter {
  /** To longitude and latitude. */
  convert(position: Pair): Pair;
  readonly warnings: readonly string[];
}

const WGS84 = 4326;
const USER_DEFINED = 32767;
const WEB_MERCATOR_KEYS: GeoKeys = { GTModelTypeGeoKey: MODEL_PROJECTED, ProjectedCSTypeGeoKey: 3857 };
const UNITS_M: Readonly<Record<number, number>> = { [UNIT_METRE]: 1, 9002: FOOT_M, 9003: US_SURVEY_FOOT_M };
/** Common datums whose shifts the keys library lacks and proj4 has: how a file cites each, and proj4's name for it. */
const CITED_DATUMS: readonly (readonly [RegExp, string])[] = [
  [/OSGB[ _]?(19)?36/, 'osgb36'],
  [/CH1903/, 'ch1903'],
  [/DHDN/, 'potsdam'],
  [/Amersfoort/, 'amersfoort'],
];
/** Datums on these ellipsoids lie within a metre or two of WGS 84. */
const MODERN_ELLIPSOID = /\+ellps=(WGS84|GRS80)|\+a=6378137\b/;
const UNSHIFTED =
  "The map's datum has no known shift to WGS 84, so the GeoJSON keeps that datum's longitudes and latitudes, and may " +
  'lie hundreds of metres from other maps. Reproject the input first, for example with gdalwarp -t_srs.';
/** Those that proj4 and the keys library work out as PROJ does. Polar and world projections differ, and go to GDAL. */
const PROJ4_METHODS = ['longlat', 'tmerc', 'utm', 'lcc', 'aea', 'laea', 'merc', 'sterea', 'somerc'];
/** The scale is measured across twice this many map units: far enough for rounding, and too near for curvature. */
const SCALE_REACH = 100;

async function describe(keys: GeoKeys): Promise<ReturnType<typeof import('geotiff-geokeys-to-proj4').toProj4>> {
  const { toProj4 } = await import('geotiff-geokeys-to-proj4');
  return toProj4(keys as Parameters<typeof toProj4>[0]);
}

function epsgCode(keys: GeoKeys | undefined, name: string): number | undefined {
  const code = numberKey(keys, name);
  return code && code !== USER_DEFINED ? code : undefined;
}

/** Metres in a unit of a projected or local map's coordinates. */
export async function mapUnitM(keys: GeoKeys | undefined): Promise<number> {
  const unit = numberKey(keys, 'ProjLinearUnitsGeoKey');
  const system = epsgCode(keys, 'ProjectedCSTypeGeoKey');
  if (unit === undefined) {
    if (system === undefined) return 1;
    const { proj4 } = await describe({ GTModelTypeGeoKey: MODEL_PROJECTED, ProjectedCSTypeGeoKey: system });
    return Number(/\+to_meter=(\S+)/.exec(proj4)?.[1] ?? 1);
  }
  const stated = UNITS_M[unit] ?? numberKey(keys, 'ProjLinearUnitSizeGeoKey');
  if (stated !== undefined) return stated;
  const { conversionParameters } = await describe({ ...WEB_MERCATOR_KEYS, ProjLinearUnitsGeoKey: unit });
  if (conversionParameters.x !== 1) return conversionParameters.x;
  throw new InputError(
    `The map is measured in a unit that is not read (EPSG ${unit}). Reproject it to metres, for example with gdalwarp -t_srs.`,
  );
}

/** Metres in a unit of height, if the keys give one. */
export async function verticalUnitM(keys: GeoKeys | undefined): Promise<number | undefined> {
  const unit = epsgCode(keys, 'VerticalUnitsGeoKey');
  if (unit !== undefined)
    return UNITS_M[unit] ?? (await describe({ VerticalUnitsGeoKey: unit })).conversionParameters.z;
  const system = epsgCode(keys, 'VerticalCSTypeGeoKey');
  return system && (await describe({ VerticalCSTypeGeoKey: system })).conversionParameters.z;
}

/** The keys to convert from. There are none for degrees that need no change of datum, or have no known one. */
function sourceKeys({ frame, geoKeys = {} }: Georeference): GeoKeys | undefined {
  if (frame === 'degrees') return (epsgCode(geoKeys, 'GeographicTypeGeoKey') ?? WGS84) === WGS84 ? undefined : geoKeys;
  const coded = epsgCode(geoKeys, 'ProjectedCSTypeGeoKey') !== undefined;
  if (frame === 'mercator' && !coded && isWebMercator(geoKeys)) return WEB_MERCATOR_KEYS;
  // Given a code for each, the library takes the geographic system and drops the projection.
  const dropped = coded ? /^(Vertical|GeographicType)/ : /^Vertical/;
  return Object.fromEntries(Object.entries(geoKeys).filter(([name]) => !dropped.test(name)));
}

/** Undefined for a system that proj4 does not have. */
async function proj4Converter(keys: GeoKeys, projected: boolean): Promise<Converter | undefined> {
  const [source, { default: proj4 }] = await Promise.all([describe(keys), import('proj4')]);
  const unknown = Object.keys(source.errors).some((name) => /NotSupported|NotDefined/.test(name));
  const method = /\+proj=(\S+)/.exec(source.proj4)?.[1] ?? '';
  if (unknown || (projected && method === 'longlat') || !PROJ4_METHODS.includes(method)) return undefined;

  // A GeoTIFF's x is its easting whatever order the system gives its axes, and grids of datum shifts are not at hand.
  let definition = source.proj4.replace(/\+(axis=ne|nadgrids=(?!@null))\S*/g, '');
  // Where the keys name a unit, the library converts it and also leaves it in the definition.
  if (source.conversionParameters.x !== 1) definition = definition.replace(/\+(to_meter|units)=\S+/g, '');
  const shifted = definition.includes('+towgs84') || MODERN_ELLIPSOID.test(definition);
  const datum = shifted ? undefined : CITED_DATUMS.find(([name]) => name.test(Object.values(keys).join()))?.[1];
  const { forward } = proj4(datum ? `${definition} +datum=${datum}` : definition, 'WGS84');
  return {
    convert([x, y]) {
      const converted = source.convertCoordinates({ x, y, z: 0 });
      const [longitude, latitude] = forward([converted.x, converted.y]);
      return [longitude, latitude];
    },
    warnings: shifted || datum ? [] : [UNSHIFTED],
  };
}

/** proj4 is small and has the common systems; GDAL has the rest. It throws for a system that neither has. */
export async function converterOf(georeference: Georeference): Promise<Converter> {
  const keys = sourceKeys(georeference);
  if (!keys) return { convert: (position) => position, warnings: [] };
  const converter = await proj4Converter(keys, georeference.frame !== 'degrees');
  if (converter) return converter;
  const [{ wktOf }, { loadGdal }] = await Promise.all([import('./wkt.ts'), import('./gdal.ts')]);
  return { convert: (await loadGdal()).toLongitudeLatitude(await wktOf(georeference)), warnings: [] };
}

/** Ground metres in a map unit, east and north, at a point of a projected map. Undefined where that cannot be told. */
export async function groundScaleAt(georeference: Georeference, [x, y]: Pair): Promise<Pair | undefined> {
  const { radiusM, eccentricity2 } = ellipsoidOf(georeference.geoKeys);
  try {
    const { convert } = await converterOf(georeference);
    // Straight lines through space have no trouble with a pole or the date line.
    const inSpace = (position: Pair): number[] => {
      const [longitude, latitude] = convert(position).map(radians);
      const normalM = radiusM / Math.sqrt(1 - eccentricity2 * Math.sin(latitude) ** 2);
      const axisM = normalM * Math.cos(latitude);
      return [
        axisM * Math.cos(longitude),
        axisM * Math.sin(longitude),
        normalM * (1 - eccentricity2) * Math.sin(latitude),
      ];
    };
    const along = (dx: number, dy: number): number => {
      const [from, to] = [inSpace([x - dx, y - dy]), inSpace([x + dx, y + dy])];
      return Number((Math.hypot(...from.map((value, i) => to[i] - value)) / (2 * SCALE_REACH)).toPrecision(6));
    };
    const scale: Pair = [along(SCALE_REACH, 0), along(0, SCALE_REACH)];
    return scale.every((side) => side > 0 && Number.isFinite(side)) ? scale : undefined;
  } catch {
    return undefined;
  }
}
