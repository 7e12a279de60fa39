/** Writes PNG a row at a time. `fast-png` holds several copies of a picture, and cannot mark a grey as transparent. */

import type { Size } from '../../core/grid.ts';
import { checkValueCount } from '../../core/grid.ts';
import type { Heightmap } from '../../core/heightmap.ts';
import { georeferenceJson } from './georeference-schema.ts';
import { type Coding, encodeHeights } from './height-codes.ts';
import { heightRow, type Pieces } from './pieces.ts';
import { type Chunk, encodeChunk, PNG_SIGNATURE, viewOf } from './png-chunks.ts';
import { encodeNotes } from './png-notes.ts';

const COLOUR_TYPES: Readonly<Record<number, number>> = { 1: 0, 3: 2, 4: 6 };
/** Each byte is stored as its difference from the one above. */
const FILTER_UP = 2;
const BAND_BYTES = 1 << 20;

/** Top row first: 8-bit grey, RGB or RGBA, or 16-bit grey. */
export interface Pixels extends Size {
  readonly channels: number;
  readonly data: Uint8Array | Uint8ClampedArray | Uint16Array;
}

interface Shape extends Size {
  readonly channels: number;
  readonly depth: number;
}

function bigEndian(codes: Uint16Array): Uint8Array {
  const bytes = new Uint8Array(codes.byteLength);
  for (let i = 0; i < codes.length; i++) {
    bytes[2 * i] = codes[i] >> 8;
    bytes[2 * i + 1] = codes[i];
  }
  return bytes;
}

async function* encode(
  { width, height, channels, depth }: Shape,
  rowAt: (y: number) => Pixels['data'],
  extras: readonly Chunk[] = [],
): AsyncGenerator<Uint8Array> {
  const header = Uint8Array.of(0, 0, 0, 0, 0, 0, 0, 0, depth, COLOUR_TYPES[channels], 0, 0, 0);
  viewOf(header).setUint32(0, width);
  viewOf(header).setUint32(4, height);
  yield Uint8Array.from(PNG_SIGNATURE, (character) => character.charCodeAt(0));
  yield* [{ type: 'IHDR', data: header }, ...extras].map(encodeChunk);

  const { Deflate } = await import('pako');
  const ready: Uint8Array[] = [];
  const deflater = new Deflate({ level: 3, chunkSize: BAND_BYTES });
  deflater.onData = (data: Uint8Array): void => void ready.push(encodeChunk({ type: 'IDAT', data }));
  const rowBytes = (width * channels * depth) / 8;
  const bandRows = Math.ceil(BAND_BYTES / rowBytes);
  let above: ArrayLike<number> = new Uint8Array(rowBytes);
  for (let top = 0; top < height; top += bandRows) {
    const end = Math.min(height, top + bandRows);
    const band = new Uint8Array((end - top) * (rowBytes + 1));
    for (let y = top, at = 0; y < end; y++) {
      const values = rowAt(y);
      const row = values instanceof Uint16Array ? bigEndian(values) : values;
      band[at++] = FILTER_UP;
      for (let i = 0; i < rowBytes; i++) band[at++] = row[i] - above[i];
      above = row;
    }
    deflater.push(band, end === height);
    yield* ready.splice(0);
  }
  yield encodeChunk({ type: 'IEND', data: new Uint8Array() });
}

/** A 16-bit grey PNG that reads back with no options. */
export function streamHeightPng(map: Heightmap, coding: Coding): Pieces {
  const { width, height, cellSizeM } = map.grid;
  const { rangeM, voidCode } = coding;
  const georeference = georeferenceJson(map.grid.georeference);
  const extras: Chunk[] = [encodeNotes({ rangeM, cellSizeM, voidCode, georeference })];
  // GDAL reads the transparent grey as nodata.
  if (voidCode !== undefined) extras.push({ type: 'tRNS', data: Uint8Array.of(voidCode >> 8, voidCode & 0xff) });
  return encode({ width, height, channels: 1, depth: 16 }, (y) => encodeHeights(heightRow(map, y), coding), extras);
}

export function streamPng({ width, height, channels, data }: Pixels): Pieces {
  checkValueCount(width, height, data.length, channels);
  const stride = width * channels;
  const depth = 8 * data.BYTES_PER_ELEMENT;
  return encode({ width, height, channels, depth }, (y) => data.subarray(y * stride, (y + 1) * stride));
}
