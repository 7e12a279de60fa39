import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readHeightmap } from '../../src/api/index.ts';
import { useFolder } from '../support/app.ts';
import { cli, cliJson } from '../support/cli.ts';

const path = useFolder();
const CPU = ['--backend', 'cpu'];

async function heightAt(file, x, y) {
  const { grid, heights } = await readHeightmap(readFileSync(path(file)));
  const [cellM] = grid.cellSizeM;
  return heights[Math.floor(grid.height - y / cellM) * grid.width + Math.floor(x / cellM)];
}

test('the example is built, and its project is built again at a larger size with the same levels', async () => {
  const first = await cliJson(
    'build',
    'examples/valley.json',
    '--working-size',
    '96',
    '--out',
    path('a'),
    '--layers',
    'height,filled,project',
    ...CPU,
  );
  expect(first).toMatchObject({ steps: 5, workingSize: [96, 96], width: 96 });
  const second = await cliJson('build', path('a', 'project.thalweg'), '--size', '200', '--out', path('b'), ...CPU);
  expect(second).toMatchObject({
    steps: 5,
    workingSize: [96, 96],
    width: 200,
    cellSize: [expect.closeTo(20, 9), expect.closeTo(20, 9)],
  });
  for (const folder of 'ab') {
    expect(await heightAt(`${folder}/height.tif`, 2820, 2670)).toBeCloseTo(775, 2);
    expect(await heightAt(`${folder}/filled.tif`, 2120, 1170)).toBeCloseTo(705, -0.3);
  }
});

test('a heightmap takes the steps of a recipe, and generate does a recipe’s steps too', async () => {
  const steps = [
    {
      type: 'plateau',
      outline: [
        [1000, 1000],
        [3000, 1000],
        [2000, 3000],
      ],
      levelM: 900,
    },
  ];
  writeFileSync(
    path('flat.json'),
    JSON.stringify({ version: 2, preset: 'mountains', width: 32, parameters: { extentKm: 4 }, steps }),
  );
  await cliJson(
    'build',
    path('a', 'height.tif'),
    '--recipe',
    path('flat.json'),
    '--out',
    path('c'),
    '--layers',
    'height',
    ...CPU,
  );
  await cliJson('generate', '--recipe', path('flat.json'), '--out', path('d'), '--layers', 'height', ...CPU);
  for (const folder of 'cd') expect(await heightAt(`${folder}/height.tif`, 2000, 1700)).toBe(900);
});

test('a bad step is named by its place and its key, and nothing is written', async () => {
  writeFileSync(
    path('bad.json'),
    JSON.stringify({ version: 2, steps: [{ type: 'erode' }, { type: 'erode', years: -1 }] }),
  );
  const { code, stderr } = await cli('build', path('bad.json'), '--out', path('e'));
  expect([code, existsSync(path('e'))]).toEqual([2, false]);
  expect(stderr).toMatch(/Step 2 \(erode\): years cannot be -1/);
});
