import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { strFromU8, strToU8, unzipSync, zipSync, zlibSync } from 'fflate';
import { beforeAll, expect, test } from 'vitest';
import { CpuBackend } from '../../src/compute/cpu/backend.ts';
import { InputError } from '../../src/core/errors.ts';
import { completeRecipe } from '../../src/generation/world/recipe.ts';
import { readRecipe, writeRecipe } from '../../src/generation/world/recipe-file.ts';
import { openArchive } from '../../src/io/project/archive.ts';
import { saveProject } from '../../src/io/project/file.ts';
import { isProject } from '../../src/io/project/manifest.ts';
import { pack, unpack } from '../../src/io/project/parts.ts';
import { projectHeights, restoreProject } from '../../src/io/project/restore.ts';
import { thumbnailOf } from '../../src/io/project/thumbnail.ts';
import { sameBits } from '../support/maps.ts';
import { digestOf, workedMap } from '../support/project.ts';

const backend = new CpuBackend();
const bytesOf = saveProject;
const reopen = async (bytes) => restoreProject(backend, await openArchive(bytes));
const rezipped = (change) => {
  const entries = unzipSync(file);
  const manifest = JSON.parse(strFromU8(entries['project.json']));
  change(manifest, entries);
  return zipSync({ ...entries, 'project.json': strToU8(JSON.stringify(manifest)) }, { level: 0 });
};
let work;
let file;

beforeAll(async () => {
  work = await workedMap(backend);
  file = await bytesOf(work);
});

test('any words are packed and unpacked exactly', async () => {
  const property = fc.asyncProperty(fc.uint32Array(), async (words) => {
    expect(await unpack('part', await pack(words), words.length)).toEqual(words);
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test('a project comes back bit for bit, and saves to the same bytes', async () => {
  const back = await reopen(file);
  expect(isProject(file)).toBe(true);
  expect(await digestOf(back)).toEqual(await digestOf(work));
  expect(back.terrain.waterways).toEqual(work.terrain.waterways);
  expect(
    sameBits((await projectHeights(await openArchive(file))).heights, (await work.terrain.read('height')).height),
  ).toBe(true);
  expect(await bytesOf(back)).toEqual(file);
});

test('it goes on as it would have, and its ledger balances', async () => {
  const [own, back] = [await workedMap(backend), await reopen(file)];
  for (const { terrain } of [own, back]) await terrain.runAges(2);
  expect((await digestOf(back)).height).toBe((await digestOf(own)).height);
  expect((await back.terrain.ledger()).drift).toEqual({ water: 0, ground: 0 });
});

test('the file of version 1 opens whole', async () => {
  const back = await reopen(new Uint8Array(readFileSync('tests/fixtures/version-1.thalweg')));
  expect(await digestOf(back)).toMatchObject(JSON.parse(readFileSync('tests/fixtures/version-1.json', 'utf8')));
});

test('version 1 is a start for steps, which leave its ground, rivers and paint as they were when taken away', async () => {
  const first = await reopen(new Uint8Array(readFileSync('tests/fixtures/version-1.thalweg')));
  const pick = ({ height, mask, uplift, hardness, springs, rivers }) => [
    height,
    mask,
    uplift,
    hardness,
    springs,
    rivers,
  ];
  const before = pick(await digestOf(first));
  await first.terrain.addStep({ type: 'stamp', at: [341_300, 3_799_300], radiusM: 300, heightM: 50 });
  const second = await reopen(await bytesOf(first));
  expect(pick(await digestOf(second))).not.toEqual(before);
  await second.terrain.setSteps([]);
  expect(pick(await digestOf(second))).toEqual(before);
});

test.each([
  [
    'a newer version',
    (manifest) => Object.assign(manifest, { version: 3, grid: 'changed' }),
    /newer Thalweg, in format 3/,
  ],
  ['a size past the limit', ({ grid }) => Object.assign(grid, { width: 1e9 }), /8 to 8192/],
  [
    'a size that its parts do not have',
    ({ grid }) => Object.assign(grid, { width: 8192, height: 8192 }),
    /opened\/0 is too short/,
  ],
  ['a missing part', (_, entries) => delete entries['soil/0'], /has no soil\/0/],
  [
    'a part that unpacks to too much',
    (_, entries) => Object.assign(entries, { 'ground/0': zlibSync(new Uint8Array(2e7)) }),
    /more than its stated size/,
  ],
  [
    'a parameter out of range',
    ({ parameters }) => Object.assign(parameters, { talusAngleDeg: 200 }),
    /talusAngleDeg cannot be 200/,
  ],
  ['a river off the map', ({ waterways }) => waterways.courses[0].tiles.fill(1e6), /river lies off the map/],
])('%s is refused', async (_, change, message) => {
  const error = await reopen(rezipped(change)).catch((own) => own);
  expect([error instanceof InputError, error.message]).toEqual([true, expect.stringMatching(message)]);
});

test.each(['project.json', 'ground/0', 'paint/mask'])('a changed bit in %s fails its checksum', async (name) => {
  const entry = Buffer.from(unzipSync(file)[name]);
  const start = Buffer.from(file).indexOf(entry, Buffer.from(file).indexOf(name));
  const at = start + (name === 'project.json' ? entry.indexOf('"talusAngleDeg":') + 17 : 0);
  await expect(reopen(file.with(at, file[at] ^ 1))).rejects.toThrow(`${name} fails its checksum`);
});

test('a thumbnail has the ground at the middle of each sample', async () => {
  const { grid, heights } = await projectHeights(await openArchive(file));
  const small = await thumbnailOf(await openArchive(file), grid.width / 2);
  const { width, height } = small.grid;
  const middle = (i, few, all) => Math.floor(((i + 0.5) * all) / few);
  const cellOf = (i) =>
    middle(Math.floor(i / width), height, grid.height) * grid.width + middle(i % width, width, grid.width);
  expect(width).toBe(Math.round(grid.width / 2));
  expect(small.heights).toEqual(small.heights.map((_, i) => heights[cellOf(i)]));
});

test('a file that is cut short or has a byte changed gives a clean error, or the same project', async () => {
  const property = fc.asyncProperty(fc.nat(file.length - 1), fc.nat(255), fc.boolean(), async (at, byte, cut) => {
    const result = await reopen(cut ? file.slice(0, at) : file.with(at, byte)).catch((error) => error);
    if (result instanceof Error) expect(result).toBeInstanceOf(InputError);
    else expect([cut, Buffer.compare(await bytesOf(result), file)]).toEqual([false, 0]);
  });
  await fc.assert(property, { seed: 2, numRuns: 150 });
});

test('a recipe is read as it was written, however its text was saved', () => {
  const recipe = completeRecipe({ preset: 'canyon', seed: 'a "b"', width: 64, sketch: ['sl', 'm.'] });
  const text = writeRecipe(recipe, { rainMmPerYear: 300 });
  for (const own of [text, `\uFEFF${text.replaceAll('\n', '\r\n').replaceAll('  ', '\t')}`])
    expect(readRecipe(own)).toEqual({ recipe, settings: { rainMmPerYear: 300 }, cartography: {}, steps: [] });
  expect(readRecipe(readFileSync('tests/fixtures/version-1.recipe.json', 'utf8')).recipe).toMatchObject({
    preset: 'canyon',
    seed: 'a "b"',
    sketch: ['sl', 'm.'],
  });
});

test.each([
  ['{"version": 3}', /newer Thalweg/],
  ['{"sead": 8}', /"sead" is not one of preset, seed/],
  ['{"width": "big"}', /"width" must be a number/],
  ['{"parameters": {"plates": 1e9}}', /plates cannot be/],
  ['{"preset": "constructor"}', /preset cannot be/],
  ['[1]', /must be a JSON object/],
  ['{"seed": 8,}', /not JSON/],
])('the recipe %s is refused', (text, message) => {
  expect(() => readRecipe(text)).toThrow(message);
  expect(() => readRecipe(text)).toThrow(InputError);
});
