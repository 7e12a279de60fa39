/**
 * Unpacks one channel of a block of an OpenEXR file. The parse-exr library decodes PIZ and PXR24. It is handed each
 * block as a small file of its own, because it would hold a whole picture as four floats a pixel, inflates without a
 * limit, and refuses a file with only an R channel.
 */
import { InputError } from '../core/errors.ts';
import type { Size } from '../core/grid.ts';
import { type Channel, EXR_SIGNATURE, type ExrHeader, HALF, SAVE_AS_EXR, TILED, UINT } from './exr-header.ts';
import { inflateBlock, unpackBits } from './inflate.ts';
import { concatenate, viewOf } from './png-chunks.ts';
import { damaged } from './raster.ts';

const [NONE, RLE, ZIPS, ZIP, PIZ, PXR24] = [0, 1, 2, 3, 4, 5];
/** By compression. */
const BLOCK_ROWS = [1, 1, 1, 16, 32, 16];
const OTHER_CODECS: Readonly<Record<number, string>> = { 6: 'B44', 7: 'B44A', 8: 'DWAA', 9: 'DWAB', 10: 'HTJ2K' };
const LIBRARY_FLOATS = 1015;

/** The block's rows of one channel, from the top. `name` is for messages. */
export type BlockReader = (data: Uint8Array, block: Size, name: string) => Float32Array;

export function blockRowsOf({ compression, channels }: ExrHeader): number {
  if (compression >= BLOCK_ROWS.length) {
    const codec = OTHER_CODECS[compression] ?? `method ${compression}`;
    throw new InputError(`The EXR is compressed with ${codec}, which is not read. ${SAVE_AS_EXR}`);
  }
  if (compression >= PIZ && channels.some(({ type }) => type !== channels[0].type || type === UINT)) {
    throw new InputError(`The EXR has mixed or integer channels under PIZ or PXR24, which is not read. ${SAVE_AS_EXR}`);
  }
  return BLOCK_ROWS[compression];
}

function fromHalf(bits: number): number {
  const [exponent, fraction] = [(bits >> 10) & 31, bits & 1023];
  if (exponent === 31) return fraction ? NaN : Infinity;
  return (bits >> 15 ? -1 : 1) * (exponent ? 1024 + fraction : 2 * fraction) * 2 ** (exponent - 25);
}

/** RLE and ZIP store differences of bytes, the even ones and then the odd ones. */
function unshuffle(stored: Uint8Array): Uint8Array {
  const bytes = new Uint8Array(stored.length);
  let sum = 128;
  let from = 0;
  for (const first of [0, 1]) {
    for (let to = first; to < bytes.length; to += 2) {
      sum = (sum + stored[from++] - 128) & 0xff;
      bytes[to] = sum;
    }
  }
  return bytes;
}

/** A file of one tile, in which the wanted channel is Y. */
function soleBlock({ channels, compression }: ExrHeader, wanted: Channel, data: Uint8Array, block: Size): ArrayBuffer {
  const text = (words: string): Uint8Array => new TextEncoder().encode(words);
  const integers = (...values: number[]): Uint8Array => new Uint8Array(Int32Array.from(values).buffer);
  const attribute = (name: string, type: string, ...parts: Uint8Array[]): Uint8Array => {
    const value = concatenate(parts);
    return concatenate([text(`${name}\0${type}\0`), integers(value.length), value]);
  };
  const list = channels.flatMap((one) => [text(one === wanted ? 'Y\0' : 'other\0'), integers(one.type, 0, 1, 1)]);
  return concatenate([
    text(EXR_SIGNATURE),
    integers(2 | TILED),
    attribute('channels', 'chlist', ...list, text('\0')),
    attribute('compression', 'compression', Uint8Array.of(compression)),
    attribute('dataWindow', 'box2i', integers(0, 0, block.width - 1, block.height - 1)),
    attribute('lineOrder', 'lineOrder', Uint8Array.of(0)),
    attribute('tiles', 'tiledesc', integers(block.width, block.height), Uint8Array.of(0)),
    text('\0'),
    // The table of blocks, which the library skips, and the tile's place and length.
    integers(0, 0, 0, 0, 0, 0, data.length),
    data,
  ]).buffer;
}

/** The library would go on reading past the end of the block for as long as its code table says. */
function pizFits(data: Uint8Array): boolean {
  const view = viewOf(data);
  const at = data.length < 4 ? 0 : 4 + Math.max(view.getUint16(2, true) - view.getUint16(0, true) + 1, 0);
  return at + 4 <= data.length && view.getUint32(at, true) <= data.length - at - 4;
}

export async function blockReader(header: ExrHeader, wanted: Channel): Promise<BlockReader> {
  const { channels, compression } = header;
  const parseExr = compression >= PIZ ? (await import('parse-exr')).default : undefined;
  const bytesOf = (some: readonly Channel[]): number => some.reduce((sum, { bytes }) => sum + bytes, 0);
  const [before, pixelBytes] = [bytesOf(channels.slice(0, channels.indexOf(wanted))), bytesOf(channels)];
  const halves = wanted.type === HALF && Float32Array.from({ length: 2 ** 16 }, (_, bits) => fromHalf(bits));

  return (data, block, name) => {
    const { width, height } = block;
    const length = width * height * pixelBytes;
    const broken = (): InputError => damaged('EXR', `${name} does not hold all its pixels`);
    // A block that would not shrink is stored as it is.
    const packed = data.length < length && compression !== NONE;
    if (packed && parseExr) {
      const inflated = wanted.type === HALF ? length : 0.75 * length;
      const fits =
        compression === PXR24 ? inflateBlock(data, inflated, 'EXR', name).length === inflated : pizFits(data);
      if (!fits) throw broken();
      try {
        const values = parseExr(soleBlock(header, wanted, data, block), LIBRARY_FLOATS).data as Float32Array;
        // The library gives the bottom row first.
        values.reverse();
        for (let y = 0; y < height; y++) values.subarray(y * width, (y + 1) * width).reverse();
        return values;
      } catch {
        throw broken();
      }
    }
    let bytes = data;
    if (packed && compression === RLE) bytes = unshuffle(unpackBits(data, length, 'exr'));
    if (packed && [ZIPS, ZIP].includes(compression)) bytes = unshuffle(inflateBlock(data, length, 'EXR', name));
    if (bytes.length !== length) throw broken();
    const view = viewOf(bytes);
    const values = new Float32Array(width * height);
    for (let y = 0, cell = 0; y < height; y++) {
      for (let x = 0, at = (y * pixelBytes + before) * width; x < width; x++, at += wanted.bytes) {
        values[cell++] = halves ? halves[view.getUint16(at, true)] : view.getFloat32(at, true);
      }
    }
    return values;
  };
}
