import type { Heightmap } from '../../core/heightmap.ts';
import { concatenate } from './png-chunks.ts';

/** A file as it is made, so that no writer needs room for all of it. The reader may keep a piece, but not change it. */
export type Pieces = Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

export async function joinPieces(pieces: Pieces): Promise<Uint8Array<ArrayBuffer>> {
  const parts: Uint8Array[] = [];
  for await (const piece of pieces) parts.push(piece);
  return concatenate(parts);
}

/** In the platform's byte order, which is little-endian wherever there is WebGPU. */
export function bytesOf(array: ArrayBufferView): Uint8Array {
  return new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
}

export function utf8(text: string): Uint8Array {
  return new TextEncoder().encode(text);
}

export function heightRow({ grid, heights }: Heightmap, y: number): Float32Array {
  return heights.subarray(y * grid.width, (y + 1) * grid.width);
}
