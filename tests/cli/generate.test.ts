import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { expect, test } from 'vitest';
import { useFolder } from '../support/app.ts';
import { cli, cliJson, readMap } from '../support/cli.ts';
import { largest, sameBits } from '../support/maps.ts';

const path = useFolder();
const heightsIn = async (folder) => (await readMap(path(folder, 'height.tif'))).heights;

test('generate writes every layer, and the same seed gives the same bits', async () => {
  const args = ['generate', '--seed', 'any text', '--size', '80x64', '--set', 'mountainHeightM=900'];
  const report = await cliJson(...args, '--out', path('first'));
  expect(report.files.map((file) => basename(file))).toEqual(
    expect.arrayContaining(['height.tif', 'biomes.tif', 'discharge.tif', 'rivers.geojson', 'lakes.geojson', 'map.png']),
  );
  expect(JSON.parse(readFileSync(path('first', 'report.json'), 'utf8'))).toEqual(report);
  const [{ grid, heights }, biomes] = [
    await readMap(path('first', 'height.tif')),
    await readMap(path('first', 'biomes.tif')),
  ];
  expect([grid.width, grid.height, grid.cellSizeM, largest(heights)]).toEqual([80, 64, [250, 250], 900]);
  expect(biomes.heights.every((id, i) => (report.biomes[id] === 'Sea') === heights[i] <= 0 && id > 0)).toBe(true);

  await cliJson(...args, '--out', path('again'), '--layers', 'height');
  await cliJson(...args, '--out', path('other'), '--layers', 'height', '--seed', 'other text');
  expect([sameBits(await heightsIn('again'), heights), sameBits(await heightsIn('other'), heights)]).toEqual([
    true,
    false,
  ]);
});

test('--sketch and --biomes', async () => {
  writeFileSync(path('sketch.txt'), 'SSSS\r\nSLLS\r\nSSSS\r\nSSSS\r\n');
  const all = { name: 'Heath', colour: '#aa55aa', temperatureC: [-99, 99], waterMmPerYear: [0, 1e6] };
  writeFileSync(path('table.json'), `\uFEFF${JSON.stringify({ biomes: [all] })}`);
  const files = ['--sketch', path('sketch.txt'), '--biomes', path('table.json')];
  const report = await cliJson('generate', '--out', path('drawn'), '--size', 64, ...files);
  const { heights: ids } = await readMap(path('drawn', 'biomes.tif'));
  expect([24 * 64 + 32, 48 * 64 + 32].map((cell) => report.biomes[ids[cell]])).toEqual(['Heath', 'Sea']);
});

test.each([
  [['--preset', 'moon'], /island, mountains/],
  [['--size', '9000'], /8 to 8192/],
  [['--preset', 'planet', '--size', '64x64'], /twice as wide/],
  [['--set', 'plates=99'], /plates cannot be 99.*1 to 40/],
  [['--biomes', 'package.json'], /list called "biomes"/],
])('generate %j exits 2 with the cause, and writes nothing', async (args, message) => {
  const { code, stderr } = await cli('generate', '--out', path('refused'), ...args);
  expect([code, stderr, existsSync(path('refused'))]).toEqual([2, expect.stringMatching(message), false]);
});
