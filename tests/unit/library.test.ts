import { expect, test } from 'vitest';
import {
  exportTerrain,
  InputError,
  openBackend,
  openProject,
  readHeightmap,
  resample,
  saveProject,
  Terrain,
  writeHeightmap,
} from '../../src/api/index.ts';

const grid = { width: 11, height: 8, cellSizeM: [30, 30] };
const map = { grid, heights: Float32Array.from({ length: 88 }, (_, cell) => (cell === 5 ? NaN : 3.25 * cell - 20)) };

test.each(['png', 'r16', 'r32', 'exr', 'tif', 'asc', 'json'])('heights written as %s read back', async (format) => {
  const { bytes, sidecar, rangeM, warnings } = await writeHeightmap(map, { format });
  const read = await readHeightmap(bytes, { name: `map.${format}`, sidecar });
  expect([read.grid, warnings, Boolean(sidecar)]).toMatchObject([grid, [], format.startsWith('r')]);
  const codeM = ['png', 'r16'].includes(format) ? (rangeM[1] - rangeM[0]) / 65535 : 0;
  const near = (height, cell) => (cell === 5 ? Number.isNaN(height) : Math.abs(height - map.heights[cell]) <= codeM);
  expect([...read.heights].map(near)).toEqual(Array(88).fill(true));
});

test('a locked range is kept, with a warning of what it cuts', async () => {
  expect(await writeHeightmap(map, { format: 'png', rangeM: [0, 100] })).toMatchObject({
    rangeM: [0, 100],
    warnings: [expect.stringMatching(/cut flat/)],
  });
});

test.each([
  [() => writeHeightmap(map, { format: 'jpg' }), /no height format "jpg".*png, r16/],
  [() => writeHeightmap(map), /Set format/],
  [() => writeHeightmap(map, { format: 'png', rangeM: [9, 1] }), /range 9:1/],
  [() => writeHeightmap({ grid, heights: new Float32Array(3) }, { format: 'tif' }), /needs 88 values/],
  [async () => resample(map, { width: 0, height: 8 }), /0×8/],
])('a wrong call is refused: %#', async (call, message) => {
  await expect(call()).rejects.toThrow(InputError);
  await expect(call()).rejects.toThrow(message);
});

test('a terrain is stamped, undone by edit and by run, saved, opened and exported', async () => {
  const backend = await openBackend('cpu');
  const terrain = await Terrain.create(backend, map);
  const heightsOf = async (own) => (await own.read('height')).height;
  expect(await terrain.undo()).toBe(false);
  terrain.undoBytes = 1e6;
  await terrain.run('storm', 2);
  const before = await heightsOf(terrain);
  const picture = { width: 1, height: 1, values: Float32Array.of(1) };
  await terrain.stamp({ picture, at: [5, 4], radiusCells: 3, heightM: 50, turnDeg: 0 });
  const stamped = await heightsOf(terrain);
  expect(stamped[49] - before[49]).toBeCloseTo(50, 1);
  await terrain.run('storm', 3);
  expect([await terrain.undo(), terrain.stormSteps, await heightsOf(terrain)]).toEqual([true, 2, stamped]);
  expect([await terrain.undo(), await heightsOf(terrain)]).toEqual([true, before]);
  expect([await terrain.redo(), await heightsOf(terrain)]).toEqual([true, stamped]);

  const opened = await openProject(backend, await saveProject({ name: 'Hill', terrain, source: map }));
  expect([opened.name, opened.terrain.stormSteps, await heightsOf(opened.terrain)]).toEqual(['Hill', 2, stamped]);
  const files = {};
  for await (const { name, bytes } of exportTerrain(opened.terrain, { target: 'gis', layers: ['height', 'slope'] }))
    files[name] = bytes;
  expect(Object.keys(files)).toEqual(['height.tif', 'slope.tif', 'notes.txt']);
  expect((await readHeightmap(files['height.tif'])).heights).toEqual(stamped);
  await expect(terrain.run('ice', 1)).rejects.toThrow(/no model "ice".*storm, ages/);
  await expect(exportTerrain(terrain, { layers: ['snowfall'] }).next()).rejects.toThrow(/no layer "snowfall"/);
});

test('a wrong stamp, save, opening or export names its cause, and harms nothing', async () => {
  const backend = await openBackend('cpu');
  const terrain = await Terrain.create(backend, map, { undoBytes: 1e6 });
  const stampOf = (value) => ({
    picture: { width: 2, height: 1, values: Float32Array.of(1, value) },
    at: [5, 4],
    radiusCells: 3,
    heightM: 50,
  });
  const bytes = await saveProject({ name: 'Hill', terrain, source: map });
  const turned = { grid: { ...grid, width: 8, height: 11 }, heights: map.heights };
  const before = [await terrain.read('height'), await terrain.ledger()];
  for (const [call, message] of [
    [() => terrain.stamp(stampOf(NaN)), /value NaN, at pixel 1/],
    [() => terrain.stamp(stampOf(255)), /value 255/],
    [() => terrain.stamp(), /stamp takes \{ picture/],
    [() => terrain.run('storm', '5'), /"5" steps/],
    [async () => (terrain.undoBytes = null), /must be a number/],
    [() => saveProject(terrain), /name, terrain, source/],
    [() => saveProject({ terrain, source: map }), /name, terrain, source/],
    [() => saveProject({ name: 'Hill', terrain, source: turned }), /size, 11×8/],
    [() => openProject(bytes), /takes a backend/],
    [() => openProject(backend, 'hill.thalweg'), /bytes/],
    [() => readHeightmap(bytes), /openProject/],
    [() => exportTerrain(map).next(), /takes a Terrain/],
    [() => exportTerrain(terrain, 'unity').next(), /as an object/],
    [() => exportTerrain(terrain, { layer: ['slope'] }).next(), /no option "layer"/],
    [() => exportTerrain(terrain, { layers: 'slope' }).next(), /array/],
  ]) {
    await expect(call()).rejects.toThrow(InputError);
    await expect(call()).rejects.toThrow(message);
  }
  expect([await terrain.read('height'), await terrain.ledger()]).toEqual(before);
  expect((await openProject(backend, bytes.slice().buffer)).name).toBe('Hill');

  await terrain.stamp(stampOf(0.5));
  let notes;
  for await (const file of exportTerrain(terrain, { layers: ['wear'] })) notes = new TextDecoder().decode(file.bytes);
  expect(notes).toMatch(/no earlier heights/);
  expect(await terrain.undo()).toBe(true);
});
