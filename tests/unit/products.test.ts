import { expect, test, vi } from 'vitest';
import { CpuBackend } from '../../src/compute/cpu/backend.ts';
import { Drainage } from '../../src/drainage/drainage.ts';
import { Network } from '../../src/drainage/network.ts';
import { Terrain } from '../../src/engine/terrain.ts';
import { hills, mapOf } from '../support/products.ts';

const DAB = { tool: 'raise', from: [20, 20], radiusCells: 8, strength: 100, seconds: 2 };
const create = () =>
  Terrain.create(new CpuBackend(), mapOf(45, 37, hills), { parameters: { climate: true, sea: true } });
const flowsOf = (terrain) => terrain.products.withDrainage((drainage) => drainage.read('discharge', 'biomes'));

test.each([
  ['reading', 0, (terrain) => terrain.read('height').then(() => terrain.ledger())],
  ['a parameter of Storm', 0, (terrain) => terrain.set({ rainMmPerHour: 9 })],
  ['a parameter of the climate', 1, (terrain) => terrain.set({ latitudeDeg: 70 })],
  ['the sea’s level', 1, (terrain) => terrain.set({ seaLevelM: 9 })],
  ['a stroke', 1, (terrain) => terrain.brush(DAB)],
  ['painted rain', 1, (terrain) => terrain.brush({ ...DAB, tool: 'rainfall' })],
  ['a step', 1, (terrain) => terrain.runStorm(1)],
  ['a reset', 1, (terrain) => terrain.reset(mapOf(45, 37, (x, y) => x + y).heights)],
  ['other biomes', 1, (terrain) => terrain.setBiomes({ biomes: terrain.biomes.biomes.toReversed() })],
])('after %s the map is drained %d more times, and gives what a new one would', async (_, times, change) => {
  const [cached, fresh] = [await create(), await create()];
  await flowsOf(cached);
  const route = vi.spyOn(Network, 'route');
  // The change is not waited for, and must still be seen.
  const [, found] = await Promise.all([change(cached), flowsOf(cached), flowsOf(cached)]);
  const calls = route.mock.calls.length;
  route.mockRestore();
  expect(calls).toBe(times);
  await change(fresh);
  expect(found).toEqual(await flowsOf(fresh));
});

test('rivers are traced once until the map or their parameters change, and a drainage that is taken stays whole', async () => {
  const terrain = await create();
  const { products } = terrain;
  const first = await products.riverMap();
  expect(await products.riverMap()).toBe(first);
  await terrain.set({ riverWidthScale: 2 * terrain.parameters.riverWidthScale });
  expect(await products.riverMap()).not.toBe(first);

  const [before, taken] = [await flowsOf(terrain), await terrain.drain()];
  await terrain.brush(DAB);
  expect(await flowsOf(terrain)).not.toEqual(before);
  expect(await taken.read('discharge', 'biomes')).toEqual(before);
});

test('a query that is cancelled leaves the next one unharmed', async () => {
  const terrain = await create();
  const controller = new AbortController();
  const before = await flowsOf(terrain);
  const cancelled = terrain.products.withDrainage(
    (drainage) => {
      controller.abort();
      return drainage.read('biomes');
    },
    { signal: controller.signal },
  );
  await expect(cancelled).rejects.toThrow();
  expect(await flowsOf(terrain)).toEqual(before);
});

test('after a stroke, the rivers on screen read only its ground again, and are those of a full pass', async () => {
  const [shown, fresh] = [await create(), await create()];
  await shown.products.riverMap({ forDisplay: true });
  for (const from of [
    [20, 20],
    [5, 30],
  ]) {
    for (const terrain of [shown, fresh]) await terrain.brush({ ...DAB, from });
    // A drainage in between must not hide the first stroke.
    await flowsOf(shown);
  }
  const heights = vi.spyOn(Drainage.prototype, 'heights');
  const rivers = await shown.products.riverMap({ forDisplay: true });
  const calls = heights.mock.calls.length;
  heights.mockRestore();
  expect([calls, rivers]).toEqual([0, await fresh.products.riverMap({ forDisplay: true })]);
});
