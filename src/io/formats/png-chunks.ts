import { crc32 } from './crc.ts';
import { damaged } from './raster.ts';

export const PNG_SIGNATURE = '\x89PNG\r\n\x1a\n';
/** The length, type and checksum around a chunk's data. */
const FRAME_BYTES = 12;

export interface Chunk {
  readonly type: string;
  readonly data: Uint8Array;
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** The chunks before IEND, each checked against its checksum. */
export function* readChunks(file: Uint8Array): Generator<Chunk, void> {
  const view = viewOf(file);
  for (let start = PNG_SIGNATURE.length; start + FRAME_BYTES <= file.length; ) {
    const end = start + FRAME_BYTES + view.getUint32(start);
    if (end > file.length) break;
    if (crc32(file.subarray(start + 4, end - 4)) !== view.getUint32(end - 4)) {
      throw damaged('PNG', `the chunk at byte ${start} fails its checksum`);
    }
    const type = String.fromCharCode(...file.subarray(start + 4, start + 8));
    if (type === 'IEND') return;
    yield { type, data: file.subarray(start + 8, end - 4) };
    start = end;
  }
  throw damaged('PNG', `it stops after ${file.length} bytes, before its end marker`);
}

export function encodeChunk({ type, data }: Chunk): Uint8Array {
  const bytes = new Uint8Array(FRAME_BYTES + data.length);
  const view = viewOf(bytes);
  view.setUint32(0, data.length);
  bytes.set(new TextEncoder().encode(type), 4);
  bytes.set(data, 8);
  view.setUint32(bytes.length - 4, crc32(bytes.subarray(4, -4)));
  return bytes;
}

export function concatenate(parts: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const whole = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}
