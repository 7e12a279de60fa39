import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { useFolder } from '../support/app.ts';
import { cliJson, readMap } from '../support/cli.ts';
import { largest } from '../support/maps.ts';

const path = useFolder();
const data = (name) => resolve(process.env.THALWEG_DATA ?? '../shared/data', name);
const WINDOW = data('derived/bt_be_lzw_pred2.tif');
const gdal = (program, ...args) =>
  execFileSync(program, args, { encoding: 'utf8', env: { ...process.env, GDAL_PAM_ENABLED: 'NO' } });
const info = (file) => JSON.parse(gdal('gdalinfo', '-json', file));

/** With nodata as NaN. */
function gdalValues(file) {
  gdal('gdal_translate', '-q', '-ot', 'Float32', '-of', 'ENVI', file, path('values.raw'));
  const nodata = Math.fround(Number(info(file).bands[0].noDataValue));
  const values = new Float32Array(new Uint8Array(readFileSync(path('values.raw'))).buffer);
  return values.map((value) => (value === nodata ? NaN : value));
}

function expectPlace(file, source) {
  const close = info(source).geoTransform.map((term) => expect.closeTo(term, 8));
  expect(info(file).geoTransform).toEqual(close);
}

test.each(
  ['derived/bt_be_lzw_pred2.tif', 'west_bijou_gully.asc', 'srtm_colorado.asc', 'srtm_undeclared_voids.tif'].flatMap(
    (name) => ['tif', 'asc', 'png'].map((format) => [name, format]),
  ),
)('GDAL reads %s, converted to %s, to the same values and place', async (name, format) => {
  const file = path(`out.${format}`);
  const { range } = await cliJson('convert', data(name), file);
  const { heights } = await readMap(data(name));
  const codeM = (range[1] - range[0]) / 65535;
  const read = Array.from(gdalValues(file), (value) => (format === 'png' ? range[0] + value * codeM : value));
  expect(read.map(Number.isNaN)).toEqual([...heights].map(Number.isNaN));
  const boundM = format === 'png' ? codeM / 2 + 1e-9 : 0;
  expect(largest(read, (z, i) => Math.abs(z - heights[i]) || 0)).toBeLessThanOrEqual(boundM);
  if (format !== 'png') expectPlace(file, data(name));
});

test('GDAL puts tiles together into the map that they were cut from', async () => {
  const { files } = await cliJson('convert', WINDOW, path('tiles', 'part.tif'), '--tile-size', 100);
  gdal('gdalbuildvrt', '-q', path('whole.vrt'), ...files);
  expect(files.length).toBe(6);
  expectPlace(path('whole.vrt'), WINDOW);
  expect(gdalValues(path('whole.vrt'))).toEqual(gdalValues(WINDOW));
});

test('a bundle for a GIS lies on its input, and its rivers on its ground', async () => {
  const layers = ['--layers', 'height,slope,map,rivers', '--backend', 'cpu'];
  await cliJson('convert', WINDOW, path('gis.zip'), '--target', 'gis', ...layers);
  const inside = (name) => `/vsizip/${path('gis.zip')}/${name}`;
  for (const name of ['height.tif', 'slope.tif', 'map.png']) expectPlace(inside(name), WINDOW);
  gdal('ogr2ogr', '-t_srs', 'EPSG:32611', path('utm.geojson'), inside('rivers.geojson'));
  const [west, step, , north] = info(WINDOW).geoTransform;
  const heights = gdalValues(WINDOW);
  const gaps = JSON.parse(readFileSync(path('utm.geojson'), 'utf8'))
    .features.flatMap(({ geometry }) => geometry.coordinates)
    .map(([x, y, z]) => Math.abs(z - heights[257 * Math.floor((north - y) / step) + Math.floor((x - west) / step)]))
    .sort((a, b) => a - b);
  expect(gaps.length).toBeGreaterThan(100);
  // One cell to the side, in these canyons, the ground is about 10 m higher.
  expect(gaps[gaps.length >> 1]).toBeLessThan(3);
});
