/** A region is the same place as its parent, with finer ground and the water that comes from beyond it. */
import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { atSize, mapRivers, openProject, openRegion, resample, saveProject, Terrain } from '../../src/api/index.ts';
import { CpuBackend } from '../../src/compute/cpu/backend.ts';
import { fractal } from '../../src/core/noise.ts';
import { largest, mapOf, total } from '../support/maps.ts';

const backend = new CpuBackend();
/** 64 km square. A river winds south to the sea, through a lake in the north. */
const coast = mapOf(64, 64, 1000, (x, y) => {
  const side = Math.abs(x - 32 - 4 * Math.sin(y / 6));
  const basin = 60 * Math.exp(-((x - 34) ** 2 + (y - 14) ** 2) / 14);
  return (
    3 * (56 - y) +
    side * (9 + 5 * fractal(x / 9, y / 9, 3, 0.6, 2)) * Math.min(1, (66 - y) / 20) -
    basin -
    (y > 56 ? 15 * (y - 56) : 0)
  );
});
const parameters = { sea: true, climate: true, lakeNoiseRatio: 0 };
let parent;

const heightsOf = async ({ terrain }) => (await terrain.read('height')).height;
async function drained({ terrain }) {
  const drainage = await terrain.drain();
  const result = { ...(await drainage.read('discharge', 'biomes', 'filled')), ...(await mapRivers(drainage)) };
  drainage.destroy();
  return result;
}

beforeAll(async () => {
  parent = { name: 'Coast', source: coast, terrain: await Terrain.create(backend, coast, { parameters }) };
});

test('it lies where its box is, and reduced again it is its parent', async () => {
  const region = await openRegion(parent, [16_000, 0, 48_000, 32_000], { width: 160 });
  const { grid } = region.terrain;
  expect([grid.height, grid.cellSizeM, grid.georeference.origin]).toEqual([160, [200, 200], [16_000, 32_000]]);
  const { heights } = resample({ grid, heights: await heightsOf(region) }, { width: 32, height: 32 });
  const old = heights.map((_, i) => coast.heights[(32 + (i >> 5)) * 64 + 16 + (i & 31)]);
  const mean = total(old) / old.length;
  expect(1 - total(heights, (z, i) => (z - old[i]) ** 2) / total(old, (z) => (z - mean) ** 2)).toBeGreaterThan(0.99);
  expect(grid.surroundings.trail).toEqual([{ name: 'Coast' }]);
  expect(region.terrain.parameters.latitudeDeg).toBeCloseTo(40 - 16 / 111.2, 3);
});

test('any two on one lattice agree where they overlap', async () => {
  const boxes = fc.record({
    cellM: fc.constantFrom(700, 333.3, 130),
    x: fc.nat(20_000),
    y: fc.nat(20_000),
    east: fc.nat(15),
    north: fc.nat(15),
  });
  const property = fc.asyncProperty(boxes, async ({ cellM, x, y, east, north }) => {
    const open = async (column, row, side) =>
      heightsOf(
        await openRegion(
          parent,
          [column, row, column + side, row + side].map((own, i) => (i & 1 ? y : x) + own * cellM),
          { width: side },
        ),
      );
    const [large, small] = [await open(0, 0, 40), await open(east, north, 24)];
    expect(small).toEqual(small.map((_, i) => large[(16 - north + Math.floor(i / 24)) * 40 + east + (i % 24)]));
  });
  await fc.assert(property, { seed: 1, numRuns: 3 });
});

test('its river enters with its parent’s discharge, in drainage, Ages and Storm, and after a save', async () => {
  const region = await openRegion(parent, [24_000, 14_000, 40_000, 24_000], { width: 64 });
  const [theirs, ours] = [await drained(parent), await drained(region)];
  const across = (values, first, count) => largest(values.subarray(first, first + count));
  const [entering, leaving] = [40, 49].map((row) => across(theirs.discharge, row * 64 + 24, 16));
  expect(across(ours.discharge, 2 * 64, 64) / entering).toBeCloseTo(1, 1);
  expect(across(ours.discharge, 39 * 64, 64) / leaving).toBeCloseTo(1, 1);

  const again = await openProject(backend, await saveProject(region));
  expect((await drained(again)).discharge).toEqual(ours.discharge);
  const bare = await Terrain.create(
    backend,
    { ...region.source, grid: { ...region.terrain.grid, surroundings: undefined } },
    region.terrain,
  );
  const cuts = [];
  for (const terrain of [again.terrain, bare]) {
    await terrain.set({ upliftMmPerYear: 0, yearsPerStep: 1000 });
    await terrain.runAges(1);
    const { height } = await terrain.read('height');
    cuts.push(total(height, (z, i) => (ours.discharge[i] > entering / 2 ? region.source.heights[i] - z : 0)));
  }
  expect(cuts[0]).toBeGreaterThan(1.5 * cuts[1]);

  const { terrain } = region;
  await terrain.set({ raining: false, evaporationMmPerHour: 0, acceleration: 0 });
  await terrain.runStorm(100);
  const { water, drift } = await terrain.ledger();
  const inflow = total(terrain.grid.surroundings.inflows, (river) => river.dischargeM3PerS);
  expect(water.rain / (100 * terrain.stormStepSeconds) / inflow).toBeCloseTo(1, 2);
  expect([water.left, drift]).toEqual([0, { water: 0, ground: 0 }]);
});

test('a lake that its edge cuts keeps its level, and so do its biomes and its towns', async () => {
  const theirs = await drained(parent);
  const [lake] = theirs.lakes.toSorted((a, b) => b.areaM2 - a.areaM2);
  const ours = await drained(await openRegion(parent, [24_000, 34_000, 44_000, 50_000], { width: 80 }));
  expect(ours.lakes.toSorted((a, b) => b.areaM2 - a.areaM2)[0].levelM).toBeCloseTo(lake.levelM, -0.5);
  // The first five are water, which is narrower on finer cells.
  const pairs = [...ours.biomes]
    .map((id, i) => [id, theirs.biomes[(14 + Math.floor(i / 320)) * 64 + 24 + ((i % 80) >> 2)]])
    .filter((ids) => Math.min(...ids) > 4);
  expect(total(pairs, ([a, b]) => Number(a === b)) / pairs.length).toBeGreaterThan(0.85);

  const [{ place, kind }] = theirs.sites;
  const [x, y] = [1000 * (place[0] + 0.5), 1000 * (63.5 - place[1])];
  const [town] = (await drained(await openRegion(parent, [x - 4000, y - 4000, x + 4000, y + 4000], { width: 48 })))
    .sites;
  expect([town.kind, Math.hypot(town.place[0] - 23.5, town.place[1] - 23.5) < 7]).toEqual([kind, true]);
});

test('shapes keep their levels in it, and in a region of that', async () => {
  const terrain = await Terrain.create(backend, coast, { parameters });
  const outline = [
    [8000, 40_000],
    [16_000, 40_000],
    [16_000, 48_000],
    [8000, 48_000],
  ];
  await terrain.addStep({ type: 'plateau', outline, levelM: 400 });
  const first = await openRegion({ ...parent, terrain }, [4000, 36_000, 20_000, 52_000], { width: 48 });
  const second = await openRegion(first, [11_000, 43_000, 13_000, 45_000], { width: 16 });
  expect(largest(await heightsOf(second), (z) => Math.abs(z - 400))).toBeLessThan(0.01);
  expect(second.terrain.grid.surroundings.trail).toEqual([{ name: 'Coast' }, { name: 'Coast, region of 16 km' }]);
});

test('on a planet it may cross the seam, and agrees with those on either side', async () => {
  const globe = mapOf(
    64,
    32,
    6e5,
    (x, y) => 900 + 700 * Math.cos((Math.PI * x) / 32) + 300 * Math.sin(y / 2 + Math.sin((Math.PI * x) / 8)),
  );
  const source = {
    ...globe,
    grid: { ...globe.grid, georeference: { origin: [-180, 90], step: [5.625, 5.625], frame: 'degrees' } },
  };
  const planet = {
    name: 'Planet',
    source,
    terrain: await Terrain.create(backend, source, { parameters: { edges: 'wrapped' } }),
  };
  const open = async (west, east, width) => heightsOf(await openRegion(planet, [west, 10, east, 26], { width }));
  const [both, west, east] = [await open(164, -164, 32), await open(164, 180, 16), await open(-180, -164, 16)];
  expect(largest(both, (z, i) => Math.abs(z - (i & 16 ? east : west)[16 * (i >> 5) + (i & 15)]))).toBeLessThan(0.01);
});

test.each([
  [[60_000, 0, 70_000, 9000], {}, /not within the map, whose x runs from 0 to 64000/],
  [[9000, 0, 1000, 9000], {}, /is empty/],
  [[0, 0, 9000], {}, /four numbers/],
  [[0, 0, 9000, 9000], { width: 9000 }, /8 to 8192/],
  [[0, 0, 100, 100], { width: 1000 }, /limit is 262,144/],
])('the box %j at %j is refused', (box, size, message) =>
  expect(openRegion(parent, box, size)).rejects.toThrow(message),
);

test('a lake that is drawn near the sea stays a lake, and its water is level in a region and at a larger size', async () => {
  const terrain = await Terrain.create(
    backend,
    mapOf(32, 32, 100, (x, y) => 6 * x - 20 + Math.abs(y - 16)),
    { parameters: { sea: true } },
  );
  const outline = [
    [1000, 1200],
    [1900, 1300],
    [1800, 2100],
    [1100, 2000],
  ];
  await terrain.addStep({ type: 'lake', outline, levelM: 50, depthM: 80 });
  const region = await openRegion({ name: 'Lake', terrain, source: coast }, [800, 1000, 2200, 2400], { width: 56 });
  for (const own of [terrain, region.terrain, await atSize(terrain, { width: 96, height: 96 })]) {
    const { height, water } = await own.read('height', 'water');
    const wet = [...water.keys()].filter((cell) => water[cell] > 0);
    expect(wet.length).toBeGreaterThan(30);
    expect([
      largest(wet, (cell) => Math.abs(height[cell] + water[cell] - 50)) < 0.01,
      wet.every((cell) => height[cell] > 0),
    ]).toEqual([true, true]);
  }
});
