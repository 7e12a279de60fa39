import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { useFolder } from '../support/app.ts';
import { cli, cliJson, readMap } from '../support/cli.ts';
import { sameBits } from '../support/maps.ts';
import { withVersion } from '../support/project.ts';

const path = useFolder();
const CPU = ['--backend', 'cpu'];
const FIXTURE = 'tests/fixtures/version-1.thalweg';

test('a recipe’s world is saved as a project, which erodes with its own parameters and converts', async () => {
  const recipe = { seed: 'r', width: 64, height: 32, parameters: { plates: 9 }, settings: { talusAngleDeg: 31 } };
  writeFileSync(path('recipe.json'), JSON.stringify(recipe));
  const world = await cliJson(
    'generate',
    '--recipe',
    path('recipe.json'),
    '--size',
    32,
    '--out',
    path('world'),
    '--layers',
    'project',
    ...CPU,
  );
  expect(world.recipe).toMatchObject({ seed: 'r', width: 32, height: 16, parameters: { plates: 9 } });
  const eroded = await cliJson(
    'erode',
    path('world', 'project.thalweg'),
    '--out',
    path('eroded'),
    '--steps',
    5,
    '--layers',
    'height,project',
    ...CPU,
  );
  expect(eroded).toMatchObject({
    parameters: { talusAngleDeg: 31, sea: true },
    ledger: { drift: { water: 0, ground: 0 } },
  });
  await cliJson('convert', path('eroded', 'project.thalweg'), path('back.tif'));
  const [back, direct] = await Promise.all([path('back.tif'), path('eroded', 'height.tif')].map(readMap));
  expect(sameBits(back.heights, direct.heights)).toBe(true);
});

test('a project’s rivers reach the GeoJSON', async () => {
  await cliJson('drain', FIXTURE, '--out', path('drained'), '--layers', 'rivers', ...CPU);
  const { features } = JSON.parse(readFileSync(path('drained', 'rivers.geojson'), 'utf8'));
  expect(features.map(({ properties }) => properties.kind)).toContain('drawn');
});

test('a project of a newer version is refused, and left as it is', async () => {
  const newer = Buffer.from(withVersion(readFileSync(FIXTURE), 3));
  writeFileSync(path('newer.thalweg'), newer);
  const { code, stderr } = await cli('convert', path('newer.thalweg'), path('newer.thalweg'), ...CPU);
  expect([code, stderr]).toEqual([2, expect.stringMatching(/newer\.thalweg: .*newer Thalweg/)]);
  expect(readFileSync(path('newer.thalweg')).equals(newer)).toBe(true);
});

test('a project keeps its ice through Rockfall, and both layers are exported', async () => {
  const erode = (input, out, ...more) => cliJson('erode', input, '--out', path(out), '--steps', 4, ...more, ...CPU);
  await cliJson('generate', '--preset', 'alpine', '--size', 48, '--out', path('alps'), '--layers', 'project', ...CPU);
  await erode(path('alps', 'project.thalweg'), 'iced', '--model', 'glacier', '--layers', 'project');
  const asked = ['--set', 'screeAngleDeg=10', '--target', 'gis', '--layers', 'ice,debris'];
  const { files, ledger } = await erode(path('iced', 'project.thalweg'), 'fallen', '--model', 'rockfall', ...asked);
  expect(ledger.drift).toEqual({ water: 0, ground: 0 });
  for (const layer of ['ice', 'debris']) {
    const name = files.find((file) => file.endsWith(`${layer}.tif`));
    const { heights } = await readMap(path('fallen', name.split('/').at(-1)));
    expect([Math.min(...heights), Math.max(...heights)]).toEqual([0, 255]);
  }
});
