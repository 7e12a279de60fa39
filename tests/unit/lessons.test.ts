import { build } from 'vite';
import { beforeAll, expect, test } from 'vitest';
import { LESSON_GRID } from '../../src/lessons/experiment.ts';
import { largest, total } from '../support/maps.ts';

const { width, height } = LESSON_GRID;

// Vitest reaches every import through a getter, which makes the twins several times slower than they are in a bundle.
let kit;
beforeAll(async () => {
  const lib = { entry: 'tests/support/lesson-kit.ts', name: 'kit', formats: ['iife'] };
  const [{ output }] = await build({
    configFile: false,
    logLevel: 'error',
    build: { lib, write: false, minify: false },
  });
  kit = new Function(`${output[0].code}; return kit;`)();
});

/** The values in these columns and rows, ends included. */
function within(values, [left, right], [top, bottom] = [0, height - 1]) {
  return values.slice(top * width, (bottom + 1) * width).filter((_, i) => i % width >= left && i % width <= right);
}

function mean(values) {
  return total(values) / values.length;
}

/** How many cells, of those at least 4 from the edge, pass a check. */
function countInner(check) {
  const indices = Int32Array.from({ length: width * height }, (_, i) => i);
  return within(indices, [4, width - 5], [4, height - 5]).filter(check).length;
}

/** Whether the water in the 3×3 cells around one is a checkerboard. */
function checkered(water, i) {
  const even = [-width - 1, -width + 1, 0, width - 1, width + 1].map((step) => water[i + step]);
  const odd = [-width, -1, 1, width].map((step) => water[i + step]);
  return Math.max(Math.min(...even) - Math.max(...odd), Math.min(...odd) - Math.max(...even)) > 0.002;
}

async function begin(name) {
  const { parameters, landscape } = kit.EXPERIMENTS[name];
  const { heights, ...start } = landscape();
  const map = { grid: LESSON_GRID, heights };
  const terrain = await kit.Terrain.create(new kit.CpuBackend(), map, { ...start, parameters });
  const runTo = async (tick) => {
    await terrain.runSimple(tick - terrain.simpleTicks);
    const layers = await terrain.read('height', 'water', 'sediment');
    expect((await terrain.ledger()).drift).toEqual({ water: 0, ground: 0 });
    expect(countInner((i) => checkered(layers.water, i))).toBe(0);
    return layers;
  };
  return { terrain, runTo, ...start };
}

test('rain on a ridge gathers into channels, which spare the crest', async () => {
  const { runTo } = await begin('ridge');
  const [start, early, late] = [await runTo(0), await runTo(80), await runTo(300)];
  const grooves = ({ height: z }) =>
    countInner((i) => [2, 2 * width].some((step) => Math.min(z[i - step], z[i + step]) - z[i] > 0.25));
  expect(grooves(late)).toBeGreaterThan(Math.max(10 * grooves(start), 150));

  const wettest = ({ water }) => water.toSorted().slice(-Math.round(0.05 * water.length));
  const gathered = (state) => total(wettest(state)) / total(state.water);
  expect(gathered(late)).toBeGreaterThan(gathered(early) + 0.1);

  const cut = start.height.map((ground, i) => ground - late.height[i]);
  const [[channelDepth], top] = [wettest(late), largest(start.height)];
  expect(mean(cut.filter((_, i) => late.water[i] >= channelDepth))).toBeGreaterThan(0.7);
  expect(mean(cut.filter((_, i) => start.height[i] > top - 1))).toBeLessThan(0.15);
});

test.each([58, 59, 60])('the lake rises, stops below its rim, and drains once column %i is notched', async (notchX) => {
  const { terrain, runTo } = await begin('lake');
  const { brush, row } = kit.EXPERIMENTS.lake;
  const [middle, rimX] = [row * width + 54, 59];
  const downstream = ({ water }) => total(within(water, [rimX + 1, width - 1]));
  const [start, filling, full] = [await runTo(0), await runTo(300), await runTo(400)];
  expect(full.water[middle]).toBeGreaterThan(3 * start.water[middle]);
  expect(full.water[middle]).toBeGreaterThan(0.6);
  expect(Math.abs(full.water[middle] - filling.water[middle])).toBeLessThan(0.03);
  expect(full.height[middle] + full.water[middle]).toBeLessThan(full.height[row * width + rimX] - 0.3);
  expect(downstream(full)).toBeCloseTo(downstream(filling), 1);

  const deepest = ({ water }) => largest(within(water, [0, rimX]));
  for (let tenths = 1; tenths <= 20; tenths++) {
    await terrain.brush({ ...brush, from: [notchX, row], seconds: 0.1 });
    await terrain.runSimple(3);
    expect(deepest(await terrain.read('water'))).toBeLessThan(1.05 * deepest(full));
  }
  const drained = await runTo(600);
  expect(drained.water[middle]).toBeLessThan(full.water[middle] / 3);
  expect(downstream(drained)).toBeGreaterThan(5 * downstream(full));
});

test('a river builds a delta at its mouth, from the ground of its valley', async () => {
  const { runTo } = await begin('delta');
  const [start, end] = [await runTo(0), await runTo(300)];
  const newLand = end.height.map((ground, i) => Number(ground > 0 && start.height[i] <= 0));
  const advance = (row) => total(within(newLand, [0, width - 1], [row, row]));
  expect(total(newLand)).toBeGreaterThan(150);
  expect(advance(32)).toBeGreaterThanOrEqual(9);
  for (const row of [4, 12, 52, 60]) expect(advance(row)).toBeLessThanOrEqual(2);
  const cut = start.height.map((ground, i) => ground - end.height[i]);
  expect(largest(within(cut, [20, 40], [26, 38]))).toBeGreaterThan(0.4);
});

test('the reservoir traps sediment until it is full, and the dam does not wear', async () => {
  const { runTo, mask } = await begin('dam');
  const [start, early, late] = [await runTo(0), await runTo(100), await runTo(400)];
  const crest = largest(within(start.height, [56, 58], [32, 32]));
  const room = (state) => total(within(state.height, [44, 55], [24, 40]), (ground) => Math.max(crest - ground, 0));
  const passing = ({ sediment }) => total(within(sediment, [58, 66], [28, 36]));
  expect(room(early)).toBeGreaterThan(0.3 * room(start));
  expect(room(late)).toBeLessThan(0.05 * room(start));
  expect(passing(late)).toBeGreaterThan(10 * passing(early));
  expect(total(mask)).toBeGreaterThan(20);
  expect(late.height.filter((_, i) => mask[i])).toEqual(start.height.filter((_, i) => mask[i]));
});

test('the steep stream captures the long river', async () => {
  const { runTo } = await begin('capture');
  const [start, before, after] = [await runTo(0), await runTo(150), await runTo(400)];
  const eastward = ({ water }) => total(within(water, [52, 56], [12, 27]));
  const southward = ({ water }) => total(within(water, [42, 52], [34, 38]));
  for (const flow of [eastward, southward]) expect(flow(start)).toBeGreaterThan(0.6 * flow(before));
  expect(eastward(before)).toBeGreaterThan(2 * southward(before));
  expect(eastward(after)).toBeLessThan(eastward(before) / 5);
  expect(southward(after)).toBeGreaterThan(3 * southward(before));
});
