import { type Heightmap, heightStatistics } from '../core/heightmap.ts';
import { type Chunk, concatenate, encodeChunk, PNG_HEADER_BYTES } from './png-chunks.ts';
import { encodeNotes } from './png-notes.ts';
import { checkRange, checkValueCount, type Pair } from './raster.ts';

const TOP_CODE = 0xffff;

export interface HeightPng {
  readonly bytes: Uint8Array;
  /** The heights of codes 0 and 65535. */
  readonly rangeM: readonly [number, number];
  /** Cells that lay outside a given range, and were written as its nearer end. */
  readonly clippedCells: number;
}

/** A 16-bit grey PNG that reads back with no options. With no range given, it spans the map's heights. */
export async function writeHeightPng(map: Heightmap, rangeM?: readonly [number, number]): Promise<HeightPng> {
  const { grid, heights } = map;
  const { width, height, cellSizeM } = grid;
  checkValueCount(width, height, heights.length);
  const range = rangeM ?? fitRange(heights);
  checkRange(range);
  const { codes, clippedCells } = quantise(heights, range);
  const voidCode = heights.includes(NaN) ? encodeVoids(heights, codes) : undefined;

  const { encode } = await import('fast-png');
  const png = encode({ width, height, data: codes, depth: 16, channels: 1 });
  // The library cannot mark a grey as transparent, which GDAL reads as nodata, and it puts text after the pixels.
  const extras: Chunk[] = [encodeNotes({ rangeM: range, cellSizeM, voidCode })];
  if (voidCode !== undefined) extras.push({ type: 'tRNS', data: Uint8Array.of(voidCode >> 8, voidCode & 0xff) });
  const bytes = concatenate([
    png.subarray(0, PNG_HEADER_BYTES),
    ...extras.map(encodeChunk),
    png.subarray(PNG_HEADER_BYTES),
  ]);
  return { bytes, rangeM: range, clippedCells };
}

/** An 8-bit RGBA picture, top row first. */
export async function writePicturePng(
  width: number,
  height: number,
  rgba: Uint8Array | Uint8ClampedArray,
): Promise<Uint8Array> {
  checkValueCount(width, height, rgba.length, 4);
  const { encode } = await import('fast-png');
  return encode({ width, height, data: rgba, depth: 8, channels: 4 });
}

function fitRange(heights: Float32Array): Pair {
  const { min, max, voids } = heightStatistics(heights);
  if (voids === heights.length) return [0, 1];
  const top = max > min ? max : min + 1;
  // The lowest ground takes code 1, which leaves code 0 for the voids.
  return [voids > 0 ? min - (top - min) / (TOP_CODE - 1) : min, top];
}

function quantise(heights: Float32Array, [minM, maxM]: Pair): { codes: Uint16Array; clippedCells: number } {
  const codes = new Uint16Array(heights.length);
  const codesPerM = TOP_CODE / (maxM - minM);
  let clippedCells = 0;
  for (let i = 0; i < heights.length; i++) {
    const code = Math.round((heights[i] - minM) * codesPerM);
    if (code < 0 || code > TOP_CODE) clippedCells++;
    codes[i] = Math.min(TOP_CODE, Math.max(0, code));
  }
  return { codes, clippedCells };
}

/** Gives the voids the lowest code that no ground has, so that a given range keeps its meaning. Returns the code. */
function encodeVoids(heights: Float32Array, codes: Uint16Array): number {
  const used = new Uint8Array(TOP_CODE + 1);
  for (let i = 0; i < codes.length; i++) if (!Number.isNaN(heights[i])) used[codes[i]] = 1;
  const voidCode = Math.max(0, used.indexOf(0));
  for (let i = 0; i < codes.length; i++) {
    if (Number.isNaN(heights[i])) codes[i] = voidCode;
    // Only where the ground uses all 65,536 codes.
    else if (codes[i] === voidCode) codes[i]++;
  }
  return voidCode;
}
