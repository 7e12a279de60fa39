import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { writeGeoTiff } from '../../src/io/formats/geotiff-write.ts';
import { useFolder } from '../support/app.ts';
import { cli, cliJson, readMap } from '../support/cli.ts';
import { mapOf, total } from '../support/maps.ts';

const path = useFolder();
/** A V that falls to the south along column 10, with a pit in its bed and a void in a corner. */
const valley = mapOf(21, 30, 10, (x, y) => {
  if (x === 10 && y === 15) return 80;
  return x + y === 0 ? NaN : 100 + 5 * Math.abs(x - 10) - y;
});
const input = path('valley.tif');
const drain = (out, ...args) => ['drain', input, '--out', path(out), '--set', 'riverAreaM2=9000', ...args];
const readJson = (...names) => JSON.parse(readFileSync(path(...names), 'utf8'));
const propertiesIn = (...names) => readJson(...names).features.map(({ properties }) => properties);
const layer = async (...names) => (await readMap(path(...names))).heights;

beforeAll(async () => {
  writeFileSync(input, await writeGeoTiff(valley.grid, valley.heights));
  const tiny = mapOf(5, 5, 10, (x) => x);
  writeFileSync(path('tiny.tif'), await writeGeoTiff(tiny.grid, tiny.heights));
  const geoKeys = { GTModelTypeGeoKey: 1, ProjectedCSTypeGeoKey: 1234 };
  const georeference = { origin: [1000, 2000], step: [10, 10], frame: 'projected', geoKeys };
  writeFileSync(path('unknown.tif'), await writeGeoTiff({ ...valley.grid, georeference }, valley.heights));
});

test.each(['gpu', 'cpu'])('drain on the %s writes every layer and its report', async (backend) => {
  const report = await cliJson(...drain(backend, '--backend', backend));
  const names = readdirSync(path(backend)).sort();
  expect(names.join(' ')).toBe(
    'accumulation.tif basins.tif direction.tif discharge.tif filled.tif lakes.geojson report.json rivers.geojson',
  );
  expect(readJson(backend, 'report.json')).toEqual(report);
  expect(report.files.toSorted()).toEqual(names.map((name) => path(backend, name)));
  expect(report).toMatchObject({
    parameters: { edges: 'open', sea: false, riverAreaM2: 9000 },
    counts: { reaches: 2, lakes: 1, closedLakes: 0 },
    warnings: [],
  });
  expect([report.adapter === 'CPU backend', report.peakGpuBytes === 0]).toEqual([backend === 'cpu', backend === 'cpu']);
  expect(report.seconds.compute).toBeGreaterThan(0);
  expect(report.seconds.total).toBeGreaterThan(report.seconds.compute);

  const [filled, direction, accumulation] = await Promise.all(
    ['filled', 'direction', 'accumulation'].map((name) => layer(backend, `${name}.tif`)),
  );
  expect(filled).toEqual(valley.heights.with(15 * 21 + 10, 84));
  expect([direction[5 * 21 + 5], direction[5 * 21 + 10], direction[29 * 21 + 10]]).toEqual([1, 4, 0]);
  expect(total(accumulation, (cells, i) => (i > 0 && direction[i] === 0 ? cells : 0))).toBe(21 * 30 - 1);
  expect(propertiesIn(backend, 'lakes.geojson')).toMatchObject([{ level: 84, volume: 400, outlet: [105, 145] }]);
  expect(propertiesIn(backend, 'rivers.geojson')).toMatchObject([{ end: 'lake', kind: 'drainage' }, { end: 'edge' }]);
});

test('--layers and --sea-level', async () => {
  await cliJson(...drain('sea', '--layers', 'rivers', '--sea-level', 75));
  expect(readdirSync(path('sea')).sort()).toEqual(['report.json', 'rivers.geojson']);
  expect(propertiesIn('sea', 'rivers.geojson').map(({ end }) => end)).toEqual(['lake', 'sea']);
});

test('--edges closed leaves the void as the only way out', async () => {
  await cliJson(
    ...drain('closed', '--edges', 'closed', '--set', 'lakeEvaporationMmPerYear=0', '--layers', 'direction'),
  );
  expect(total(await layer('closed', 'direction.tif'), (code) => Number(code === 0))).toBe(2);
});

test('--catchment snaps to the stream, and writes and reports its land', async () => {
  const { code, stdout } = await cli(...drain('catchment', '--catchment', '11,20', '--layers', 'accumulation'));
  expect([code, stdout]).toEqual([0, expect.stringMatching(/Catchment .* m³\/s at column 10, row 20/)]);
  const cells = (await layer('catchment', 'accumulation.tif'))[20 * 21 + 10];
  expect(total(await layer('catchment', 'catchment.tif'))).toBe(cells);
  expect(readJson('catchment', 'report.json').catchment).toMatchObject({ mouth: [10, 20], areaM2: 100 * cells });
});

test('--outlet and --catchment may be repeated, and each gets its polygon', async () => {
  const places = ['--outlet', '105,95', '--outlet', '115,195', '--catchment', '10,25', '--catchment', '3,3'];
  const asked = [...places, '--snap', 0, '--breach', 9, '--layers', 'hand,wetness'];
  const { catchments, files } = await cliJson(...drain('outlets', ...asked));
  expect(catchments.map(({ mouth }) => `${mouth}`)).toEqual(['10,20', '11,10', '10,25', '3,3']);
  expect(propertiesIn('outlets', 'catchments.geojson').map(({ area }) => area)).toEqual(
    catchments.map(({ areaM2 }) => areaM2),
  );
  expect(100 * total(await layer('outlets', 'catchment-2.tif'))).toBe(catchments[3].areaM2);
  expect(files).toHaveLength(6);
  const { code, stderr } = await cli(...drain('outside', '--outlet', '-117.5,34'));
  expect([code, stderr]).toEqual([2, expect.stringMatching(/off the map, whose x runs from 0 to 210/)]);
});

test('a coordinate system that cannot be converted gets a warning', async () => {
  const { code, stderr } = await cli('drain', path('unknown.tif'), '--out', path('unknown'), '--layers', 'lakes');
  expect([code, stderr]).toEqual([0, expect.stringMatching(/Warning: .*cannot be converted/)]);
  expect(readJson('unknown', 'report.json').warnings).toEqual([
    expect.stringMatching(/scale of the map's projection/),
    expect.stringMatching(/GeoJSON/),
  ]);
  expect(propertiesIn('unknown', 'lakes.geojson')).toMatchObject([{ outlet: [1105, 1845] }]);
});

test.each([
  [['drain', input], /--out/],
  [['drain', path('missing.tif'), '--out', path('refused')], /missing\.tif.*no such file/],
  [['drain', path('tiny.tif'), '--out', path('refused')], /5×5.*8 to 8192/],
  [drain('refused', '--layers', 'height'), /no layer "height".*filled/],
  [drain('refused', '--set', 'roughness=1'), /no parameter "roughness".*riverAreaM2/],
  [drain('refused', '--set', 'lakeAreaM2=-1'), /lakeAreaM2 cannot be -1/],
  [drain('refused', '--edges', 'round'), /open, closed, wrapped/],
  [drain('refused', '--sea-level', '99999'), /-14000 to 14000/],
  [drain('refused', '--catchment', '3'), /COLUMN,ROW/],
  [drain('refused', '--catchment', '21,0'), /off the map.*0 to 20/],
  [drain('refused', '--catchment', '5,5', '--sea-level', '500'), /sea or a void/],
])('%j exits 2 with the cause, and writes nothing', async (args, message) => {
  const { code, stdout, stderr } = await cli(...args);
  expect([code, stdout, existsSync(path('refused'))]).toEqual([2, '', false]);
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/^\s+at /m);
});
