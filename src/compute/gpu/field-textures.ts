/**
 * A field's texels on the GPU: one texture, or two that each hold half of a texel's words. The map's cells take exactly
 * 1 GiB at 8192², and some drivers, SwiftShader among them, refuse a single allocation of that size.
 */

import { DeviceError } from '../../core/errors.ts';
import { bands, type Rect, type Size } from '../../core/grid.ts';
import { yieldIfDue } from '../../core/time-slicer.ts';
import {
  bytesPerTexel,
  checkAlive,
  createFieldData,
  type Field,
  type FieldData,
  type FieldFormat,
  type Region,
} from '../field.ts';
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
const UNTHROTTLED_BYTES = 1 << 20;
/** The page may have a turn after each so many. */
const UNPACKED_BYTES = 1 << 20;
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
    recorder.traffic.bytesWritten += texels.byteLength;
    // The device holds a copy until it gets to the write, so large ones must not pile up.
    if (texels.byteLength > UNTHROTTLED_BYTES) await recorder.submit();
    else recorder.check();
  }
}

/** Some rows of a region, on their way back. */
interface Strip {
  readonly field: GpuField;
  readonly rect: Rect;
  /** Where its rows go. */
  readonly words: Uint32Array;
  readonly bytesPerRow: number;
  readonly bytes: number;
}

function* stripsOf({ field, rect }: Region, data: FieldData): Generator<Strip> {
  const texelBytes = bytesPerTexel(field.type.format);
  const halves = (field as GpuField).planes.length;
  const bytesPerRow = Math.ceil((rect.width * texelBytes) / halves / ROW_ALIGNMENT_BYTES) * ROW_ALIGNMENT_BYTES;
  for (const band of bands(rect, STRIP_BYTES / texelBytes)) {
    const words = wordsOf(data).subarray(((band.y - rect.y) * rect.width * texelBytes) / 4);
    yield { field: field as GpuField, rect: band, words, bytesPerRow, bytes: halves * bytesPerRow * band.height };
  }
}

async function unpack({ field, rect, words, bytesPerRow }: Strip, padded: ArrayBuffer, offset: number): Promise<void> {
  const halves = field.planes.length;
  const rowWords = (rect.width * bytesPerTexel(field.type.format)) / 4;
  for (let half = 0; half < halves; half++) {
    for (let row = 0; row < rect.height; row++) {
      if (row > 0 && row % Math.ceil(UNPACKED_BYTES / bytesPerRow) === 0) await yieldIfDue();
      // A device that is lost meanwhile takes its mapping with it.
      if (padded.byteLength === 0) throw new DeviceError('The GPU device was lost.');
      const from = new Uint32Array(padded, offset + (half * rect.height + row) * bytesPerRow, rowWords / halves);
      if (halves > 1) putHalf(words.subarray(row * rowWords), half, from);
      else words.set(from, row * rowWords);
    }
  }
}

function readStrips(recorder: CommandRecorder, strips: readonly Strip[]): Promise<void> {
  const offsets = [0];
  for (const { field, bytes } of strips) {
    checkAlive(field);
    offsets.push(offsets[offsets.length - 1] + bytes);
  }
  const copy = (encoder: GPUCommandEncoder, buffer: GPUBuffer, first: number): void => {
    for (const [index, { field, rect, bytesPerRow }] of strips.entries()) {
      for (const [half, { resource }] of field.planes.entries()) {
        const to = { buffer, bytesPerRow, offset: first + offsets[index] + half * bytesPerRow * rect.height };
        encoder.copyTextureToBuffer({ texture: resource, origin: [rect.x, rect.y] }, to, [rect.width, rect.height]);
      }
    }
  };
  return recorder.readBacks.transfer(offsets[strips.length], copy, async (padded, first) => {
    for (const [index, strip] of strips.entries()) await unpack(strip, padded, first + offsets[index]);
  });
}

export async function readRegions<F extends FieldFormat>(
  recorder: CommandRecorder,
  regions: readonly Region<F>[],
): Promise<FieldData<F>[]> {
  const results = regions.map(({ field, rect }) => createFieldData(field.type.format, rect.width * rect.height));
  let [batch, bytes]: [Strip[], number] = [[], 0];
  for (const strip of regions.flatMap((region, index) => [...stripsOf(region, results[index])])) {
    if (batch.length > 0 && bytes + strip.bytes > STRIP_BYTES) {
      await readStrips(recorder, batch);
      [batch, bytes] = [[], 0];
    }
    batch.push(strip);
    bytes += strip.bytes;
  }
  if (batch.length > 0) await readStrips(recorder, batch);
  return results;
}
