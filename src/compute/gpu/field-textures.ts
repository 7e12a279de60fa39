/**
 * A field's texels on the GPU: one texture, or two that each hold half of a texel's words. The map's cells take exactly
 * 1 GiB at 8192², and some drivers, SwiftShader among them, refuse a single allocation of that size.
 */

import { bands, type Rect, type Size } from '../../core/grid.ts';
import { bytesPerTexel, checkAlive, createFieldData, type Field, type FieldData, type FieldFormat } from '../field.ts';
import type { GpuActivity } from './activity.ts';
import type { Allocation, GpuMemory } from './memory.ts';
import { HALF_FORMAT } from './program.ts';
import type { CommandRecorder } from './recorder.ts';

export type FieldTextures = readonly Allocation<GPUTexture>[];

export interface GpuField<F extends FieldFormat = FieldFormat> extends Field<F> {
  planes: FieldTextures;
  destroyed: boolean;
  /**
   * Where a `replace` writes, from its corner. It may be as small as the call. After a whole one the two are swapped, so
   * `planes` must not be kept across an `await`.
   */
  spare?: FieldTextures;
  /** What must hear of changes to it. */
  activity?: GpuActivity;
}

export const HALVED_FORMAT = 'rgba32uint';

/** Uploads and read-backs go in strips of about this size, far below the buffer limit. */
const STRIP_BYTES = 16 << 20;
const ROW_ALIGNMENT_BYTES = 256;

export async function createPlanes(
  memory: GpuMemory,
  format: FieldFormat,
  { width, height }: Size,
  halved: boolean,
): Promise<FieldTextures> {
  const { TEXTURE_BINDING, STORAGE_BINDING, COPY_SRC, COPY_DST, RENDER_ATTACHMENT } = GPUTextureUsage;
  // Dawn zeroes a texture that it cannot render to from a buffer of the same size, which at 8192² is past the limit.
  const usage = TEXTURE_BINDING | STORAGE_BINDING | COPY_SRC | COPY_DST | RENDER_ATTACHMENT;
  const formats: GPUTextureFormat[] = halved ? [HALF_FORMAT, HALF_FORMAT] : [format];
  const bytes = width * height * bytesPerTexel(format);
  const { planes } = await memory.checked(`a map of ${width}×${height} cells`, bytes, () => {
    const made = formats.map((own) => memory.texture({ format: own, size: [width, height], usage }));
    const destroy = (): void => {
      for (const plane of made) plane.destroy();
    };
    return { planes: made, destroy };
  });
  return planes;
}

function wordsOf({ buffer, byteOffset, length }: FieldData): Uint32Array<ArrayBuffer> {
  return new Uint32Array(buffer as ArrayBuffer, byteOffset, length);
}

function takeHalf(texels: Uint32Array, half: number): Uint32Array<ArrayBuffer> {
  const pairs = new Uint32Array(texels.length / 2);
  for (let word = 0; word < pairs.length; word += 2) {
    pairs[word] = texels[2 * (word + half)];
    pairs[word + 1] = texels[2 * (word + half) + 1];
  }
  return pairs;
}

function putHalf(texels: Uint32Array, half: number, pairs: Uint32Array): void {
  for (let word = 0; word < pairs.length; word += 2) {
    texels[2 * (word + half)] = pairs[word];
    texels[2 * (word + half) + 1] = pairs[word + 1];
  }
}

export async function writePlanes(
  queue: GPUQueue,
  recorder: CommandRecorder,
  field: GpuField,
  data: FieldData,
  rect: Rect,
): Promise<void> {
  const texelBytes = bytesPerTexel(field.type.format);
  const rowWords = (rect.width * texelBytes) / 4;
  for (const { x, y, width, height } of bands(rect, STRIP_BYTES / texelBytes)) {
    checkAlive(field);
    recorder.flush();
    const { planes } = field;
    const texels = wordsOf(data).subarray((y - rect.y) * rowWords, (y - rect.y + height) * rowWords);
    for (const [half, { resource }] of planes.entries()) {
      queue.writeTexture(
        { texture: resource, origin: [x, y] },
        planes.length > 1 ? takeHalf(texels, half) : texels,
        { bytesPerRow: (4 * rowWords) / planes.length },
        [width, height],
      );
    }
    await recorder.submit();
  }
}

export async function readPlanes<F extends FieldFormat>(
  recorder: CommandRecorder,
  field: GpuField<F>,
  rect: Rect,
): Promise<FieldData<F>> {
  const { format } = field.type;
  const data = createFieldData(format, rect.width * rect.height);
  const words = wordsOf(data);
  const texelBytes = bytesPerTexel(format);
  const rowWords = (rect.width * texelBytes) / 4;
  const count = field.planes.length;
  const bytesPerRow = Math.ceil((4 * rowWords) / count / ROW_ALIGNMENT_BYTES) * ROW_ALIGNMENT_BYTES;
  for (const { x, y, width, height } of bands(rect, STRIP_BYTES / texelBytes)) {
    checkAlive(field);
    const copy = (encoder: GPUCommandEncoder, buffer: GPUBuffer): void => {
      for (const [half, { resource }] of field.planes.entries()) {
        const to = { buffer, bytesPerRow, offset: half * bytesPerRow * height };
        encoder.copyTextureToBuffer({ texture: resource, origin: [x, y] }, to, [width, height]);
      }
    };
    await recorder.inspect(count * bytesPerRow * height, copy, (padded) => {
      for (let half = 0; half < count; half++) {
        for (let row = 0; row < height; row++) {
          const from = new Uint32Array(padded, (half * height + row) * bytesPerRow, rowWords / count);
          const to = words.subarray((y - rect.y + row) * rowWords);
          if (count > 1) putHalf(to, half, from);
          else to.set(from);
        }
      }
    });
  }
  return data;
}
