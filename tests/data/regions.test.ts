/** Added detail against real ground, and tiled worlds in GDAL and GNU Parallel. */
import { execFileSync, execSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { readHeightmap, resample, writeGeoTiff } from '../../src/api/index.ts';
import { useFolder } from '../support/app.ts';
import { cliJson, readMap } from '../support/cli.ts';
import { largest, mapOf, total } from '../support/maps.ts';
import { blur, correlation } from '../support/measures.ts';

const path = useFolder();
const data = (name) => resolve(process.env.THALWEG_DATA ?? '../shared/data', name);
const WINDOW = data('derived/bt_be_lzw_pred2.tif');
const rms = (values) => Math.sqrt(total(values, (value) => value ** 2) / values.length);

test.each([
  ['aiguestortes_20m.png', 20, [0, 6553.5]],
  ['ruapehu_25m.png', 25, [0, 6553.5]],
  ['bigtujunga_srtm_utm.tif', 30, undefined],
])('%s, averaged over 6 × 6 cells and refined again, regains its fine relief', async (name, cellM, rangeM) => {
  const whole = await readHeightmap(readFileSync(data(name)), rangeM && { rangeM, cellSizeM: cellM });
  const [width, height] = [whole.grid.width, whole.grid.height].map((side) => side - (side % 6));
  const at = (x, y) => whole.heights[y * whole.grid.width + x];
  const real = mapOf(width, height, cellM, at).heights;
  const block = Array.from({ length: 36 }, (_, i) => [i % 6, Math.floor(i / 6)]);
  const coarse = mapOf(
    width / 6,
    height / 6,
    6 * cellM,
    (x, y) => total(block, ([i, j]) => at(6 * x + i, 6 * y + j)) / 36,
  );
  writeFileSync(path('coarse.tif'), await writeGeoTiff(coarse.grid, coarse.heights));
  await cliJson('build', path('coarse.tif'), '--size', width, '--layers', 'height', '--out', path('fine'));
  const { heights } = await readMap(path('fine', 'height.tif'));

  const [theirs, ours] = [real, heights].map((own) => blur(own, width, height, 2).map((z, i) => own[i] - z));
  const error = (own) => rms(own.map((z, i) => z - real[i]));
  const roughness = (fine) => blur(fine.map(Math.abs), width, height, 8);
  const figures = {
    relief: rms(ours) / rms(theirs),
    error: error(heights) / error(resample(coarse, { width, height }).heights),
    places: correlation(roughness(ours), roughness(theirs)),
  };
  console.log(name, figures);
  expect(Math.abs(figures.relief - 1)).toBeLessThan(0.2);
  expect(figures.error).toBeLessThan(2);
  expect(figures.places).toBeGreaterThan(0.75);
});

test.each([
  ['height.vrt', '--tile-size', 200],
  ['height.vrt', '--tile-size', 200, '--format', 'png'],
  ['height.vrt', '--tile-size', 200, '--format', 'r32'],
  ['unity.vrt', '--tile-size', 129, '--target', 'unity'],
])('GDAL opens %s of %s %s %s %s in its place', async (vrt, ...options) => {
  const folder = path(options.join(''));
  const { width, height } = await cliJson('build', WINDOW, '--size', 514, '--out', folder, ...options);
  const info = (file) => JSON.parse(execFileSync('gdalinfo', ['-json', file]));
  const [source, tiled] = [WINDOW, resolve(folder, vrt)].map(info);
  expect([tiled.size, tiled.stac['proj:epsg']]).toEqual([[width, height], 32611]);
  expect(tiled.cornerCoordinates.center).toEqual(source.cornerCoordinates.center.map((own) => expect.closeTo(own, 1)));

  const reduced = ['-unscale', '-ot', 'Float32', '-r', 'average', '-outsize', ...source.size.map(String)];
  execFileSync('gdal_translate', ['-q', ...reduced, resolve(folder, vrt), path('reduced.tif')]);
  const [theirs, ours] = await Promise.all([WINDOW, path('reduced.tif')].map(readMap));
  expect(rms(ours.heights.map((z, i) => z - theirs.heights[i]))).toBeLessThan(4);
  expect(largest(ours.heights, (z, i) => Math.abs(z - theirs.heights[i]))).toBeLessThan(30);
});

test('GNU Parallel, with two workers and the manual’s line, makes what one run does', async () => {
  await cliJson('build', WINDOW, '--layers', 'project', '--out', path('world'));
  const line = readFileSync('docs/regions.md', 'utf8')
    .match(/^parallel .*/m)[0]
    .replace('thalweg build', `node ${resolve('src/cli/launch.js')} build`)
    .replace('--size 32768 --tile-size 4096', '--size 514 --tile-size 260')
    .replace('::: {0..7} ::: {0..7}', '::: 0 1 ::: 0');
  execSync(line, { cwd: path(), stdio: 'pipe' });
  expect(readdirSync(path('tiles')).filter((name) => name.endsWith('.tif'))).toHaveLength(2);
  await cliJson('build', path('world', 'project.thalweg'), '--size', 514, '--tile-size', 260, '--out', path('alone'));
  const files = (folder) =>
    readdirSync(path(folder)).flatMap((name) =>
      name === 'report.json' ? [] : [name, readFileSync(path(folder, name))],
    );
  expect(files('tiles')).toEqual(files('alone'));
});
