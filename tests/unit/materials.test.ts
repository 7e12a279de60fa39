import { inflateSync } from 'node:zlib';
import fc from 'fast-check';
import { decode } from 'fast-png';
import { fromArrayBuffer } from 'geotiff';
import { expect, test } from 'vitest';
import {
  atSize,
  buildTiles,
  exportTerrain,
  openProject,
  openRegion,
  saveProject,
  Terrain,
} from '../../src/api/index.ts';
import { MaterialPaint } from '../../src/cartography/material-paint.ts';
import { checkMaterialTable, STANDARD_MATERIALS } from '../../src/cartography/materials.ts';
import { CpuBackend } from '../../src/compute/cpu/backend.ts';
import { materialWeights } from '../../src/io/export/masks-cover.ts';
import { sourceOfTerrain } from '../../src/io/export/source.ts';
import { filesOf } from '../support/export.ts';
import { habitat, hills, mapOf, sourceOf } from '../support/products.ts';

const backend = new CpuBackend();
const map = mapOf(40, 32, (x, y) => 300 + hills(x, y));
const NAMES = STANDARD_MATERIALS.materials.map(({ name }) => name);
const SNOW = {
  tool: 'material',
  material: 'Snow',
  from: [10, 8],
  to: [20, 8],
  radiusCells: 4,
  strength: 40,
  seconds: 0.1,
};

async function heaviest(source, x, y) {
  const { ids, materials, width } = await materialWeights(source);
  return materials[ids[y * width + x] & 15].name;
}

const at = (terrain, x, y) => heaviest(sourceOfTerrain(terrain), x, y);
const climate = (temperatureC, waterMm) => ({
  parameters: { climate: true },
  habitats: () => (habitat(temperatureC) & ~0xff00) | (Math.floor(22 * Math.log2(waterMm / 10)) << 8),
});

test.each([
  ['Sand', 0, climate(24, 90)],
  ['Sandstone', 0.9, climate(24, 90)],
  ['Meadow', 0, climate(-0.5, 900)],
  ['Forest', 0.5, climate(10, 1100)],
  ['Rock', 2.5, climate(10, 1100)],
  ['Snow', 0.2, climate(-8, 900)],
  ['Silt', 0, { habitats: () => habitat(10, 2) }],
  ['Debris', 0.6, { coverLayer: () => 5, own: 'debris' }],
  ['Ice', 0.2, { coverLayer: () => 40, own: 'ice' }],
])('%s lies on a slope of %d where it should', async (name, slope, { own, ...layers }) => {
  const source = sourceOf(
    mapOf(16, 16, (x) => 500 + 10 * slope * x),
    layers,
  );
  const { coverLayer } = source;
  if (own) source.coverLayer = (layer) => (layer === own ? coverLayer() : undefined);
  expect(await heaviest(source, 8, 8)).toBe(name);
});

test.each([
  [{ heightM: [560, 590, 1] }, [6, 7, 8]],
  [{ heightM: [null, 520, 1] }, [0, 1]],
  [{ biomes: ['Lake'] }, [12, 13, 14, 15]],
  [{ water: 'lake', heightM: [630, null, 1] }, [13, 14, 15]],
  [{ slopeDeg: [70, null] }, []],
])('the rule %j holds in the columns %j', async (rule, columns) => {
  const source = sourceOf(
    mapOf(16, 4, (x) => 505 + 10 * x),
    { habitats: (x) => habitat(10, x > 11 ? 2 : 4) },
  );
  const materials = checkMaterialTable({
    materials: [
      { name: 'A', colour: '#000000' },
      { name: 'B', colour: '#ffffff', where: [rule] },
    ],
  });
  source.settings.cartography = { materials, strokes: [] };
  const { ids } = await materialWeights(source);
  expect([...ids.subarray(16, 32).keys()].filter((x) => (ids[16 + x] & 15) === 1)).toEqual(columns);
});

test.each([
  [[], /must be a list of 1 to 16/],
  [[{ name: 'A' }], /materials › 1 › colour is missing/],
  [[{ name: 'A', colour: 'red' }], /#rrggbb/],
  [[{ name: 'A', colour: '#000000', where: [{ slope: [1, 2] }] }], /1 › where › 1 › slope is unknown.*slopeDeg/],
  [[{ name: 'A', colour: '#000000', where: [{ slopeDeg: [9, 2] }] }], /least above its most/],
  [Array(2).fill({ name: 'A', colour: '#000000' }), /Two materials are called "A"/],
  [[{ name: 'A', colour: '#000000', where: Array(129).fill({}) }], /129 conditions, and the most is 128/],
])('a faulty table is refused, and the old one stays: %#', async (materials, message) => {
  const terrain = await Terrain.create(backend, map);
  await expect(terrain.setMaterials({ materials })).rejects.toThrow(message);
  expect(terrain.materials).toBe(STANDARD_MATERIALS);
});

test('paint that is drawn as it grows is the paint that is drawn at once, and never weighs more than all', () => {
  const point = fc.tuple(fc.integer({ min: 0, max: 400 }), fc.integer({ min: 0, max: 320 }));
  const stroke = fc.record({
    material: fc.constantFrom('Snow', 'Sand', 'Rock', 'None'),
    radiusM: fc.integer({ min: 1, max: 150 }),
    strength: fc.integer({ min: 1, max: 100 }),
    invert: fc.boolean(),
    path: fc.array(point, { minLength: 1, maxLength: 4 }),
  });
  const property = fc.property(fc.array(stroke, { minLength: 1, maxLength: 5 }), (strokes) => {
    const [once, grown] = [0, 1].map(() => new MaterialPaint(map.grid, STANDARD_MATERIALS));
    once.show(strokes);
    grown.show(strokes.toReversed());
    grown.show([]);
    for (const [index, own] of strokes.entries())
      for (const points of own.path.keys())
        grown.show([...strokes.slice(0, index), { ...own, path: own.path.slice(0, points + 1) }]);
    expect(grown.texels).toEqual(once.texels);
    expect(once.texels.every((_, i) => i % 4 > 0 || once.texels[i + 1] + once.texels[i + 3] <= 255)).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});

test('paint and the table are undone, saved, and carried into a larger size, a region and tiles', async () => {
  const terrain = await Terrain.create(backend, map, { undoBytes: 1e8 });
  const under = await at(terrain, 15, 8);
  await terrain.brush(SNOW);
  await terrain.runStorm(2);
  const renamed = terrain.materials.materials.map((own) =>
    own.name === 'Snow' ? { ...own, name: 'Firn', id: 'Snow' } : own,
  );
  await terrain.setMaterials({ materials: renamed });
  const work = await openProject(backend, await saveProject({ name: 'Hills', terrain, source: map }));
  expect([await at(work.terrain, 15, 8), await at(work.terrain, 15, 20)]).toEqual([
    'Firn',
    expect.not.stringMatching('Firn'),
  ]);
  expect(await at(await atSize(terrain, { width: 80, height: 64 }), 30, 16)).toBe('Firn');
  const region = await openRegion(work, [100, 160, 260, 320], { width: 32 });
  expect(await at((await openProject(backend, await saveProject(region))).terrain, 10, 17)).toBe('Firn');
  const tiles = new Map();
  const folder = { read: async () => undefined, write: async (name, bytes) => void tiles.set(name, bytes) };
  await buildTiles(terrain, folder, { width: 80, tileSize: 32, layers: ['materials'], tile: [1, 0] });
  const bands = await (await (await fromArrayBuffer(tiles.get('materials_x1_y0.tif').buffer)).getImage()).readRasters();
  expect([bands[NAMES.indexOf('Snow')][16 * 32 + 2], bands[NAMES.indexOf('Snow')][16 * 32 + 28]]).toEqual([255, 0]);

  await terrain.undo();
  expect(await at(terrain, 15, 8)).toBe('Snow');
  await terrain.brush({ ...SNOW, invert: true });
  expect(await at(terrain, 15, 8)).toBe(under);
  await terrain.undo();
  await terrain.setSteps(terrain.steps.slice(1));
  expect(await at(terrain, 15, 8)).toBe(under);
});

test('each target gets the same weights in its own form, and they sum to 255', async () => {
  const terrain = await Terrain.create(
    backend,
    mapOf(33, 33, (x, y) => 300 + hills(x, y)),
  );
  await terrain.brush(SNOW);
  const odd = { name: 'Läva <&> 4x4', texture: 'rock', colour: '#ff0000', where: [{ slopeDeg: [60, null] }] };
  await terrain.setMaterials({ materials: [...terrain.materials.materials, odd] });
  const files = (target) => filesOf(exportTerrain(terrain, { target, layers: ['materials'] }));
  const sums = (planes) => new Set(Array.from(planes[0], (_, i) => planes.reduce((sum, plane) => sum + plane[i], 0)));

  const image = await (await fromArrayBuffer((await files('gis'))['materials.tif'].buffer)).getImage();
  const bands = [...(await image.readRasters())];
  expect([bands.length, sums(bands), (await image.getGDALMetadata(2)).DESCRIPTION]).toEqual([
    12,
    new Set([255]),
    'Forest',
  ]);

  const unity = await files('unity');
  const splats = [0, 1, 2].map((index) => decode(unity[`materials${index}.png`]).data);
  expect(bands.map((_, band) => splats[band >> 2].filter((_, i) => i % 4 === band % 4))).toEqual(bands);

  const { 'notes.txt': notes, ...layers } = await files('unreal');
  expect(Object.keys(layers).slice(-2)).toEqual(['materials_Ice.png', 'materials_Lava4by4.png']);
  expect(sums(Object.values(layers).map((bytes) => decode(bytes).data))).toEqual(new Set([255]));
  expect(new TextDecoder().decode(notes)).toContain('Lava4by4 is "Läva <&> 4x4"');

  const words = controlWords((await files('godot'))['materials.exr'], 33);
  for (const [cell, word] of words.entries()) {
    const [base, overlay, blend] = [word >>> 27, (word >>> 22) & 31, (word >>> 14) & 255];
    const weights = bands.map((band) => band[cell]).sort((a, b) => b - a);
    expect(weights[0] - bands[base][cell]).toBeLessThanOrEqual(1);
    expect(blend).toBe(
      base === overlay ? 0 : Math.round((255 * bands[overlay][cell]) / (bands[base][cell] + bands[overlay][cell])),
    );
  }
  expect(words.length).toBe(33 * 16);
});

/** The first block of an OpenEXR, bit for bit. */
function controlWords(file, width) {
  const bytes = Buffer.from(file);
  const name = bytes.indexOf('thalweg\0string\0') + 15;
  const block = Number(bytes.readBigUInt64LE(name + 4 + bytes.readInt32LE(name) + 1));
  const predicted = inflateSync(bytes.subarray(block + 8, block + 8 + bytes.readInt32LE(block + 4)));
  for (let i = 1; i < predicted.length; i++) predicted[i] += predicted[i - 1] - 128;
  const raw = Uint8Array.from(predicted, (_, i) => predicted[(i >> 1) + (i & 1) * (predicted.length / 2)]);
  return new Uint32Array(raw.buffer).filter((_, i) => Math.floor(i / width) % 3 === 0);
}

test('painted fields export as masks', async () => {
  const terrain = await Terrain.create(backend, map);
  for (const tool of ['mask', 'hardness']) await terrain.brush({ ...SNOW, tool, seconds: 2 });
  const files = await filesOf(exportTerrain(terrain, { layers: ['mask', 'hardness', 'rainfall'] }));
  const values = ['mask', 'hardness', 'rainfall'].map((name) =>
    [8, 25].map((y) => decode(files[`${name}.png`]).data[40 * y + 15]),
  );
  expect(values).toEqual([
    [255, 0],
    [expect.toSatisfy((own) => own > 180), 128],
    [64, 64],
  ]);
});

test('a biome or a painted material that is not there gets a warning', async () => {
  const terrain = await Terrain.create(backend, map);
  await terrain.brush(SNOW);
  await terrain.setMaterials({
    materials: [{ name: 'A', colour: '#000000', where: [{ biomes: ['Stepe', 'tundra'] }] }],
  });
  const notes = new TextDecoder().decode((await filesOf(exportTerrain(terrain, { layers: ['splat'] })))['notes.txt']);
  expect(notes.match(/"\w+"(?=, which)/g)).toEqual(['"Stepe"', '"Snow"']);
});
