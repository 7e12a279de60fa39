import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { readHeightmap } from '../../src/io/formats/read.ts';
import { useFolder } from '../support/app.ts';
import { cliJson, readMap } from '../support/cli.ts';
import { crossings } from '../support/drainage.ts';
import { largest, total } from '../support/maps.ts';

const DATA = resolve(process.env.THALWEG_DATA ?? '../shared/data');
const TUJUNGA = resolve(DATA, 'bigtujunga_srtm_utm.tif');
const WINDOW = resolve(DATA, 'derived/bt_be_lzw_pred2.tif');
const path = useFolder();
const gdal = (program, args, input) =>
  execFileSync(program, args, {
    input,
    maxBuffer: 1 << 28,
    encoding: 'utf8',
    env: { ...process.env, GDAL_PAM_ENABLED: 'NO' },
  });
const featuresIn = (...names) => JSON.parse(readFileSync(path(...names), 'utf8')).features;

/** The one row of numbers that a query gives. */
function query(file, sql) {
  const text = gdal('ogrinfo', ['-ro', '-q', '-dialect', 'sqlite', '-sql', sql, file]);
  return Object.fromEntries(
    [...text.matchAll(/(\w+) \(\w+\) = (.*)/g)].map(([, name, value]) => [name, Number(value)]),
  );
}

/** Where GDAL finds longitudes and latitudes on a raster, in cells. */
function cellsAt(raster, positions) {
  const lines = positions.map(([longitude, latitude]) => `${longitude} ${latitude}\n`).join('');
  const found = gdal('gdaltransform', ['-i', '-t_srs', 'EPSG:4326', '-output_xy', raster], lines);
  return found
    .trim()
    .split('\n')
    .map((line) => line.split(' ').map((pixel) => pixel - 0.5));
}

test.each([
  ['bigtujunga_srtm_utm.tif', 4806, 20_890, 46],
  ['N57E011.hgt', 16_098, 38_641, 21],
  ['srtm_colorado.asc', 194, 518, 9],
  ['puget_sound_16bit.png', 39_006, 1_754_159, 726],
])('%s is filled as RichDEM fills it', async (name, cells, sum, most) => {
  // The figures are in the file's own units.
  const rangeM = name.endsWith('.png') ? [0, 65_535] : undefined;
  const range = rangeM ? ['--range', rangeM.join(':')] : [];
  await cliJson('drain', resolve(DATA, name), '--out', path(name), '--layers', 'filled', ...range);
  const { heights } = await readHeightmap(readFileSync(resolve(DATA, name)), { name, rangeM });
  const raises = (await readMap(path(name, 'filled.tif'))).heights.map((height, i) => height - heights[i]);
  expect([total(raises, (raise) => Number(raise !== 0)), total(raises), largest(raises)]).toEqual([cells, sum, most]);
});

// RichDEM 2.4.3's D8 after FillDepressions and ResolveFlats. Its epsilon fill gives 343,080 on the file as it lies, where
// it parts a tributary from the river on a flat at the border, and 359,786 to 360,448 on the file's mirror images.
test('Big Tujunga’s largest catchment is within 2% of RichDEM’s', async () => {
  await cliJson('drain', TUJUNGA, '--out', path('counted'), '--layers', 'accumulation');
  const cells = largest((await readMap(path('counted', 'accumulation.tif'))).heights);
  expect(Math.abs(cells / 359_365 - 1)).toBeLessThan(0.02);
});

test.each([
  ['bigtujunga_srtm_utm.tif', ['--set', 'lakeAreaM2=0']],
  ['N57E011.hgt', ['--sea-level', 0, '--set', 'riverAreaM2=2e5', '--set', 'lakeEvaporationMmPerYear=6000']],
  ['etopo1_1deg.tif', ['--edges', 'wrapped', '--set', 'lakeEvaporationMmPerYear=2500']],
])('GDAL finds the rivers and lakes of %s valid', async (name, options) => {
  const out = `valid-${name}`;
  const { counts } = await cliJson('drain', resolve(DATA, name), '--out', path(out), ...options);
  expect(Math.min(counts.reaches, counts.lakes)).toBeGreaterThan(20);
  const validity = (layer) =>
    query(
      path(out, `${layer}.geojson`),
      `SELECT COUNT(*) AS listed, SUM(ST_IsValid(geometry) = 1) AS valid FROM ${layer}`,
    );
  const rivers = featuresIn(out, 'rivers.geojson');
  expect(validity('lakes')).toEqual({ listed: counts.lakes, valid: counts.lakes });
  expect(validity('rivers')).toEqual({ listed: rivers.length, valid: rivers.length });
  const strides = rivers.flatMap(({ geometry: { coordinates } }) =>
    coordinates.slice(1).map(([longitude], i) => Math.abs(longitude - coordinates[i][0])),
  );
  expect(largest(strides)).toBeLessThan(1.001);
});

test('GDAL measures Big Tujunga’s lakes as we do, and its rivers do not cross', async () => {
  await cliJson('drain', TUJUNGA, '--out', path('measured'), '--set', 'riverAreaM2=20000');
  const sql = 'SELECT MAX(ABS(ST_Area(ST_Transform(geometry, 32611)) / area - 1)) AS error FROM lakes';
  expect(query(path('measured', 'lakes.geojson'), sql).error).toBeLessThan(1e-4);
  const rivers = featuresIn('measured', 'rivers.geojson');
  const { grid, heights: direction } = await readMap(path('measured', 'direction.tif'));
  const lines = rivers.map(({ geometry }) => geometry.coordinates);
  const cells = cellsAt(TUJUNGA, lines.flat()).map((point) => point.map(Math.round));
  let start = 0;
  const steps = lines.flatMap((line) => {
    const own = cells.slice(start, start + line.length);
    start += line.length;
    return own.slice(1).map((cell, i) => [own[i], cell]);
  });
  const codeOf = ([[x0, y0], [x1, y1]]) => [32, 64, 128, 16, 0, 1, 8, 4, 2][3 * (y1 - y0 + 1) + x1 - x0 + 1];
  expect(steps.filter((step) => direction[step[0][1] * grid.width + step[0][0]] !== codeOf(step))).toEqual([]);
  expect(crossings(steps, grid.width)).toEqual([]);
});

test.each([
  ['UTM', '-a_srs EPSG:32611', 0.001],
  ['pixel-is-point', '-mo AREA_OR_POINT=Point', 0.001],
  ['a compound system', '-a_srs EPSG:32611+5703', 0.001],
  ['Web Mercator', '-a_srs EPSG:3857', 0.001],
  ['a system with its northing first', '-a_srs EPSG:3035 -a_ullr 4321000 3210000 4328710 3206130', 0.001],
  ['a system with no EPSG code', '-a_srs ESRI:102003 -a_ullr 0 3870 7710 0', 0.1],
  // Where a datum is not WGS 84, the two programs may choose different shifts, a few metres apart.
  ['feet', '-a_srs EPSG:2229 -a_ullr 6500000 1912900 6525700 1900000', 0.1],
  ['feet with no EPSG code', '-a_srs ESRI:102645 -a_ullr 6500000 1912900 6525700 1900000', 0.1],
  ['the Swiss grid', '-a_srs EPSG:2056 -a_ullr 2600000 1203870 2607710 1200000', 0.1],
  ['the Dutch grid', '-a_srs EPSG:28992 -a_ullr 155000 463870 162710 460000', 0.1],
  ['a German grid', '-a_srs EPSG:31467 -a_ullr 3500000 5603870 3507710 5600000', 0.1],
  ['the British grid', '-a_srs EPSG:27700 -a_ullr 400000 303870 407710 300000', 0.1],
  ['degrees on another datum', '-a_srs EPSG:4277 -a_ullr -2 53.0387 -1.8715 53', 0.1],
])('GDAL puts the rivers of a map in %s on their cells', async (name, options, toleranceCells) => {
  const raster = path(`${name}.tif`);
  gdal('gdal_translate', ['-q', ...options.split(' '), WINDOW, raster]);
  const { warnings } = await cliJson('drain', raster, '--out', path(name), '--layers', 'filled,rivers');
  expect(warnings.filter((warning) => /GeoJSON/.test(warning))).toEqual([]);
  const { grid, heights: filled } = await readMap(path(name, 'filled.tif'));
  const vertices = featuresIn(name, 'rivers.geojson').flatMap(({ geometry }) => geometry.coordinates);
  const cells = cellsAt(raster, vertices);
  expect(vertices.length).toBeGreaterThan(1000);
  expect(largest(cells.flat(), (value) => Math.abs(value - Math.round(value)))).toBeLessThan(toleranceCells);
  expect(cells.map(([x, y]) => filled[Math.round(y) * grid.width + Math.round(x)])).toEqual(
    vertices.map(([, , z]) => z),
  );
});
