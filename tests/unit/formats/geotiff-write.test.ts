import { fromArrayBuffer } from 'geotiff';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../../src/core/errors.ts';
import type { Georeference, Grid } from '../../../src/core/grid.ts';
import { writeGeoTiff } from '../../../src/io/formats/geotiff-write.ts';
import { readHeightmap } from '../../../src/io/formats/read.ts';
import { scattered } from './helpers.ts';
import { tiff } from './tiff-fixture.ts';

const PLAIN: Grid = { width: 3, height: 1, cellSizeM: [30, 30] };
const PLACE: Georeference = { origin: [340620, 4380220], step: [30, 30], frame: 'local' };
const imageOf = async (bytes: Uint8Array) => (await fromArrayBuffer(new Uint8Array(bytes).buffer)).getImage();
const roundTrip = async (grid: Grid) => (await readHeightmap(await writeGeoTiff(grid, new Float32Array(3)))).grid;

test.each([Float32Array, Uint32Array, Uint8Array])('another reader gets the same values (%#)', async (Type) => {
  const values = Type.from(scattered(301 * 233 + 1, 2 ** 25)).subarray(1);
  const image = await imageOf(await writeGeoTiff({ ...PLAIN, width: 301, height: 233 }, values));
  const [band] = await image.readRasters();
  expect(band).toBeInstanceOf(Type);
  expect(values.every((value, i) => value === band[i])).toBe(true);
});

test('every kind of key, and a point sample, survive', async () => {
  const geoKeys = {
    GTModelTypeGeoKey: 1,
    GTRasterTypeGeoKey: 2,
    GTCitationGeoKey: 'A long name '.repeat(100),
    GeogCitationGeoKey: 'GCS Name = Test|Datum = Test|',
    GeogSemiMajorAxisGeoKey: 6378137,
    GeogTOWGS84GeoKey: [1.5, -2, 3],
    ProjectedCSTypeGeoKey: 32767,
    ProjFalseEastingGeoKey: 0,
  };
  const grid: Grid = { ...PLAIN, georeference: { ...PLACE, frame: 'projected', geoKeys, nodata: 32767 } };
  expect(await roundTrip(grid)).toEqual(grid);
});

test.each([0.01, 0.25, 30, 120])('a grid with no georeference reads back with cells of %d m', async (side) => {
  const cellSizeM = [side, 2 * side] as const;
  expect(await roundTrip({ ...PLAIN, cellSizeM })).toMatchObject({
    cellSizeM,
    georeference: { origin: [0, 2 * side], frame: 'local' },
  });
});

test.each(['local', 'degrees', 'mercator'] as const)('a %s frame with no keys reads back as itself', async (frame) => {
  const georeference: Georeference = { origin: [10, 50], step: [0.1, 0.1], frame };
  expect((await roundTrip({ ...PLAIN, georeference })).georeference).toMatchObject(georeference);
});

test('the wrong number of values is refused', async () => {
  await expect(writeGeoTiff(PLAIN, new Float32Array(4))).rejects.toThrow(InputError);
});

describe('nodata', () => {
  test.each([
    [32767, [1, NaN, 2], 32767],
    [0, [1, NaN, 2], 0],
    [0, [0, NaN, 2], -9999],
    [0, [0, -9998, -9999], NaN],
    [NaN, [1, NaN, 2], NaN],
    [-1.7e308, [1, NaN, 2], -9999],
    [undefined, [1, NaN, 2], -9999],
    [undefined, [1, 0, 2], undefined],
  ])('%d with %j is written as %d', async (nodata, list, written) => {
    const values = Float32Array.from(list);
    const map = await readHeightmap(await writeGeoTiff({ ...PLAIN, georeference: { ...PLACE, nodata } }, values));
    expect(map.grid.georeference?.nodata).toBe(written);
    expect([...map.heights]).toEqual(list);
    expect([...values]).toEqual(list);
  });

  test('is left off an integer layer, whose 0 is a real value', async () => {
    const bytes = await writeGeoTiff({ ...PLAIN, georeference: { ...PLACE, nodata: 0 } }, Uint8Array.of(0, 1, 128));
    expect((await imageOf(bytes)).getGDALNoData()).toBeNull();
  });

  test('of a plain TIFF is still void on export', async () => {
    const map = await readHeightmap(tiff({ width: 3, height: 1, values: [1, 0, 2], tags: { 42113: '0' } }));
    expect((await readHeightmap(await writeGeoTiff(map.grid, map.heights))).heights).toEqual(map.heights);
  });
});
