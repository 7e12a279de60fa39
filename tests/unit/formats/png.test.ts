import { decode } from 'fast-png';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../../src/core/errors.ts';
import type { Heightmap } from '../../../src/core/heightmap.ts';
import { joinPieces } from '../../../src/io/formats/pieces.ts';
import { streamPng } from '../../../src/io/formats/png-write.ts';
import { readHeightmap } from '../../../src/io/formats/read.ts';
import { writeHeightPng } from '../../support/png.ts';
import { expectRefusal, heightsOf, scattered } from './helpers.ts';
import { type PngSpec, png } from './png-fixture.ts';

const writePicturePng = async (width, height, data) => joinPieces(streamPng({ width, height, channels: 4, data }));

const row = (samples: number[], spec?: Partial<PngSpec>) => png({ width: samples.length, height: 1, samples, ...spec });
const mapOf = (heights: number[], width = heights.length): Heightmap => ({
  grid: { width, height: heights.length / width, cellSizeM: [2.5, 4] },
  heights: Float32Array.from(heights),
});
const codesOf = (bytes: Uint8Array) => [...decode(bytes, { checkCrc: true }).data];

describe('reading', () => {
  describe.each([false, true])('interlaced %s', (interlaced) => {
    test.each([1, 2, 4, 8, 16])('%d-bit grey', async (depth) => {
      for (const [width, height] of [
        [13, 11],
        [1, 1],
        [3, 2],
      ]) {
        const samples = scattered(width * height, 2 ** depth);
        const map = await readHeightmap(png({ width, height, samples, depth, interlaced }), {
          rangeM: [0, 2 ** depth - 1],
        });
        expect([...map.heights]).toEqual(samples);
        expect(/terraces/.test(map.warnings.join())).toBe(depth <= 8);
      }
    });
  });

  test.each<[string, number[], Partial<PngSpec>]>([
    ['grey with alpha', [5, 1, 6, 0], { colourType: 4 }],
    ['a transparent grey', [5, 6], { chunks: { tRNS: [0, 6] } }],
    ['grey as RGB', [5, 5, 5, 1, 2, 3], { colourType: 2, chunks: { tRNS: [0, 1, 0, 2, 0, 3] } }],
    ['grey as RGBA', [5, 5, 5, 255, 1, 2, 3, 0], { colourType: 6, depth: 8 }],
    ['a grey palette', [1, 0], { colourType: 3, depth: 2, chunks: { PLTE: [9, 0, 0, 5, 5, 5], tRNS: [0] } }],
  ])('%s, where transparent is void', async (_, samples, spec) => {
    const map = await readHeightmap(row(samples, { width: 2, ...spec }));
    expect([...map.heights]).toEqual([5, NaN]);
    expect(map.warnings.join()).toMatch(/transparent/);
  });

  test('with no options, a code is 1 m up to 9000 and 0.1 m beyond, and cells are 30 m', async () => {
    const map = await readHeightmap(row([10, 9000]));
    expect(map).toMatchObject({ grid: { cellSizeM: [30, 30] }, assumed: { cellSize: true, range: true } });
    expect([...map.heights]).toEqual([10, 9000]);
    expect(map.warnings.join()).toMatch(/as 1 m.*30 m was assumed/);
    expect(await heightsOf(row([10, 9005]))).toEqual([1, 900.5]);
    expect(await heightsOf(row([10, 65535]), { nodata: 65535 })).toEqual([10, NaN]);
  });

  test('options leave nothing assumed', async () => {
    const map = await readHeightmap(row([0, 32767, 65535]), { rangeM: [-100, 300], cellSizeM: 2 });
    expect(map).toMatchObject({
      grid: { cellSizeM: [2, 2] },
      assumed: { cellSize: false, range: false },
      warnings: [],
    });
    expect([...map.heights].map(Math.round)).toEqual([-100, 100, 300]);
  });

  test.each<[RegExp, Partial<PngSpec>]>([
    [/colour picture/, { width: 1, colourType: 2 }],
    [/colour picture/, { colourType: 3, depth: 8, chunks: { PLTE: Array.from({ length: 12 }, (_, i) => 20 * i) } }],
    [/palette has no entry 1/, { colourType: 3, depth: 8, chunks: { PLTE: [1, 1, 1] } }],
    [/8193×1.*1 to 8192/, { width: 8193 }],
    [/no kind of PNG/, { depth: 3 }],
    [/does not hold all its pixels/, { editRows: (rows) => rows.subarray(0, -1) }],
    [/filter 9/, { editRows: (rows) => rows.fill(9) }],
    [/note of the height range/, { chunks: { tEXt: Buffer.from('Thalweg\0{"rangeM":[2,1]}') } }],
  ])('refuses with %s', (message, spec) => expectRefusal(row([0, 1, 2], spec), message));
});

describe('writing', () => {
  test('codes make an exact round trip', async () => {
    const codes = [0, 1, 256, 257, 65535];
    expect(codesOf((await writeHeightPng(await readHeightmap(row(codes)))).bytes)).toEqual(codes);
  });

  test.each<[string, number[], [number, number]?]>([
    ['relief', scattered(600, 1e6).map((value) => value / 300 - 400)],
    ['voids', [NaN, -12.5, 800.1, NaN, 3]],
    ['voids, with ground at both ends of a given range', [0, NaN, 100], [0, 100]],
    ['a flat', [7, 7, NaN]],
    ['nothing but voids', [NaN, NaN]],
  ])('%s: back within half a code, with no options', async (_, heights, givenRangeM) => {
    const map = mapOf(heights);
    const { bytes, rangeM, clippedCells } = await writeHeightPng(map, givenRangeM);
    const back = await readHeightmap(bytes);
    expect(back).toMatchObject({ grid: map.grid, assumed: { cellSize: false, range: false } });
    expect(clippedCells).toBe(0);
    const halfCodeM = (rangeM[1] - rangeM[0]) / 65535 / 2;
    map.heights.forEach((height, i) => {
      if (Number.isNaN(height)) expect(back.heights[i]).toBeNaN();
      else expect(Math.abs(back.heights[i] - height)).toBeLessThanOrEqual(halfCodeM + Math.abs(height) * 2 ** -23);
    });
  });

  test('a void survives where the ground uses every code', async () => {
    const heights = Array.from({ length: 257 * 256 }, (_, i) => (i < 65536 ? i : NaN));
    const back = await heightsOf((await writeHeightPng(mapOf(heights, 256), [0, 65535])).bytes);
    expect(back).toEqual(heights.with(0, 1));
  });

  test('two tiles on one range share their edge', async () => {
    expect(codesOf((await writeHeightPng(mapOf([0, 1, 2]), [0, 4])).bytes)).toEqual([0, 16384, 32768]);
    expect(codesOf((await writeHeightPng(mapOf([2, 3, 4]), [0, 4])).bytes)).toEqual([32768, 49151, 65535]);
  });

  test('with the range locked, untouched ground keeps its codes and the rest is clipped and counted', async () => {
    const first = await writeHeightPng(mapOf([10, 33.3, NaN, 50, 90]));
    const second = await writeHeightPng(mapOf([10, 33.3, NaN, 500, 90]), first.rangeM);
    expect(codesOf(second.bytes)).toEqual(codesOf(first.bytes).with(3, 65535));
    expect(second.clippedCells).toBe(1);
  });

  test('a picture keeps its bytes', async () => {
    const rgba = Uint8ClampedArray.from(scattered(24, 256));
    expect(codesOf(await writePicturePng(3, 2, rgba))).toEqual([...rgba]);
  });

  test('wrong calls are refused', async () => {
    await expect(writeHeightPng(mapOf([1, 2]), [5, 5])).rejects.toThrow(InputError);
    await expect(writePicturePng(3, 2, new Uint8Array(6))).rejects.toThrow(InputError);
  });
});
