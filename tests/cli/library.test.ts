import { copyFileSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { buildForNode, buildTypes } from '../../scripts/builds.js';
import * as library from '../../src/api/index.ts';
import { readMap, start } from '../support/cli.ts';

// Inside the project, so that the build finds the packages.
const folder = mkdtempSync(resolve('node_modules', '.thalweg-library-'));
const home = join(folder, 'node_modules', 'thalweg');
afterAll(() => rmSync(folder, { recursive: true }));
beforeAll(async () => {
  await Promise.all([buildForNode(join(home, 'lib')), buildTypes(join(home, 'lib', 'types'))]);
  copyFileSync('package.json', join(home, 'package.json'));
  // Or else `thalweg` would name the checkout.
  writeFileSync(join(folder, 'package.json'), '{}');
});

function runNode(source, env = {}) {
  writeFileSync(join(folder, 'program.mjs'), source);
  const options = { cwd: folder, env: { ...process.env, ...env }, timeout: 120_000 };
  return start(process.execPath, ['--expose-gc', 'program.mjs'], options).done;
}

test('the exports are those promised, and the manual names each', () => {
  const typeLists = readFileSync('src/api/index.ts', 'utf8').match(/(?<=export type \{)[^}]+|(?<=type )\w+/g);
  const types = typeLists.join().match(/\w+/g);
  const values = Object.keys(library);
  expect(values.sort().join(' ')).toBe(
    'DeviceError InputError Terrain atSize build buildTiles drain exportTerrain findBays generate mapRivers openBackend ' +
      'openProject openRegion readHeightmap resample resize saveProject shapeRivers writeGeoTiff writeHeightmap',
  );
  expect(types.sort().join(' ')).toBe(
    'Backend Bay Biome BiomeTable Box BuildRecipe BuiltTiles Catchment Drainage ExportOptions Grid Heightmap JobOptions Lake Ledger ' +
      'MapWithSource Material MaterialTable Names Reach Recipe RegionOptions River RiverMap ShapedMap Site Stamp Step Stroke TerrainParameters TileFolder ' +
      'TileOptions World',
  );
  const manual = readFileSync('docs/library.md', 'utf8');
  expect([...values, ...types].filter((name) => !new RegExp(`\`${name}\\b`).test(manual))).toEqual([]);
});

test('the manual’s code is taken from the examples', () => {
  const examples = readdirSync('examples').map((name) => readFileSync(join('examples', name), 'utf8'));
  const blocks = [...readFileSync('docs/library.md', 'utf8').matchAll(/```(?:js|html)\n(.*?)```/gs)];
  const squeezed = (text) => text.replace(/\s+/g, ' ').replace('./node_modules/thalweg/', '../');
  expect(blocks).toHaveLength(2);
  for (const [, code] of blocks) expect(examples.map(squeezed).join()).toContain(squeezed(code));
});

test('the types check with neither the DOM’s nor WebGPU’s, and show only the public members', async () => {
  copyFileSync('tests/support/library-user.ts', join(folder, 'user.mts'));
  const options = '--ignoreConfig --noEmit --strict --skipLibCheck false --module nodenext --lib es2022 --types node';
  const args = ['node_modules/typescript/bin/tsc', ...options.split(' '), join(folder, 'user.mts')];
  expect(await start(process.execPath, args).done).toEqual({ code: 0, stdout: '', stderr: '' });
});

test('the Node example runs on Dawn with garbage collected meanwhile, and ends by itself', async () => {
  const { code, stdout, stderr } = await runNode(
    readFileSync('examples/node.js', 'utf8')
      .replace('width: 128', 'width: 32')
      .replace('runStorm(100)', 'runStorm(10, { onProgress: () => gc() })'),
  );
  expect([code, stdout], stderr).toEqual([0, expect.stringMatching(/^gpu: [1-9]\d* m³ of rain fell, and 0 m³ went/)]);
  expect((await readMap(join(folder, 'island.tif'))).heights).toHaveLength(1024);
});

test('with no driver the CPU stands in, unless a GPU is demanded', async () => {
  const { stdout } = await runNode(
    `import { create } from 'webgpu';
    import { openBackend } from 'thalweg';
    for (const choice of [undefined, 'cpu', create([]), 'gpu', 'cuda', null]) {
      console.log(await openBackend(choice).then(({ kind }) => kind, ({ name }) => name));
    }`,
    { VK_ICD_FILENAMES: join(folder, 'none.json') },
  );
  expect(stdout.trim().split('\n')).toEqual(['cpu', 'cpu', 'cpu', 'DeviceError', 'InputError', 'InputError']);
});
