/**
 * A project's arrays, as parts of at most 4 MiB that are packed one by one, so that neither saving nor opening holds a
 * whole map twice. Each word is replaced by its difference from the one before, folded so that small differences of
 * either sign are small. The lowest bytes of all words come first, then the next, and zlib packs the result.
 */
import { bands, type Rect, type Size, wholeRect } from '../../core/grid.ts';
import { damagedProject } from './damaged.ts';

/** Fixed by the format. */
const STRIP_CELLS = 1 << 20;

/** The words of a cell, in order. */
export const CELL_PARTS = ['ground', 'water', 'sediment', 'soil'] as const;
export const PAINT_PARTS = ['mask', 'uplift', 'hardness', 'rainfall', 'form'] as const;

export function stripsOf(size: Size): Rect[] {
  return [...bands(wholeRect(size), STRIP_CELLS)];
}

export function isKept(name: (typeof CELL_PARTS)[number], wet: boolean): boolean {
  return wet || name === 'ground' || name === 'soil';
}

export async function pack(words: Uint32Array): Promise<Uint8Array<ArrayBuffer>> {
  const { length } = words;
  const planes = new Uint8Array(4 * length);
  for (let i = 0, before = 0; i < length; before = words[i++]) {
    const difference = (words[i] - before) | 0;
    const folded = (difference << 1) ^ (difference >> 31);
    planes[i] = folded;
    planes[length + i] = folded >>> 8;
    planes[2 * length + i] = folded >>> 16;
    planes[3 * length + i] = folded >>> 24;
  }
  const stream = new Blob([planes]).stream().pipeThrough(new CompressionStream('deflate'));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** Deflate expands about a thousandfold at most, so feeding it this little at a time bounds what a false part can cost. */
const FEED_BYTES = 16_384;

async function inflate(name: string, bytes: Uint8Array<ArrayBuffer>, expected: number): Promise<Uint8Array> {
  if (expected > 1100 * bytes.length) throw damagedProject(`${name} is too short`);
  const planes = new Uint8Array(expected);
  let [fed, filled] = [0, 0];
  const source = new ReadableStream<BufferSource>({
    pull(controller): void {
      if (fed >= bytes.length) controller.close();
      else controller.enqueue(bytes.subarray(fed, fed + FEED_BYTES));
      fed += FEED_BYTES;
    },
  });
  const reader = source.pipeThrough(new DecompressionStream('deflate')).getReader();
  for (;;) {
    const { value } = await reader.read().catch(() => Promise.reject(damagedProject(`${name} cannot be unpacked`)));
    if (!value) break;
    if (filled + value.length > expected) {
      await reader.cancel().catch(() => undefined);
      throw damagedProject(`${name} unpacks to more than its stated size`);
    }
    planes.set(value, filled);
    filled += value.length;
  }
  if (filled < expected) throw damagedProject(`${name} is too short`);
  return planes;
}

export async function unpack(
  name: string,
  bytes: Uint8Array<ArrayBuffer>,
  length: number,
): Promise<Uint32Array<ArrayBuffer>> {
  const planes = await inflate(name, bytes, 4 * length);
  const words = new Uint32Array(length);
  for (let i = 0, word = 0; i < length; i++) {
    const folded =
      planes[i] | (planes[length + i] << 8) | (planes[2 * length + i] << 16) | (planes[3 * length + i] << 24);
    word = (word + ((folded >>> 1) ^ -(folded & 1))) | 0;
    words[i] = word;
  }
  return words;
}
