/** Decompression that stops at the size which a file has stated, however far its data would expand. */
import { Inflate } from 'pako';
import { damaged } from './raster.ts';

export const MAX_DEFLATE_RATIO = 1032;
/** So much input expands to 16 MB at most. */
const SLICE_BYTES = 16_384;
const PART_BYTES = 65_536;

/** A zlib stream's output, a part at a time. It ends early if the stream does, and throws if that passes `most`. */
export function* inflateParts(
  compressed: readonly Uint8Array[],
  most: number,
  format: string,
  what: string,
): Generator<Uint8Array, undefined> {
  const inflater = new Inflate({ chunkSize: Math.min(most + 1, PART_BYTES), windowBits: 15 });
  const parts: Uint8Array[] = [];
  let length = 0;
  inflater.onData = (part: Uint8Array): void => {
    length += part.length;
    if (length > most) throw damaged(format, `${what} inflates past the ${most} bytes that the header gives it`);
    if (part.length > 0) parts.push(part);
  };
  for (const chunk of compressed) {
    for (let at = 0; at < chunk.length; at += SLICE_BYTES) {
      const going = inflater.push(chunk.subarray(at, at + SLICE_BYTES));
      if (inflater.err) throw damaged(format, `${what} does not hold all its pixels, or fails its checksum`);
      if (!going) return;
      yield* parts.splice(0);
    }
  }
}

export function inflateBlock(compressed: Uint8Array, most: number, format: string, what: string): Uint8Array {
  const block = new Uint8Array(Math.min(most, MAX_DEFLATE_RATIO * compressed.length));
  let length = 0;
  for (const part of inflateParts([compressed], most, format, what)) {
    block.set(part, length);
    length += part.length;
  }
  return block.subarray(0, length);
}

/** Run-length codes, up to `length` bytes. TIFF and OpenEXR give the two signs of a count opposite meanings. */
export function unpackBits(input: Uint8Array, length: number, dialect: 'tiff' | 'exr'): Uint8Array {
  const output = new Uint8Array(length);
  let written = 0;
  for (let read = 0; read + 1 < input.length && written < length; ) {
    const code = (input[read++] << 24) >> 24;
    if (dialect === 'tiff' && code === -128) continue;
    const count = Math.min(dialect === 'exr' && code < 0 ? -code : Math.abs(code) + 1, length - written);
    if (code < 0 === (dialect === 'tiff')) {
      output.fill(input[read++], written, written + count);
    } else {
      if (read + count > input.length) break;
      output.set(input.subarray(read, read + count), written);
      read += count;
    }
    written += count;
  }
  return output.subarray(0, written);
}
