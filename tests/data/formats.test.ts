import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { heightStatistics } from '../../src/core/heightmap.ts';
import { writeGeoTiff } from '../../src/io/formats/geotiff-write.ts';
import { type ReadOptions, readHeightmap } from '../../src/io/formats/read.ts';
import { writeHeightPng } from '../support/png.ts';

vi.setConfig({ testTimeout: 60_000 });

const DATA = resolve(process.env.THALWEG_DATA ?? '../shared/data');
const WINDOW = 'derived/bt_be_lzw_pred2.tif';
const scratch = mkdtempSync(join(tmpdir(), 'thalweg-formats-'));
afterAll(() => rmSync(scratch, { recursive: true }));

const read = (name: string, options?: ReadOptions) =>
  readHeightmap(readFileSync(resolve(DATA, name)), { name, ...options });
const gdal = (program: string, ...args: string[]) =>
  execFileSync(program, args, { cwd: DATA, encoding: 'utf8', env: { ...process.env, GDAL_PAM_ENABLED: 'NO' } });
const gdalInfo = (path: string) => JSON.parse(gdal('gdalinfo', '-json', '-proj4', path));

function save(name: string, bytes: Uint8Array) {
  writeFileSync(join(scratch, name), bytes);
  return join(scratch, name);
}

function translate(source: string, options: string, name = 'translated.tif') {
  gdal('gdal_translate', '-q', ...options.split(' '), source, join(scratch, name));
  return join(scratch, name);
}

/** The first band as GDAL decodes it, with its nodata as NaN. */
function gdalValues(path: string) {
  const raw = readFileSync(translate(path, '-b 1 -ot Float32 -of ENVI', 'values.raw'));
  const nodata = Math.fround(Number(gdalInfo(path).bands[0].noDataValue));
  return new Float32Array(new Uint8Array(raw).buffer).map((value) => (value === nodata ? NaN : value));
}

function expectSame(actual: Float32Array, expected: Float32Array, tolerance = 0) {
  expect(actual.length).toBe(expected.length);
  const differs = (value: number, i: number) =>
    !(Object.is(value, expected[i]) || Math.abs(value - expected[i]) <= tolerance);
  expect(actual.findIndex(differs)).toBe(-1);
}

async function expectExportMatches(source: string) {
  const map = await read(source);
  const path = save('export.tif', await writeGeoTiff(map.grid, map.heights));
  const [before, after] = [gdalInfo(source), gdalInfo(path)];
  expectSame(gdalValues(path), map.heights);
  for (let i = 0; i < 6; i++) expect(after.geoTransform[i]).toBeCloseTo(before.geoTransform[i], 8);
  if (before.bands[0].noDataValue !== undefined) expect(after.bands[0].noDataValue).toBe(before.bands[0].noDataValue);
  if (before.coordinateSystem) {
    expect(after.coordinateSystem.proj4).toBe(before.coordinateSystem.proj4);
    expect(after.metadata[''].AREA_OR_POINT).toBe(before.metadata[''].AREA_OR_POINT);
  }
  return map;
}

describe.each([
  ['bigtujunga_srtm_utm.tif', 1197, 643, 315, 2295, 1226.631, 0],
  ['N57E011.hgt', 1201, 1201, -6, 163, 4.393, 0],
  // The file's embedded statistics claim a maximum of 2023, which no cell holds.
  ['srtm_undeclared_voids.tif', 33, 33, -10, 1909, 11.565, 282],
  ['etopo1_1deg.tif', 361, 181, -9200, 5855, -1887.895, 0],
  ['srtm_colorado.asc', 144, 144, 2186, 3345, 2727.39, 0],
  ['west_bijou_gully.asc', 43, 89, 1680.779, 1725.433, 1708.478, 2739],
  [WINDOW, 257, 129, 908, 1699, 1324.704, 0],
  ['derived/bt_f32_deflate_pred3.tif', 257, 129, 908, 1699, 1324.704, 0],
])('%s', (name, width, height, min, max, mean, voids) => {
  test('has its known figures, and the values that GDAL reads', async () => {
    const { grid, heights } = await read(name);
    expect(grid).toMatchObject({ width, height });
    expect(heightStatistics(heights)).toEqual({
      min: expect.closeTo(min, 3),
      max: expect.closeTo(max, 3),
      mean: expect.closeTo(mean, 3),
      voids,
    });
    expectSame(
      heights,
      gdalValues(name).map((value) => (value === -32768 ? NaN : value)),
    );
  });

  test('exports to the same values and place', async () => {
    await expectExportMatches(name);
  });
});

test('Puget Sound is read at 0.1 m a code', async () => {
  const { grid, heights } = await read('puget_sound_16bit.png');
  expect(grid).toMatchObject({ width: 1025, height: 1025 });
  expect(heightStatistics(heights)).toMatchObject({ min: 0, max: expect.closeTo(4379.8), mean: expect.closeTo(553.3) });
});

test('undeclared voids and degrees get warnings', async () => {
  expect((await read('srtm_undeclared_voids.tif')).warnings.join()).toMatch(/282 cells hold -32768/);
  expect((await read('srtm_colorado.asc')).warnings.join()).toMatch(/degrees.*71\.0×92\.5 m/);
});

test.each([
  ['terrarium_11_385_803.png', 256, 715.168, 2488.953, 1478.965, 3],
  ['uh_photoshop_float32.exr', 253, 0, 0.99993, 0.110751, 5],
])('%s has its known figures', async (name, side, min, max, mean, digits) => {
  const { grid, heights } = await read(name);
  expect(grid).toMatchObject({ width: side, height: side });
  const [low, high, middle] = [min, max, mean].map((figure) => expect.closeTo(figure, digits));
  expect(heightStatistics(heights)).toEqual({ min: low, max: high, mean: middle, voids: 0 });
});

test('the Terrarium tile is placed by its name', async () => {
  expect((await read('terrarium_11_385_803.png')).grid.cellSizeM[0]).toBeCloseTo(61.76, 2);
});

test.each(['bt_be.raw', 'bt_le.r16', 'bt_terrain_rgb.png'])('%s is the same window as the TIFF', async (name) => {
  const { heights } = await read(`derived/${name}`, name.endsWith('png') ? {} : { size: { width: 257, height: 129 } });
  expectSame(heights, (await read(WINDOW)).heights);
  expect([0, 256, -257, -1].map((cell) => heights.at(cell))).toEqual([1638, 1473, 1063, 964]);
});

test.each(['bt_be.raw', 'bt_le.r16'])('%s asks for its size, and suggests the right one', (name) =>
  expect(read(`derived/${name}`)).rejects.toThrow(/smoothest as 257×129/),
);

test.each(['-co TILED=YES -co BLOCKXSIZE=32 -co BLOCKYSIZE=48 -co COMPRESS=DEFLATE', '-a_ullr 1000 0 8710 3870'])(
  'a crop of the window with %s is the one that GDAL cuts',
  async (options) => {
    const source = translate(WINDOW, options, 'whole.tif');
    const ours = await read(source, { crop: { x: 70, y: 50, width: 100, height: 60 } });
    const theirs = await read(translate(source, `-srcwin 70 ${options.includes('ullr') ? 19 : 50} 100 60`));
    expectSame(ours.heights, theirs.heights);
    for (const axis of [0, 1])
      expect(ours.grid.georeference?.origin[axis]).toBeCloseTo(theirs.grid.georeference?.origin[axis], 6);
  },
);

test.each(['pngsuite/basi2c16.png', 'pngsuite/basn2c16.png', 'pngsuite/basn3p08.png'])(
  '%s is refused as a colour picture',
  (name) => expect(read(name)).rejects.toThrow(/colour picture/),
);

test.each(readdirSync(join(DATA, 'pngsuite')).filter((name) => /(0g|4a)\d\d\.png$/.test(name)))(
  'PngSuite %s has the codes that GDAL reads',
  async (file) => {
    const name = `pngsuite/${file}`;
    const { heights } = await read(name, { rangeM: [0, 2 ** Number(file.slice(6, 8)) - 1] });
    // GDAL 3.6 swaps the bytes of interlaced 16-bit files, so it reads their plain twins instead.
    const twin = name.replace('basi', 'basn');
    const alpha = file.includes('4a') ? gdalValues(translate(twin, '-b 2')) : undefined;
    expectSame(
      heights,
      gdalValues(twin).map((value, i) => (alpha?.[i] === 0 ? NaN : value)),
    );
  },
);

test.each([
  '-co BIGTIFF=YES -co ENDIANNESS=BIG -co TILED=YES -co BLOCKXSIZE=16 -co BLOCKYSIZE=16',
  '-co ENDIANNESS=BIG -co COMPRESS=DEFLATE -co PREDICTOR=2 -co BLOCKYSIZE=1 -ot Int32',
  '-co COMPRESS=LZW -co PREDICTOR=2 -ot Float32 -co BLOCKYSIZE=129',
  '-co COMPRESS=LZW -co PREDICTOR=2 -ot Float64',
  '-co COMPRESS=DEFLATE -co PREDICTOR=3 -ot Float64 -b 1 -b 1',
  '-co COMPRESS=PACKBITS -ot UInt16',
  '-co INTERLEAVE=BAND -co PHOTOMETRIC=RGB -ot UInt16 -b 1 -b 1 -b 1',
  '-of COG -co BLOCKSIZE=128',
  '-of AAIGrid',
])('the window written by GDAL with %s is the same map', async (options) => {
  const [original, copy] = await Promise.all([read(WINDOW), read(translate(WINDOW, options))]);
  expectSame(copy.heights, original.heights);
  expect(copy.grid.georeference?.origin).toEqual(original.grid.georeference?.origin);
});

test.each([
  ['-mo AREA_OR_POINT=Point', 30, 1],
  ['-a_srs EPSG:2229', 9.144, 1],
  ['-a_srs EPSG:32611+5703', 30, 1],
  ['-a_srs EPSG:3857', 25.355, 1],
  // In this projection its coordinates lie in the Arctic, where gdaltransform puts the cells 17.91 m apart.
  ['-a_srs ESRI:102003', 17.91, 1],
  ['-a_scale 0.5', 30, 0.5],
])('the window with %s has cells of %d m, and exports to the same place', async (options, cellSizeM, heightScale) => {
  const map = await expectExportMatches(translate(WINDOW, options));
  expect(map.grid.cellSizeM[0]).toBeCloseTo(cellSizeM, 1);
  expect(map.heights[0]).toBe(1638 * heightScale);
});

test('a compound system in feet gives metres in all three directions', async () => {
  const map = await read(translate(WINDOW, '-a_srs EPSG:2229+6360'));
  expect(map.grid.cellSizeM[0]).toBeCloseTo(9.144, 3);
  expect(map.heights[0]).toBeCloseTo(1638 * 0.3048, 2);
});

test('a south-up file from GDAL is turned north-up', async () => {
  const { grid, heights } = await read(translate(WINDOW, '-a_ullr 1000 0 8710 3870'));
  expect(grid.georeference).toMatchObject({ origin: [1000, 3870], step: [30, 30] });
  expect([heights[0], heights[256]]).toEqual([1063, 964]);
});

test.each([
  [Uint8Array.of(0, 1, 128, 255), 'Byte'],
  [Uint32Array.of(0, 1, 40_000, 2 ** 24 + 1), 'UInt32'],
])('GDAL reads the layer %s in local metres', async (values, type) => {
  const path = save('layer.tif', await writeGeoTiff({ width: 2, height: 2, cellSizeM: [10, 15] }, values));
  expect(gdalInfo(path)).toMatchObject({ geoTransform: [0, 10, 0, 30, 0, -15], bands: [{ type }] });
  const grid = readFileSync(translate(path, '-ot Float64 -of ENVI', 'layer.raw'));
  expect([...new Float64Array(new Uint8Array(grid).buffer)]).toEqual([...values]);
});

test('GDAL reads our PNG to the same heights and voids', async () => {
  const map = await read('west_bijou_gully.asc');
  const { bytes, rangeM } = await writeHeightPng(map);
  const codeM = (rangeM[1] - rangeM[0]) / 65535;
  const heights = gdalValues(save('export.png', bytes)).map((code) => rangeM[0] + code * codeM);
  // Heights near 1700 m are rounded to 2⁻¹³ m in float32.
  expectSame(heights, map.heights, codeM / 2 + 2 ** -14);
});
