/**
 * Writes the TIFF by hand. The geotiff library's writer allocates a buffer for every sample, overflows a header of
 * more than 1000 bytes, and moves a map that has no EPSG code to (−180°, 90°).
 */

import type { Georeference, Grid } from '../../core/grid.ts';
import { checkValueCount, georeferenceOf } from '../../core/grid.ts';
import {
  type GeoKeys,
  looksLikeDegrees,
  MODEL_PROJECTED,
  PIXEL_IS_AREA,
  PIXEL_IS_POINT,
  UNIT_METRE,
  WGS84_KEYS,
} from './georeference.ts';
import { CELL_SIZE_ITEM } from './geotiff-metadata.ts';
import { bytesOf, type Pieces } from './pieces.ts';

/** A tag's number and values. The array's type decides the field type, and bytes are text. */
type Field = readonly [tag: number, values: Uint8Array | Uint16Array | Uint32Array | Float64Array];

const FIELD_TYPE_BY_SIZE: Readonly<Record<number, number>> = { 1: 2, 2: 3, 4: 4, 8: 12 };
const GEO_KEY_DIRECTORY = 34735;
const GEO_DOUBLES = 34736;
const GEO_TEXT = 34737;
const HEADER_BYTES = 8;
const ENTRY_BYTES = 12;
/** Lets other programs read a window without loading the whole map. */
const STRIP_BYTES = 1 << 16;
const PIECE_CELLS = 1 << 18;
const USUAL_NODATA = -9999;

type Band = Float32Array | Uint32Array | Uint16Array | Uint8Array;

/** An uncompressed, one-band GeoTIFF on the grid's georeference. NaN in a float layer becomes nodata. */
export async function writeGeoTiff(
  grid: Grid,
  values: Float32Array | Uint32Array | Uint8Array,
): Promise<Uint8Array<ArrayBuffer>> {
  const { header, nodata } = await headerOf(grid, values);
  const file = new Uint8Array(header.length + values.byteLength);
  file.set(header);
  file.set(bytesOf(values), header.length);
  if (nodata !== undefined) markVoids(new Float32Array(file.buffer, header.length), nodata);
  return file;
}

/** `marker` is the nodata value to try first. */
export async function* streamGeoTiff(grid: Grid, values: Band, marker?: number): Pieces {
  const { header, nodata } = await headerOf(grid, values, marker);
  yield header;
  for (let first = 0; first < values.length; first += PIECE_CELLS) {
    const piece = values.subarray(first, first + PIECE_CELLS);
    yield bytesOf(nodata === undefined ? piece : markVoids(new Float32Array(piece), nodata));
  }
}

/** A named band of bytes for each. A row holds all of one pixel's bands, and then the next pixel's. */
export async function* streamBands(grid: Grid, names: readonly string[], rowAt: (y: number) => Uint8Array): Pieces {
  yield await headerFor(grid, { bytes: 1, float: false, names });
  for (let y = 0; y < grid.height; y++) yield rowAt(y);
}

/** GDAL unescapes a value twice. */
function bandItem(name: string, band: number): string {
  const value = name.replace(/[^ -~]|[&<>"]/gu, (character) => `&amp;#${character.codePointAt(0)};`);
  return `<Item name="DESCRIPTION" sample="${band}" role="description">${value}</Item>`;
}

function markVoids(cells: Float32Array, nodata: number): Float32Array {
  for (let i = 0; i < cells.length; i++) if (Number.isNaN(cells[i])) cells[i] = nodata;
  return cells;
}

async function headerOf(
  grid: Grid,
  values: Band,
  marker = grid.georeference?.nodata,
): Promise<{ header: Uint8Array; nodata?: number }> {
  checkValueCount(grid.width, grid.height, values.length);
  const float = values instanceof Float32Array;
  const nodata = float ? chooseNodata(values, marker) : undefined;
  return { header: await headerFor(grid, { bytes: values.BYTES_PER_ELEMENT, float, nodata }), nodata };
}

interface Samples {
  readonly bytes: number;
  readonly float: boolean;
  readonly nodata?: number;
  /** Without them there is one band. */
  readonly names?: readonly string[];
}

/** All that comes before the pixels. */
async function headerFor(grid: Grid, { bytes, float, nodata, names = [] }: Samples): Promise<Uint8Array> {
  const { width, height } = grid;
  const bands = Math.max(names.length, 1);
  const rowBytes = width * bands * bytes;
  const rowsPerStrip = Math.min(height, Math.max(1, Math.floor(STRIP_BYTES / rowBytes)));
  const stripOffsets = new Uint32Array(Math.ceil(height / rowsPerStrip));
  const stripBytes = stripOffsets.map((_, strip) => Math.min(rowsPerStrip, height - strip * rowsPerStrip) * rowBytes);
  const fields: Field[] = [
    [256, Uint32Array.of(width)],
    [257, Uint32Array.of(height)],
    [258, new Uint16Array(bands).fill(8 * bytes)],
    [259, Uint16Array.of(1)], // Uncompressed
    [262, Uint16Array.of(1)], // Black is zero
    [273, stripOffsets],
    [277, Uint16Array.of(bands)],
    [278, Uint32Array.of(rowsPerStrip)],
    [279, stripBytes],
    [284, Uint16Array.of(1)], // Not planar
    ...(bands > 1 ? [[338, new Uint16Array(bands - 1)] as const] : []), // The others are no alpha
    [339, new Uint16Array(bands).fill(float ? 3 : 1)], // Float or unsigned
    ...(await geoFields(grid)),
  ];
  const given = givenCellSizeText(grid);
  const items = [...(given ? [`<Item name="${CELL_SIZE_ITEM}">${given}</Item>`] : []), ...names.map(bandItem)];
  if (items.length > 0) fields.push([42112, text(`<GDALMetadata>${items.join('')}</GDALMetadata>`)]);
  if (nodata !== undefined) fields.push([42113, text(String(nodata).toLowerCase())]);

  const pixelsStart = fields.reduce((end, [, data]) => end + spilledBytes(data), directoryEnd(fields));
  for (let strip = 0; strip < stripOffsets.length; strip++) {
    stripOffsets[strip] = pixelsStart + strip * rowsPerStrip * rowBytes;
  }
  const header = new Uint8Array(pixelsStart);
  writeDirectory(header, fields);
  return header;
}

/** The value of `CELL_SIZE_ITEM`, if the grid needs one. */
export function givenCellSizeText({ cellSizeM, georeference }: Grid): string | undefined {
  return georeference?.cellSizeGiven ? [...cellSizeM, ...georeference.step].join(' ') : undefined;
}

/** The input's marker unless a real value equals it. NaN, which equals nothing, is the last resort. */
export function chooseNodata(values: Float32Array, kept: number | undefined): number | undefined {
  if (kept === undefined && !values.includes(NaN)) return undefined;
  const candidates = [Math.fround(kept ?? USUAL_NODATA), USUAL_NODATA];
  return candidates.find((marker) => Math.abs(marker) !== Infinity && values.indexOf(marker) < 0) ?? NaN;
}

async function geoFields(grid: Grid): Promise<Field[]> {
  const georeference = georeferenceOf(grid);
  const { origin, step } = georeference;
  const keys: GeoKeys = {
    GTRasterTypeGeoKey: PIXEL_IS_AREA,
    ...impliedKeys(grid, georeference),
    ...georeference.geoKeys,
  };
  const inset = keys.GTRasterTypeGeoKey === PIXEL_IS_POINT ? 0.5 : 0;
  const place: Field[] = [
    [33550, Float64Array.of(step[0], step[1], 0)],
    [33922, Float64Array.of(0, 0, 0, origin[0] + inset * step[0], origin[1] - inset * step[1], 0)],
  ];
  // GDAL invents an unnamed coordinate system for any file that has keys.
  return Object.keys(keys).length === 1 && inset === 0 ? place : [...place, ...(await keyFields(keys))];
}

/** The keys that make a frame read back as itself, where the grid brings no coordinate system. */
function impliedKeys(grid: Grid, georeference: Georeference): GeoKeys {
  const { frame, geoKeys = {} } = georeference;
  if (Object.keys(geoKeys).some((name) => /^(Geog|Proj|PCS)/.test(name))) return {};
  if (frame === 'degrees') return WGS84_KEYS;
  if (frame === 'mercator') return { GTModelTypeGeoKey: MODEL_PROJECTED, ProjectedCSTypeGeoKey: 3857 };
  const needsUnit = !grid.georeference || looksLikeDegrees(georeference, grid.width, grid.height);
  return needsUnit ? { GTCitationGeoKey: 'Local metres', ProjLinearUnitsGeoKey: UNIT_METRE } : {};
}

async function keyFields(keys: GeoKeys): Promise<Field[]> {
  const { globals } = await import('geotiff');
  const entries: number[] = [];
  const doubles: number[] = [];
  let citations = '';
  // Integer properties come out in ascending order, which the directory requires.
  for (const [number, name] of Object.entries(globals.geoKeyNames)) {
    const id = Number(number);
    const value = keys[name];
    if (value === undefined) continue;
    if (typeof value === 'string') {
      entries.push(id, GEO_TEXT, value.length + 1, citations.length);
      citations += `${value}|`;
    } else if (typeof value === 'number' && !holdsDoubles(id)) {
      entries.push(id, 0, 1, value);
    } else {
      const list = [value].flat();
      entries.push(id, GEO_DOUBLES, list.length, doubles.length);
      doubles.push(...list);
    }
  }
  // GDAL reports a vertical system only from revision 1.1 on.
  const minorRevision = keys.VerticalCSTypeGeoKey === undefined ? 0 : 1;
  const fields: Field[] = [[GEO_KEY_DIRECTORY, Uint16Array.of(1, 1, minorRevision, entries.length / 4, ...entries)]];
  if (doubles.length > 0) fields.push([GEO_DOUBLES, Float64Array.from(doubles)]);
  if (citations) fields.push([GEO_TEXT, text(citations)]);
  return fields;
}

/** Unit sizes, the ellipsoid, the datum shift and a projection's parameters. The other numeric keys are codes. */
function holdsDoubles(keyId: number): boolean {
  return [2053, 2055, 2057, 2058, 2059, 2061, 2062].includes(keyId) || (keyId >= 3077 && keyId <= 3096);
}

/** One byte a character, so that offsets into the string hold in the file. */
function text(value: string): Uint8Array {
  return new TextEncoder().encode(`${value.replace(/[\u0080-\uffff]/g, '?')}\0`);
}

function aligned(bytes: number): number {
  return Math.ceil(bytes / 8) * 8;
}

/** Values of up to four bytes lie in their entry, and longer ones after the directory. */
function spilledBytes(data: ArrayBufferView): number {
  return data.byteLength > 4 ? aligned(data.byteLength) : 0;
}

/** A directory is a count, the entries, and a link to the next directory. */
function directoryEnd(fields: readonly Field[]): number {
  return aligned(HEADER_BYTES + 2 + ENTRY_BYTES * fields.length + 4);
}

function writeDirectory(file: Uint8Array, fields: readonly Field[]): void {
  const view = new DataView(file.buffer);
  file.set(text('II*'));
  view.setUint32(4, HEADER_BYTES, true);
  view.setUint16(HEADER_BYTES, fields.length, true);
  let spill = directoryEnd(fields);
  fields.forEach(([tag, data], i) => {
    const entry = HEADER_BYTES + 2 + ENTRY_BYTES * i;
    view.setUint16(entry, tag, true);
    view.setUint16(entry + 2, FIELD_TYPE_BY_SIZE[data.BYTES_PER_ELEMENT], true);
    view.setUint32(entry + 4, data.length, true);
    const spills = spilledBytes(data) > 0;
    if (spills) view.setUint32(entry + 8, spill, true);
    file.set(bytesOf(data), spills ? spill : entry + 8);
    spill += spilledBytes(data);
  });
}
