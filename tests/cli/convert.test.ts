import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { decode } from 'fast-png';
import { unzipSync } from 'fflate';
import { fromFile } from 'geotiff';
import { beforeAll, expect, test } from 'vitest';
import { writeGeoTiff } from '../../src/io/formats/geotiff-write.ts';
import { useFolder } from '../support/app.ts';
import { cli, cliJson, readMap } from '../support/cli.ts';
import { largest, mapOf, sameBits } from '../support/maps.ts';

const path = useFolder();
const map = mapOf(33, 33, 30, (x, y) => (x === 3 && y === 4 ? NaN : 400.1 + 5 * Math.abs(x - 16) - 2 * y));

beforeAll(async () => writeFileSync(path('in.tif'), await writeGeoTiff(map.grid, map.heights)));

test('convert keeps every value in a GeoTIFF, and writes nothing else', async () => {
  const report = await cliJson('convert', path('in.tif'), path('one', 'out.TIFF'));
  expect(report).toMatchObject({ format: 'tif', width: 33, files: [path('one', 'out.TIFF')] });
  expect(readdirSync(path('one'))).toEqual(['out.TIFF']);
  expect(sameBits((await readMap(path('one', 'out.TIFF'))).heights, map.heights)).toBe(true);
});

test('convert gives a target its bundle as one archive', async () => {
  await cliJson('convert', path('in.tif'), path('gis.zip'), '--target', 'gis', '--backend', 'cpu');
  const names = [
    'height.tif',
    'materials.tif',
    'water-surface.tif',
    'rivers.geojson',
    'lakes.geojson',
    'coast.geojson',
    'sites.geojson',
    'notes.txt',
  ];
  expect(Object.keys(unzipSync(readFileSync(path('gis.zip'))))).toEqual(names);
});

test('a sidecar never replaces another JSON file, and is found under its longer name', async () => {
  writeFileSync(path('one', 'out.json'), '[[1, 2], [3, 4]]');
  const { files } = await cliJson('convert', path('in.tif'), path('one', 'out.r16'));
  expect(files).toEqual([path('one', 'out.r16'), path('one', 'out.r16.json')]);
  expect(await cliJson('info', files[0])).toMatchObject({ width: 33, cellSize: [30, 30], voids: 1 });
});

test('an export that would replace its input is refused, and leaves nothing', async () => {
  writeFileSync(path('one', 'height.tif'), readFileSync(path('in.tif')));
  const before = readdirSync(path('one'));
  const { code, stderr } = await cli('convert', path('one', 'height.tif'), path('one'), '--format', 'tif');
  expect([code, stderr]).toEqual([2, expect.stringMatching(/height\.tif.*replace the input/)]);
  expect(readdirSync(path('one'))).toEqual(before);
});

test('erode, export and import gives the eroded heights within half a code', async () => {
  const options = ['--backend', 'cpu', '--steps', 40, '--set', 'rainMmPerHour=900', '--out', path('eroded')];
  const report = await cliJson('erode', path('in.tif'), ...options, '--format', 'png');
  const [eroded, back] = await Promise.all(['height.tif', 'export.png'].map((name) => readMap(path('eroded', name))));
  const [low, high] = report.export.range;
  expect(largest(eroded.heights, (z, i) => Math.abs(z - map.heights[i]) || 0)).toBeGreaterThan(0.01);
  // Heights below 512 m are rounded to 2⁻¹⁵ m in float32.
  const boundM = (high - low) / 65535 / 2 + 2 ** -16;
  expect(largest(eroded.heights, (z, i) => Math.abs(z - back.heights[i]) || 0)).toBeLessThanOrEqual(boundM);
  expect(back.heights[4 * 33 + 3]).toBeNaN();
});

test('rivers writes a target’s layers at its size', async () => {
  const options = ['--backend', 'cpu', '--out', path('world'), '--layers', 'height,slope,basins'];
  const report = await cliJson('rivers', path('in.tif'), ...options, '--target', 'unity');
  const names = ['basins.tif', 'report.json', 'unity.json', 'unity.raw', 'unity.txt', 'unity_slope.png'];
  expect(readdirSync(path('world')).sort()).toEqual(names);
  expect([report.export.width, decode(readFileSync(path('world', 'unity_slope.png'))).width]).toEqual([33, 33]);
});

test('side files and tiles are found by name, and no other file’s .prj or tile is replaced', async () => {
  const grid = (west) => `ncols 2\nnrows 1\nxllcorner ${west}\nyllcorner 60\ncellsize 0.25\n1 2\n`;
  const files = { 'w.asc': grid(10), 'e.asc': grid(10.5), 'f.asc': grid(12), 'roads.prj': 'theirs' };
  files['w.asc.aux.xml'] = '<PAMDataset><PAMRasterBand band="1"><Scale>10</Scale></PAMRasterBand></PAMDataset>';
  for (const [name, text] of Object.entries(files)) writeFileSync(path(name), text);
  const joined = await cliJson('convert', path('w.asc'), path('e.asc'), path('both.asc'));
  expect(joined.files).toEqual([path('both.asc'), path('both.prj')]);
  expect(await cliJson('info', path('both.asc'))).toMatchObject({ width: 4, min: 1, max: 20, warnings: [] });
  for (const output of ['f.asc', 'roads.asc']) {
    expect((await cli('convert', path('w.asc'), path('e.asc'), path(output))).code).toBe(2);
  }
  expect(['f.asc', 'roads.prj'].map((name) => readFileSync(path(name), 'utf8'))).toEqual([grid(12), 'theirs']);
});

test('a picture’s old world file is renewed, and someone’s own notes are left', async () => {
  const files = {
    'p.asc': 'ncols 2\nnrows 1\nxllcorner 5000\nyllcorner 7000\ncellsize 10\n1 2\n',
    'q.png': '',
    'q.wld': 'old',
    'q.txt': 'mine',
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(path(name), text);
  const written = await cliJson('convert', path('p.asc'), path('q.png'), '--layers', 'height,slope');
  expect(written.files).toContain(path('q-export.txt'));
  expect(['q.wld', 'q.txt'].map((name) => readFileSync(path(name), 'utf8'))).toEqual([
    '10\n0\n0\n-10\n5005\n7005\n',
    'mine',
  ]);
});

test('--materials gives materials.tif its bands, and a faulty table is refused by its place', async () => {
  const materials = [
    { name: 'Low', colour: '#000000' },
    { name: 'Höhe & <Fels>', colour: '#ffffff', where: [{}] },
  ];
  writeFileSync(path('table.json'), JSON.stringify({ materials }));
  await cliJson(
    'convert',
    path('in.tif'),
    path('weights.tif'),
    '--layers',
    'materials',
    '--materials',
    path('table.json'),
    '--backend',
    'cpu',
  );
  const bands = await (await (await fromFile(path('weights.tif'))).getImage()).readRasters();
  // A void has the first material.
  const low = Uint8Array.from(map.heights, (heightM) => (Number.isNaN(heightM) ? 255 : 0));
  expect([...bands]).toEqual([low, low.map((weight) => 255 - weight)]);
  writeFileSync(path('table.json'), JSON.stringify({ materials: [{ name: 'Low' }] }));
  expect(await cli('convert', path('in.tif'), path('none.png'), '--materials', path('table.json'))).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('1 › colour is missing'),
  });
});
