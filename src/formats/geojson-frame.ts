/** Where a grid's cells lie in a GeoJSON file. */
import { messageOf } from '../core/errors.ts';
import type { Georeference, Grid, Point } from '../core/grid.ts';
import { clamp } from '../core/math.ts';
import { type GeoKeys, georeferenceOf, MODEL_PROJECTED, numberKey } from './georeference.ts';
import type { Pair } from './raster.ts';

export interface VectorFrame {
  readonly grid: Grid;
  /** Longitude and latitude, or else the coordinates of the map's GeoTIFFs. */
  place(point: Point): Pair;
  /** Rows and columns are curves in this frame. */
  readonly curved: boolean;
  readonly warnings: readonly string[];
}

interface Converter {
  convert(position: Pair): Pair;
  readonly warnings: readonly string[];
}

const WGS84 = 4326;
const USER_DEFINED = 32767;
const WEB_MERCATOR_KEYS: GeoKeys = { GTModelTypeGeoKey: MODEL_PROJECTED, ProjectedCSTypeGeoKey: 3857 };
/** Common datums whose shifts the keys library lacks and proj4 has: how a file cites each, and proj4's name for it. */
const CITED_DATUMS: readonly (readonly [RegExp, string])[] = [
  [/OSGB ?(19)?36/, 'osgb36'],
  [/CH1903/, 'ch1903'],
  [/DHDN/, 'potsdam'],
  [/Amersfoort/, 'amersfoort'],
];
/** Datums on these ellipsoids lie within a metre or two of WGS 84. */
const MODERN_ELLIPSOID = /\+ellps=(WGS84|GRS80)|\+a=6378137\b/;
const UNSHIFTED =
  "The map's datum has no known shift to WGS 84, so the GeoJSON keeps that datum's longitudes and latitudes, and may " +
  'lie hundreds of metres from other maps. Reproject the input first, for example with gdalwarp -t_srs.';
/** A nanodegree is a hundredth of the smallest cell, and so is this part of a metre or a foot. */
const STEPS_PER_DEGREE = 1e9;
const STEPS_PER_MAP_UNIT = 1e4;

function epsgCode(keys: GeoKeys | undefined, name: string): number | undefined {
  const code = numberKey(keys, name);
  return code && code !== USER_DEFINED ? code : undefined;
}

/** The keys to convert from. There are none for degrees that need no change of datum, or have no known one. */
function sourceKeys({ frame, geoKeys = {} }: Georeference): GeoKeys | undefined {
  if (frame === 'degrees') return (epsgCode(geoKeys, 'GeographicTypeGeoKey') ?? WGS84) === WGS84 ? undefined : geoKeys;
  const coded = epsgCode(geoKeys, 'ProjectedCSTypeGeoKey') !== undefined;
  if (frame === 'mercator' && !coded) return WEB_MERCATOR_KEYS;
  // Given a code for each, the library takes the geographic system and drops the projection.
  const dropped = coded ? /^(Vertical|GeographicType)/ : /^Vertical/;
  return Object.fromEntries(Object.entries(geoKeys).filter(([name]) => !dropped.test(name)));
}

async function converterFrom(keys: GeoKeys, projected: boolean): Promise<Converter> {
  const [{ toProj4 }, { default: proj4 }] = await Promise.all([import('geotiff-geokeys-to-proj4'), import('proj4')]);
  const source = toProj4(keys as Parameters<typeof toProj4>[0]);
  const unknown = Object.keys(source.errors).some((name) => /NotSupported|NotDefined/.test(name));
  if (unknown || (projected && /\+proj=longlat/.test(source.proj4))) throw new Error('it is not a known one');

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

function rounded([x, y]: Pair, steps: number): Pair {
  return [Math.round(x * steps) / steps, Math.round(y * steps) / steps];
}

export async function vectorFrame(grid: Grid): Promise<VectorFrame> {
  const georeference = georeferenceOf(grid);
  const { origin, step, frame } = georeference;
  const onMap = ([x, y]: Point): Pair => [origin[0] + (x + 0.5) * step[0], origin[1] - (y + 0.5) * step[1]];
  const own = { grid, curved: false, place: (point: Point) => rounded(onMap(point), STEPS_PER_MAP_UNIT) };
  if (frame === 'local') return { ...own, warnings: [] };

  try {
    const keys = sourceKeys(georeference);
    const converter = keys && (await converterFrom(keys, frame !== 'degrees'));
    const onGlobe = (point: Point): Pair => {
      const [x, y] = onMap(point);
      const position: Pair = [x, frame === 'degrees' ? clamp(y, -90, 90) : y];
      return converter?.convert(position) ?? position;
    };
    const [east, south] = [grid.width - 0.5, grid.height - 0.5];
    const corners = [-0.5, east].flatMap((x) => [-0.5, south].flatMap((y) => onGlobe([x, y])));
    const [centre] = onGlobe([(grid.width - 1) / 2, (grid.height - 1) / 2]);
    if (![centre, ...corners].every(Number.isFinite)) throw new Error('the map reaches beyond its projection');
    const shift = Math.abs(centre) > 180 ? 360 * Math.round(centre / 360) : 0;
    const place = (point: Point): Pair => {
      const [longitude, latitude] = onGlobe(point);
      // Longitudes run on past ±180°, so that no line jumps across the globe.
      const near = frame === 'degrees' ? onMap(point)[0] : centre;
      const turns = Math.round((longitude - near) / (360 + 1 / STEPS_PER_DEGREE));
      return rounded([longitude - 360 * turns - shift, latitude], STEPS_PER_DEGREE);
    };
    return { grid, curved: frame === 'projected', place, warnings: converter?.warnings ?? [] };
  } catch (error) {
    const warning =
      `The map's coordinate system cannot be converted to longitude and latitude (${messageOf(error)}), so the ` +
      'GeoJSON is in the coordinates of the GeoTIFFs. Assign their system to it, for example with ogr2ogr -a_srs.';
    const inDegrees = (point: Point): Pair => rounded(onMap(point), STEPS_PER_DEGREE);
    return { ...own, ...(frame === 'degrees' && { place: inDegrees }), warnings: [warning] };
  }
}
