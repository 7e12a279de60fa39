import { describe, expect, test } from 'vitest';
import { useLab } from '../support/chrome.ts';
import { total } from '../support/maps.ts';

const run = useLab();

const SIDE = 9;
const MIDDLE = 4 * SIDE + 4;
const [EAST, SOUTH, WEST, NORTH] = [1, SIDE, -1, -SIDE].map((step) => MIDDLE + step);
/** What is left of water after a tick's evaporation. */
const KEPT = 0.99;
const STILL = { raining: false, carrying: 0, edges: 'closed' };

const layer = (valueAt) => Array.from({ length: SIDE * SIDE }, (_, i) => valueAt(i % SIDE, Math.floor(i / SIDE), i));
const inMiddle = (depth) => layer((_x, _y, i) => (i === MIDDLE ? depth : 0));
const wetCells = (water) => water.flatMap((depth, i) => (depth > 0 ? i : []));

describe.each(['gpu', 'cpu'])('on the %s', (kind) => {
  /** The layers and the ledger after each tick. */
  const simulate = (heights, water, parameters, ticks = 1) =>
    run(
      kind,
      async (lab, backend, side, heights, water, parameters, ticks) => {
        const map = lab.mapOf(side, side, 1, (x, y) => heights[y * side + x]);
        const terrain = await lab.Terrain.create(backend, map, { waterDepths: Float32Array.from(water), parameters });
        const states = [];
        while (states.length < ticks) {
          await terrain.runSimple(1);
          const layers = Object.entries(await terrain.read('height', 'water', 'sediment'));
          const plain = Object.fromEntries(layers.map(([name, values]) => [name, [...values]]));
          states.push({ ...plain, ledger: await terrain.ledger() });
        }
        await terrain.destroy();
        return states;
      },
      SIDE,
      heights,
      water,
      { ...STILL, ...parameters },
      ticks,
    );
  const flat = layer(() => 0);

  test('rain adds the same depth everywhere', async () => {
    const rain = { raining: true, rainPerTick: 0.0625 };
    const [{ water, ledger }] = await simulate(flat, flat, rain);
    for (const depth of water) expect(depth).toBeCloseTo(0.0625 * KEPT, 5);
    expect(ledger.water.rain).toBe(0.0625 * SIDE ** 2);
    const [hilly] = await simulate(
      layer((x, y) => (x * y) % 5),
      flat,
      rain,
    );
    expect(hilly.ledger.water.rain).toBe(0.0625 * SIDE ** 2);
  });

  test('water goes to those of the four neighbours that are lower, by at most a quarter of the difference', async () => {
    const around = { [MIDDLE]: 0, [EAST]: 0.5, [SOUTH]: 0, [WEST]: 1, [NORTH]: 2 };
    const [{ water }] = await simulate(
      layer((_x, _y, i) => around[i] ?? -1),
      inMiddle(1),
      {},
    );
    expect(wetCells(water)).toEqual([MIDDLE, EAST, SOUTH]);
    expect(water[EAST] / KEPT).toBeLessThanOrEqual(0.5 / 4);
    expect(water[SOUTH] / KEPT).toBeLessThanOrEqual(1 / 4);
    expect(water[SOUTH] / water[EAST]).toBeCloseTo(2, 2);
  });

  test('it is the water’s surface that counts, and not the ground', async () => {
    const bed = layer((x, y) => ((3 * x + 5 * y) % 4) / 4);
    const level = bed.map((ground) => 2 - ground);
    const [{ water }] = await simulate(bed, level, {});
    for (const [i, depth] of water.entries()) expect(depth).toBeCloseTo(level[i] * KEPT, 5);
    const [uphill] = await simulate(inMiddle(-1), inMiddle(2), {});
    expect(wetCells(uphill.water)).toEqual([NORTH, WEST, MIDDLE, EAST, SOUTH]);
  });

  test('a cell never sends more than it holds', async () => {
    const [{ water }] = await simulate(inMiddle(50), inMiddle(0.125), {});
    for (const side of [EAST, SOUTH, WEST, NORTH]) expect(water[side]).toBeCloseTo((0.125 / 4) * KEPT, 4);
    expect(water[MIDDLE]).toBeCloseTo(0, 4);
    expect(total(water)).toBeLessThanOrEqual(0.125 * KEPT);
  });

  test('a checkerboard of high and low water settles', async () => {
    const { water } = (
      await simulate(
        flat,
        layer((x, y) => 1 + ((x + y) % 2)),
        {},
        12,
      )
    ).at(-1);
    expect(Math.abs(water[MIDDLE] - water[EAST])).toBeLessThan(0.005);
  });

  test('faster water picks up more ground, but at most 0.01, and still water picks up none', async () => {
    const picked = async (slope, carrying) => {
      const heights = layer((x) => 100 - slope * x);
      const [{ height, sediment }] = await simulate(
        heights,
        layer(() => 1),
        { carrying },
      );
      for (const [i, load] of sediment.entries()) expect(load).toBe(heights[i] - height[i]);
      return sediment;
    };
    expect(total(await picked(0, 20))).toBe(0);
    const [slow, fast] = [await picked(0.125, 20), await picked(0.25, 20)];
    expect(slow[MIDDLE]).toBeGreaterThan(0);
    expect(fast[MIDDLE]).toBeGreaterThan(2 * slow[MIDDLE]);
    const most = Math.max(...(await picked(8, 20)));
    expect(most).toBeLessThanOrEqual(0.01);
    expect(most).toBeGreaterThan(0.0099);
  });

  test('water that slows, and so carries too much, drops some', async () => {
    // A trough, whose bottom water runs into and cannot leave.
    const heights = layer((x) => 4 * Math.abs(x - 4));
    const states = await simulate(heights, flat, { raining: true, rainPerTick: 0.03125, carrying: 2 }, 5);
    const [before, after] = states.slice(-2);
    const dropped = after.height[MIDDLE] - before.height[MIDDLE];
    expect(dropped).toBeGreaterThan(0);
    expect(dropped).toBeLessThan(after.sediment[MIDDLE]);
    expect(after.height[EAST]).toBeLessThan(before.height[EAST]);
    expect(total(after.height) + total(after.sediment)).toBe(total(heights));
  });

  test('1% of the water evaporates each tick', async () => {
    const states = await simulate(
      flat,
      layer(() => 2),
      {},
      3,
    );
    for (const [tick, { water, ledger }] of states.entries()) {
      for (const depth of water) expect(depth).toBeCloseTo(2 * KEPT ** (tick + 1), 5);
      expect(ledger.water.evaporated).toBeCloseTo(2 * SIDE ** 2 - total(water), 9);
    }
  });

  test.each(['open', 'closed'])('%s edges: the totals count what leaves', async (edges) => {
    const heights = layer((x, y) => 10 - x - y / 2);
    const parameters = { raining: true, rainPerTick: 0.03125, carrying: 20, edges };
    const { height, water, sediment, ledger } = (await simulate(heights, flat, parameters, 8)).at(-1);
    expect([ledger.water.left > 0, ledger.ground.left > 0]).toEqual([edges === 'open', edges === 'open']);
    expect(ledger.water.left).toBeCloseTo(8 * 0.03125 * SIDE ** 2 - ledger.water.evaporated - total(water), 9);
    expect(ledger.ground.left).toBeCloseTo(total(heights) - total(height) - total(sediment), 9);
    expect(ledger.drift).toEqual({ water: 0, ground: 0 });
  });
});
