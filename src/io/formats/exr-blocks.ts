/**
 * Unpacks one channel of a block of an OpenEXR file. The parse-exr library, which is three.js's reader, is not used,
 * because it loops for ever on some damaged PIZ blocks, inflates without a limit, and refuses a lone R channel.
 */
import { InputError } from '../../core/errors.ts';
import type { Size } from '../../core/grid.ts';
import { type Channel, type ExrHeader, FLOAT, HALF, SAVE_AS_EXR } from './exr-header.ts';
import { decodePiz } from './exr-piz.ts';
import { inflateBlock, unpackBits } from './inflate.ts';
import { viewOf } from './png-chunks.ts';
import { damaged } from './raster.ts';

const [NONE, RLE, ZIPS, ZIP, PIZ, PXR24] = [0, 1, 2, 3, 4, 5];
/** By compression. */
const BLOCK_ROWS = [1, 1, 1, 16, 32, 16];
const OTHER_CODECS: Readonly<Record<number, string>> = { 6: 'B44', 7: 'B44A', 8: 'DWAA', 9: 'DWAB', 10: 'HTJ2K' };

export function blockRowsOf({ compression }: ExrHeader): number {
  if (compression >= BLOCK_ROWS.length) {
    const codec = OTHER_CODECS[compression] ?? `method ${compression}`;
    throw new InputError(`The EXR is compressed with ${codec}, which is not read. ${SAVE_AS_EXR}`);
  }
  return BLOCK_ROWS[compression];
}

/** What a unit of a half float's fraction is worth, by its sign and exponent. */
const HALF_UNITS = Array.from({ length: 64 }, (_, top) => (top >> 5 ? -1 : 1) * 2 ** ((top & 31) - 25));

function fromHalf(bits: number): number {
  const exponent = (bits >> 10) & 31;
  const fraction = bits & 1023;
  if (exponent === 31) return fraction ? NaN : Infinity;
  return (exponent ? 1024 + fraction : 2 * fraction) * HALF_UNITS[bits >> 10];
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

/** PXR24 stores differences of samples, a plane for each byte of a row, and drops the last byte of a float. */
function unpackPxr24(
  data: Uint8Array,
  { width, height }: Size,
  channels: readonly Channel[],
  name: string,
): Uint8Array {
  const planesOf = ({ type, bytes }: Channel): number => (type === FLOAT ? 3 : bytes);
  const length = width * height * channels.reduce((sum, channel) => sum + planesOf(channel), 0);
  const stored = inflateBlock(data, length, 'EXR', name);
  if (stored.length < length) return new Uint8Array();
  const bytes = new Uint8Array(width * height * bytesOf(channels));
  for (let y = 0, from = 0, to = 0; y < height; y++) {
    for (const channel of channels) {
      const planes = planesOf(channel);
      for (let x = 0, sample = 0; x < width; x++) {
        for (let k = 0; k < planes; k++)
          sample = (sample + (stored[from + k * width + x] << (8 * (channel.bytes - 1 - k)))) | 0;
        for (let k = 0; k < channel.bytes; k++) bytes[to++] = sample >> (8 * k);
      }
      from += planes * width;
    }
  }
  return bytes;
}

export function bytesOf(channels: readonly Channel[]): number {
  return channels.reduce((sum, { bytes }) => sum + bytes, 0);
}

/** The block's rows of one channel, from the top. `name` is for messages. */
export function readBlock(
  { channels, compression }: ExrHeader,
  wanted: Channel,
  data: Uint8Array,
  block: Size,
  name: string,
): Float32Array {
  const { width, height } = block;
  let [before, all] = [bytesOf(channels.slice(0, channels.indexOf(wanted))), bytesOf(channels)];
  const length = width * height * all;
  // A block that would not shrink is stored as it is.
  const codec = data.length < length ? compression : NONE;
  let bytes: Uint8Array | undefined = data;
  if (codec === RLE) bytes = unshuffle(unpackBits(data, length, 'exr'));
  else if (codec === ZIPS || codec === ZIP) bytes = unshuffle(inflateBlock(data, length, 'EXR', name));
  else if (codec === PXR24) bytes = unpackPxr24(data, block, channels, name);
  else if (codec === PIZ) {
    bytes = decodePiz(data, block, { before, own: wanted.bytes, all });
    [before, all] = [0, wanted.bytes];
  }
  if (bytes?.length !== width * height * all) throw damaged('EXR', `${name} does not hold all its pixels`);
  const view = viewOf(bytes);
  const values = new Float32Array(width * height);
  for (let y = 0, cell = 0; y < height; y++) {
    for (let x = 0, at = (y * all + before) * width; x < width; x++, at += wanted.bytes) {
      values[cell++] = wanted.type === HALF ? fromHalf(view.getUint16(at, true)) : view.getFloat32(at, true);
    }
  }
  return values;
}
