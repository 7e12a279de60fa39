/** A scan-line OpenEXR of float32 metres, the same in R, G and B, as Godot's Terrain3D wants it. Voids are NaN. */

import type { Heightmap } from '../../core/heightmap.ts';
import { georeferenceJson } from './georeference-schema.ts';
import { bytesOf, heightRow, type Pieces, utf8 } from './pieces.ts';
import { concatenate } from './png-chunks.ts';

const MAGIC = 20_000_630;
const VERSION = 2;
const FLOAT = 2;
const ZIP = 3;
const ZIP_ROWS = 16;
/** The format wants them in alphabetical order. */
const CHANNELS = ['B', 'G', 'R'];

const ints = (...values: number[]): Uint8Array => bytesOf(Int32Array.from(values));
const floats = (...values: number[]): Uint8Array => bytesOf(Float32Array.from(values));

function attribute(name: string, type: string, value: Uint8Array): Uint8Array[] {
  return [utf8(`${name}\0${type}\0`), ints(value.length), value];
}

function headerOf({ grid: { width, height, cellSizeM, georeference } }: Heightmap): Uint8Array {
  const channels = CHANNELS.flatMap((name) => [utf8(`${name}\0`), ints(FLOAT, 0, 1, 1)]);
  const box = ints(0, 0, width - 1, height - 1);
  return concatenate([
    ints(MAGIC, VERSION),
    ...attribute('channels', 'chlist', concatenate([...channels, Uint8Array.of(0)])),
    ...attribute('compression', 'compression', Uint8Array.of(ZIP)),
    ...attribute('dataWindow', 'box2i', box),
    ...attribute('displayWindow', 'box2i', box),
    ...attribute('lineOrder', 'lineOrder', Uint8Array.of(0)),
    ...attribute('pixelAspectRatio', 'float', floats(1)),
    ...attribute('screenWindowCenter', 'v2f', floats(0, 0)),
    ...attribute('screenWindowWidth', 'float', floats(1)),
    ...attribute(
      'thalweg',
      'string',
      utf8(JSON.stringify({ cellSizeM, georeference: georeferenceJson(georeference) })),
    ),
    Uint8Array.of(0),
  ]);
}

/** What the format deflates: the even bytes and then the odd ones, each as a difference from the one before. */
function predicted(raw: Uint8Array): Uint8Array {
  const bytes = new Uint8Array(raw.length);
  let [at, before] = [0, 128];
  for (const first of [0, 1]) {
    for (let i = first; i < raw.length; i += 2) {
      bytes[at++] = raw[i] - before + 128;
      before = raw[i];
    }
  }
  return bytes;
}

/** The blocks' offsets come first, so the compressed blocks are all held: about as many bytes as the heights. */
export async function* streamExr(map: Heightmap): Pieces {
  const { deflate } = await import('pako');
  const { height } = map.grid;
  const header = headerOf(map);
  const offsets = new BigUint64Array(Math.ceil(height / ZIP_ROWS));
  const blocks: Uint8Array[] = [];
  let offset = header.length + offsets.byteLength;
  for (let top = 0; top < height; top += ZIP_ROWS) {
    const rows = Array.from({ length: Math.min(ZIP_ROWS, height - top) }, (_, y) => bytesOf(heightRow(map, top + y)));
    const raw = concatenate(rows.flatMap((row) => CHANNELS.map(() => row)));
    const packed = deflate(predicted(raw), { level: 2 });
    const data = packed.length < raw.length ? packed : raw;
    offsets[top / ZIP_ROWS] = BigInt(offset);
    blocks.push(concatenate([ints(top, data.length), data]));
    offset += 8 + data.length;
  }
  yield header;
  yield bytesOf(offsets);
  for (let block = blocks.shift(); block; block = blocks.shift()) yield block;
}
