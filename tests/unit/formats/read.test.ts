import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../../src/core/errors.ts';
import { writeGeoTiff } from '../../../src/io/formats/geotiff-write.ts';
import { type ReadOptions, readHeightmap } from '../../../src/io/formats/read.ts';
import { writeHeightPng } from '../../support/png.ts';
import { expectRefusal, heightsOf, scattered } from './helpers.ts';
import { png } from './png-fixture.ts';
import { placed, type TiffSpec, tiff } from './tiff-fixture.ts';

const ascii = (width: number, values: number[]) =>
  Buffer.from(
    `ncols ${width}\nnrows ${values.length / width}\nxllcorner 0\nyllcorner 0\ncellsize 5\n${values.join(' ')}\n`,
  );

test('rows 1 2 3 and 4 5 6 have the same shape in every format, whatever the name', async () => {
  const values = [1, 2, 3, 4, 5, 6];
  const size = { width: 3, height: 2 };
  for (const file of [ascii(3, values), tiff({ ...size, values }), png({ ...size, samples: values })]) {
    const map = await readHeightmap(file, { name: 'N00E000.hgt' });
    expect(map.grid).toMatchObject(size);
    expect([...map.heights]).toEqual(values);
  }
});

describe('voids', () => {
  test.each<[number, TiffSpec['type'], string | undefined, boolean]>([
    [NaN, 'Float32', undefined, false],
    [NaN, 'Float32', 'nan', false],
    [-9999, 'Float32', '-9999', false],
    [0, 'Int16', '0', false],
    [32767, 'Int16', '32767', false],
    [-3.4028235e38, 'Float32', '-3.4028235e38', false],
    [-9999.9, 'Float32', '-9999.9', false],
    [-Number.MAX_VALUE, 'Float64', '-1.7976931348623157e+308', false],
    [-32768, 'Int16', undefined, true],
    [-32768, 'Float32', '-9999', true],
    [-9999, 'Float32', undefined, true],
    [32767, 'Int16', undefined, true],
    [-3.4028235e38, 'Float32', undefined, true],
    [Infinity, 'Float32', undefined, true],
  ])('%d in %s, declared as %s, is void and stays void on export', async (marker, type, declared, warns) => {
    const tags = { ...placed(0, 0, 30), ...(declared && { 42113: declared }) };
    const map = await readHeightmap(tiff({ width: 3, height: 1, values: [10, marker, 20], type, tags }));
    expect(map.warnings).toEqual(warns ? [expect.stringMatching(/1 cell holds.*does not declare/)] : []);
    expect([...map.heights]).toEqual([10, NaN, 20]);
    expect(await heightsOf(await writeGeoTiff(map.grid, map.heights))).toEqual([10, NaN, 20]);
    expect(await heightsOf((await writeHeightPng(map)).bytes)).toEqual([10, NaN, 20]);
  });

  test('a sea floor that passes through −9999 m is ground', async () => {
    expect(await heightsOf(ascii(3, [-9950, -9999, -10020]))).toEqual([-9950, -9999, -10020]);
  });

  test('the caller can name one', async () => {
    const map = await readHeightmap(ascii(2, [0, 1]), { nodata: 0 });
    expect([...map.heights]).toEqual([NaN, 1]);
    expect(map.grid.georeference?.nodata).toBe(0);
  });

  test('a map of nothing else gets a warning', async () => {
    expect((await readHeightmap(ascii(2, [0, 0]), { nodata: 0 })).warnings.join()).toMatch(/Every cell/);
  });
});

test.each<[ReadOptions, RegExp]>([
  [{ cellSizeM: 0 }, /cell size of 0 m/],
  [{ cellSizeM: NaN }, /cell size of NaN m/],
  [{ rangeM: [5, 5] }, /range 5:5/],
  [{ rangeM: [0, Infinity] }, /range 0:Infinity/],
  [{ nodata: NaN }, /nodata value NaN/],
])('the options %o are refused', (options, message) => expectRefusal(ascii(1, [1]), message, options));

test.each([
  ['', /^map\.tif: The file is empty/],
  ['PK\x03\x04', /ZIP file is cut short/],
  ['ID3\x03', /MP3 sound file/],
  ['{"type":"FeatureCollection","features":[]}', /is GeoJSON/],
  ['LASF', /point cloud/],
  ['%PDF-1.4', /PDF file/],
  ['version https://git-lfs.github.com/spec/v1', /git lfs pull/],
  ['<!doctype html>', /web page/],
  ['Dear Sir', /not in a format.*GeoTIFF/],
])('the wrong file %j is refused by name', (text, message) =>
  expectRefusal(Buffer.from(text), message, { name: 'map.tif' }),
);

const values = scattered(20 * 18, 3000);
const spec = { width: 20, height: 18, values, tags: { ...placed(1000, 2000, 30), 42113: '-1' } };
const map = await readHeightmap(tiff(spec));

describe.each<[string, Uint8Array]>([
  ['LZW TIFF', tiff({ ...spec, compression: 'lzw', predictor: 2, bigEndian: true, rowsPerStrip: 7 })],
  ['tiled BigTIFF', tiff({ ...spec, compression: 'deflate', predictor: 3, type: 'Float32', tile: 16, bigTiff: true })],
  ['written GeoTIFF', await writeGeoTiff(map.grid, map.heights)],
  ['interlaced PNG', png({ ...spec, samples: values, interlaced: true })],
  ['written PNG', (await writeHeightPng(map)).bytes],
  // A cut within the last number cannot be seen, so this one has a single digit.
  ['ASCII grid', ascii(20, values.with(-1, 5)).subarray(0, -1)],
])('a damaged %s', (_, file) => {
  test('is refused when cut at any length', async () => {
    for (let length = file.length - 1; length >= 0; length -= length > file.length - 40 ? 1 : 3) {
      await expect(readHeightmap(file.subarray(0, length)), `${length} bytes`).rejects.toThrow(InputError);
    }
  });

  test('gives InputError or a valid map when bytes are changed', async () => {
    // Headers and directories lie at the two ends.
    const place = fc.oneof(
      fc.nat(file.length - 1),
      fc.nat(300),
      fc.nat(300).map((back) => file.length - 1 - back),
    );
    const edits = fc.array(fc.tuple(fc.noBias(place), fc.nat(255)), { minLength: 1, maxLength: 4 });
    const survives = fc.asyncProperty(edits, async (changes) => {
      const bytes = Uint8Array.from(file);
      for (const [at, byte] of changes) bytes[at] = byte;
      const result = await readHeightmap(bytes).catch((error) => error);
      if (result instanceof Error) {
        expect(result).toBeInstanceOf(InputError);
        return;
      }
      const { grid, heights } = result;
      expect(heights.length).toBe(grid.width * grid.height);
      expect(heights.includes(Infinity) || heights.includes(-Infinity)).toBe(false);
      for (const side of grid.cellSizeM) expect(side > 0 && Number.isFinite(side)).toBe(true);
    });
    await fc.assert(survives, { seed: 1, numRuns: 500 });
  });
});
