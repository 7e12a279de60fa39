import { expect, test } from 'vitest';
import { openBackend } from '../../../src/engine/open-backend.ts';
import { Terrain } from '../../../src/engine/terrain.ts';
import { MASKS, normalMap, splatMap } from '../../../src/io/export/masks.ts';
import { sourceOfTerrain } from '../../../src/io/export/source.ts';
import { habitat, hills, mapOf, sourceOf } from '../../support/products.ts';

const at = ({ width, channels, data }, x, y) => {
  const first = channels * (y * width + x);
  return channels === 1 ? data[first] : [...data.subarray(first, first + channels)];
};
const valley = mapOf(33, 21, (x, y) => 6 * Math.max(Math.abs(x - 16) - 2, 0) + 0.1 * y);

test('slope is in degrees on oblong cells, up to the edges and the voids', async () => {
  const ramp = mapOf(9, 7, (x, y) => (x === 4 && y === 3 ? NaN : 3 * x + 8 * y), [5, 10]);
  const { data } = await MASKS.slope.make(sourceOf(ramp));
  expect([...data]).toEqual([...ramp.heights].map((heightM) => (Number.isNaN(heightM) ? 0 : 128)));
});

test('slope follows the narrowing of cells in degrees', async () => {
  const { grid, heights } = mapOf(8, 61, (x) => 500 * x, [1000, 1000]);
  const georeference = { frame: 'degrees', origin: [0, 60.5], step: [1, 1] };
  const mask = await MASKS.slope.make(sourceOf({ grid: { ...grid, georeference }, heights }));
  const degrees = (row) => (at(mask, 4, row) * 90) / 255;
  expect(degrees(30)).toBeCloseTo(26.57, 0);
  expect(degrees(0)).toBeCloseTo(40.89, 0);
});

test('ground that faces north-east is red, and green for OpenGL but not DirectX', async () => {
  const source = sourceOf(mapOf(8, 8, (x, y) => 10 * (y - x)));
  expect(at(await normalMap(source, 'opengl'), 3, 3)).toEqual([201, 201, 201]);
  expect(at(await normalMap(source, 'directx'), 3, 3)).toEqual([201, 54, 201]);
  expect(at(await normalMap(sourceOf(mapOf(8, 8, () => 5))), 0, 0)).toEqual([128, 128, 255]);
});

test('a wrapped map has no seam', async () => {
  const waves = (shift) => mapOf(32, 9, (x) => 30 * Math.sin((Math.PI * ((x + shift) % 32)) / 16));
  const [whole, turned] = [0, 5].map((shift) => sourceOf(waves(shift), { parameters: { edges: 'wrapped' } }));
  for (const make of [normalMap, MASKS.slope.make, MASKS.curvature.make]) {
    const [a, b] = [await make(whole), await make(turned)];
    for (let x = 0; x < 32; x++) expect(at(b, x, 4)).toEqual(at(a, (x + 5) % 32, 4));
  }
});

test('curvature is grey on a plane, light on a ridge and dark in a gully', async () => {
  const curvature = (heightAt) => MASKS.curvature.make(sourceOf(mapOf(21, 21, heightAt)));
  expect(new Set((await curvature((x, y) => 1000.1 + 0.7 * x + 0.3 * y)).data)).toEqual(new Set([128]));
  expect(at(await curvature((x) => -Math.abs(x - 10)), 10, 10)).toBeGreaterThan(200);
  expect(at(await curvature((x) => Math.abs(x - 10)), 10, 10)).toBeLessThan(55);
});

test('the bottom of a cone has the sine of its slope hidden, and its peak nothing', async () => {
  const cone = (way) => MASKS.occlusion.make(sourceOf(mapOf(21, 21, (x, y) => way * 10 * Math.hypot(x - 10, y - 10))));
  const pit = await cone(1);
  expect([at(pit, 10, 10), pit.scale]).toEqual([51, '255 is open sky, and 51 is 70.7% of it hidden.']);
  expect(at(await cone(-1), 10, 10)).toBe(255);
});

test('occlusion on a map wider than its grid of horizons stays in place', async () => {
  const mask = await MASKS.occlusion.make(sourceOf(mapOf(2101, 12, (x) => 10 * Math.min(Math.abs(x - 2000), 12))));
  const row = [...mask.data.subarray(6 * 2101, 7 * 2101)];
  expect([row.indexOf(Math.min(...row)), row[1000]]).toEqual([2000, 255]);
});

test('flow is logarithmic between the discharges that it states', async () => {
  const discharge = (x) => ({ 8: 1, 24: 0.01 })[x] ?? 1e-9;
  const mask = await MASKS.flow.make(sourceOf(valley, { discharge }));
  const [least, most] = mask.scale.match(/[\d.e-]+(?= m³)/g).map(Number);
  expect([at(mask, 8, 9), at(mask, 16, 9), most]).toEqual([255, 0, 1]);
  expect(at(mask, 24, 9)).toBe(Math.round((255 * Math.log(0.01 / least)) / Math.log(most / least)));
});

test('wear and deposit decode to the metres lost and gained', async () => {
  const openedHeights = (x, y) => valley.heights[y * 33 + x] + ({ 3: 8, 4: 2, 20: -5 }[x] ?? (x > 10 ? -1 : 0));
  const source = sourceOf(valley, { openedHeights });
  const [wear, deposit] = [await MASKS.wear.make(source), await MASKS.deposit.make(source)];
  expect([3, 4, 10, 20].map((x) => at(wear, x, 0))).toEqual([255, 128, 0, 0]);
  expect([3, 4, 10, 20].map((x) => at(deposit, x, 0))).toEqual([0, 0, 0, 255]);
  expect([wear.scale, deposit.scale]).toEqual([expect.stringContaining('² × 8,'), expect.stringContaining('² × 5,')]);
});

test('a dab shows on wear, deposit and soil, and leaves the rest of each as it was', async () => {
  const discharge = (x) => (x === 6 ? 1 : 0.01);
  const inDab = (x, y) => Math.hypot(x - 25, y - 10) < 3;
  const openedHeights = (x, y) => valley.heights[y * 33 + x] + (inDab(x, y) ? 8 : 0);
  const before = sourceOf(valley, { discharge, soil: () => 1 });
  const after = sourceOf(valley, { discharge, openedHeights, soil: (x, y) => (inDab(x, y) ? 0 : 1) });
  for (const name of ['wear', 'deposit', 'soil']) {
    const { data } = await MASKS[name].make(before);
    const dabbed = data.map((value, i) => (name === 'wear' && inDab(i % 33, Math.floor(i / 33)) ? 255 : value));
    expect((await MASKS[name].make(after)).data).toEqual(dabbed);
  }
});

test('the splat weights of a cliff reach the map’s edges and the rim of a void', async () => {
  const cliff = mapOf(12, 12, (x, y) => (x === 5 && y === 5 ? NaN : 9 * (x + y)));
  const splat = await splatMap(sourceOf(cliff));
  const rock = cliff.heights.map((heightM, i) => (Number.isNaN(heightM) ? 255 : splat.data[4 * i + 1]));
  expect(Math.min(...rock)).toBe(255);
});

test('soil is 85 at the depth that it started with', async () => {
  const mask = await MASKS.soil.make(sourceOf(valley, { parameters: { soilDepthM: 2 }, soil: (x) => x }));
  expect([0, 2, 4, 9].map((x) => at(mask, x, 5))).toEqual([0, 85, 170, 255]);
});

test('on untouched ground, wear, deposit and soil are estimates and say so', async () => {
  const source = sourceOf(valley, { discharge: (x) => (x === 6 ? 1 : 0.01), soil: () => 1 });
  const [wear, deposit, soil] = await Promise.all(['wear', 'deposit', 'soil'].map((name) => MASKS[name].make(source)));
  for (const { scale } of [wear, deposit, soil]) expect(scale).toMatch(/^An estimate/);
  expect(at(wear, 6, 10)).toBeGreaterThan(3 * at(wear, 26, 10));
  for (const mask of [deposit, soil]) expect(at(mask, 16, 10)).toBeGreaterThan(at(mask, 6, 10) + 100);
});

test('water is the sea, lakes, rivers at their width, and what Storm left', async () => {
  const layers = {
    parameters: { sea: true, riverWidthScale: 1 },
    habitats: (x) => habitat(12, x === 6 ? 2 : 4),
    water: (x) => Number(x === 9),
    discharge: (x) => (x === 15 ? (50 / 7) ** 2 : 0),
  };
  const map = mapOf(20, 8, (x) => (x === 19 ? NaN : x - 2));
  const wet = async (more) => {
    const { data } = await MASKS.water.make(sourceOf(map, { ...layers, ...more }));
    return [...data.subarray(80, 100)].flatMap((cover, x) => (cover > 127 ? x : []));
  };
  expect(await wet({})).toEqual([0, 1, 2, 6, 9, 13, 14, 15, 16, 17]);
  expect(await wet({ rivers: (x) => (x === 12 ? 255 : 0) })).toEqual([0, 1, 2, 6, 9, 12]);
});

test('splat weights sum to 255 in every pixel, and its snow is the snow mask', async () => {
  const source = sourceOf(
    mapOf(97, 61, (x, y) => (x > 90 ? NaN : hills(x, y) * (y / 60))),
    {
      parameters: { sea: true, climate: true, soilDepthM: 1 },
      habitats: (x) => habitat(x / 4 - 10),
      soil: (_, y) => (y % 13) / 4,
    },
  );
  const { data } = await splatMap(source);
  const layers = [0, 1, 2, 3].map((channel) => data.filter((_, i) => i % 4 === channel));
  expect(new Set([...layers[0]].map((soil, i) => soil + layers[1][i] + layers[2][i] + layers[3][i]))).toEqual(
    new Set([255]),
  );
  for (const weights of layers) expect(new Set(weights).size).toBeGreaterThan(100);
  expect((await MASKS.snow.make(source)).data).toEqual(layers[3]);
});

test('a sea bed is sand, a plain soil, a cliff rock and a cold plateau snow', async () => {
  const map = mapOf(40, 8, (x) => (x < 5 ? -5 : 20 + 30 * Math.min(Math.max(x - 20, 0), 10)));
  const habitats = (x) => habitat(x > 25 ? -15 : 15);
  const splat = await splatMap(sourceOf(map, { parameters: { sea: true, climate: true }, habitats }));
  expect([2, 14, 27, 36].map((x) => at(splat, x, 4).indexOf(255))).toEqual([2, 0, 1, 3]);
});

test('a mask fetches only the layers that it needs, once each', async () => {
  const fetched = async (make) => {
    const source = sourceOf(valley, { soil: () => 1, water: () => 0, openedHeights: () => 0 });
    await make(source);
    return source.fetched.sort();
  };
  for (const make of [normalMap, MASKS.slope.make, MASKS.curvature.make, MASKS.occlusion.make]) {
    expect(await fetched(make)).toEqual(['heights']);
  }
  expect(await fetched(splatMap)).toEqual(['habitats', 'heights', 'soil']);
  expect(await fetched(MASKS.wear.make)).toEqual(['heights', 'openedHeights']);
  expect(await fetched(MASKS.biomes.make)).toEqual(['habitats']);
});

test.each([
  ['level', () => 7],
  ['void', () => NaN],
  ['drowned', (x) => -1 - x],
])('a %s map gives every mask, with a scale in real numbers', async (_, heightAt) => {
  const source = sourceOf(mapOf(9, 8, heightAt), { parameters: { sea: true }, discharge: () => 0 });
  for (const { make } of Object.values(MASKS)) {
    const { data, scale } = await make(source);
    expect([data.length, scale]).toEqual([72, expect.not.stringMatching(/NaN|Infinity|undefined/)]);
  }
});

test('a terrain is a source: its rounding is no wear, and its storm is', async () => {
  const map = mapOf(33, 21, (x, y) => 500.0001 + valley.heights[y * 33 + x] + 2 * y);
  const terrain = await Terrain.create(await openBackend(), map);
  const source = sourceOfTerrain(terrain, map.heights);
  expect(structuredClone(source.settings)).toEqual(source.settings);
  expect((await MASKS.wear.make(source)).scale).toMatch(/^An estimate/);
  const drainage = await terrain.drain();
  expect((await MASKS.biomes.make(source)).data).toEqual((await drainage.read('biomes')).biomes);
  await terrain.runStorm(100);
  expect((await MASKS.wear.make(source)).scale).toMatch(/^Metres lost/);
  await terrain.destroy();
});
