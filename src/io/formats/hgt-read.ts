import { InputError } from '../../core/errors.ts';
import type { Georeference, Size } from '../../core/grid.ts';
import { PIXEL_IS_POINT, WGS84_KEYS } from './georeference.ts';
import { ALREADY_METRES, type Raster, sampledRows } from './raster.ts';

/** The nominal spacing of 3″ and 1″ tiles. Beyond 50° of latitude, some 1″ tiles have every second column. */
const TILES = [
  { width: 1201, height: 1201, cellSizeM: 90 },
  { width: 3601, height: 3601, cellSizeM: 30 },
  { width: 1801, height: 3601, cellSizeM: 30 },
];
const VOID = -32768;

/** A tile has no header. A raw file can have the same length but the other byte order, so its name rules it out. */
export function isHgt(bytes: Uint8Array, name = ''): boolean {
  return /\.hgt$/i.test(name) || (tileOf(bytes) !== undefined && !/\.(raw|r8|r16|r32|bil|png|tiff?|asc)$/i.test(name));
}

export function readHgt(bytes: Uint8Array, name = ''): Raster {
  const tile = tileOf(bytes);
  if (!tile) {
    const lengths = TILES.map(({ width, height }) => `${2 * width * height} (${width}×${height})`).join(' or ');
    throw new InputError(
      `The file has ${bytes.length} bytes, but an SRTM tile has ${lengths}. It may be cut short: download it again.`,
    );
  }
  const { width, height, cellSizeM } = tile;
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const georeference = placeByName(name, tile);
  return {
    format: 'SRTM',
    width,
    height,
    rows: (window) => sampledRows(width, window, (cell) => view.getInt16(2 * cell)),
    toMetres: ALREADY_METRES,
    nodata: VOID,
    georeference,
    cell: { sizeM: [cellSizeM, cellSizeM], stated: false },
    warnings: georeference ? [] : ['The name does not say where the tile lies. Name it like N57E011.hgt to place it.'],
  };
}

function tileOf(bytes: Uint8Array): (typeof TILES)[number] | undefined {
  return TILES.find(({ width, height }) => bytes.length === 2 * width * height);
}

/** The name gives the centre of the south-west sample. */
function placeByName(name: string, { width, height }: Size): Georeference | undefined {
  const match = /([NS])(\d\d)_?([EW])(\d\d\d)(?!\d)[^/\\]*$/.exec(name.toUpperCase());
  if (!match) return undefined;
  const south = Number(match[2]) * (match[1] === 'S' ? -1 : 1);
  const west = Number(match[4]) * (match[3] === 'W' ? -1 : 1);
  if (south < -90 || south >= 90 || Math.abs(west) > 180) return undefined;
  const step = [1 / (width - 1), 1 / (height - 1)] as const;
  return {
    origin: [west - step[0] / 2, south + 1 + step[1] / 2],
    step,
    frame: 'degrees',
    geoKeys: { ...WGS84_KEYS, GTRasterTypeGeoKey: PIXEL_IS_POINT },
  };
}
