import fc from 'fast-check';
import { expect, test } from 'vitest';
import { useLab } from '../support/chrome.ts';
import { roughCases } from '../support/drainage.ts';
import { HARD_CASES } from '../support/maps.ts';

const run = useLab();

test('seeded rough maps drain as the serial algorithms drain them, and every cell is counted', async () => {
  const cases = fc.sample(roughCases, { seed: 3, numRuns: 120 }).map(({ map, parameters }) => ({
    grid: map.grid,
    heights: [...map.heights],
    parameters: { ...parameters, lakeEvaporationMmPerYear: 800 },
  }));
  const faults = await run(
    'gpu',
    async (lab, gpu, cases) => {
      const faults = [];
      for (const [index, { grid, heights, parameters }] of cases.entries()) {
        const map = { grid, heights: Float32Array.from(heights, (height) => height ?? NaN) };
        const { differing, uncounted, dischargeError } = await lab.drainBoth(lab, gpu, map, parameters);
        if (differing.length > 0 || uncounted !== 0 || dischargeError > 1e-5)
          faults.push({ index, differing, uncounted, dischargeError });
      }
      return faults;
    },
    cases,
  );
  expect(faults).toEqual([]);
});

test('a rough basin that is clipped drains through one cell on both backends', async () => {
  const result = await run('gpu', async (lab, gpu) => {
    const bowl = (x, y) => 9 * Math.abs(x - 30) + 4 * (50 - y) + ((x * 7919 + y * 104_729) % 13);
    const map = lab.mapOf(61, 50, 30, (x, y) => (Math.abs(x - 30) > 26 - 0.3 * y ? NaN : bowl(x, y)));
    const { ours, ...result } = await lab.drainBoth(lab, gpu, map, {});
    return { ...result, ground: map.heights.filter(Number.isFinite).length };
  });
  expect(result).toMatchObject({ differing: [], uncounted: 0, largestCatchment: result.ground });
});

test.each(Object.keys(HARD_CASES).flatMap((name) => ['open', 'closed'].map((edges) => [name, edges])))(
  '%s, with %s edges',
  async (name, edges) => {
    const result = await run(
      'gpu',
      async (lab, gpu, name, edges) => {
        const map = lab.mapOf(131, 131, 30, (x, y) => lab.HARD_CASES[name](x, y, 131));
        const { ours, ...result } = await lab.drainBoth(lab, gpu, map, { edges, sea: name === 'all sea' });
        return result;
      },
      name,
      edges,
    );
    expect(result).toMatchObject({ differing: [], uncounted: 0 });
    expect(result.dischargeError).toBeLessThan(1e-5);
    if (name.includes('spiral')) expect(result.largestCatchment).toBeGreaterThan(0.9 * 131 ** 2);
  },
);

test('two runs give the same bits, sliced or not, and with arrays that span two bindings', async () => {
  const same = await run('gpu', async (lab, gpu) => {
    const map = lab.mapOf(97, 75, 30, (x, y) => Math.round(40 * lab.fractal(x / 20, y / 20, 5, 0.6, 1)));
    const outcome = async (backend, options) => {
      const terrain = await lab.Terrain.create(backend, map, options);
      await terrain.runAges(2);
      await terrain.fillRivers();
      const layers = await terrain.products.withDrainage((drainage) => drainage.read(...lab.DRAINAGE_LAYERS));
      return Object.values({ ...layers, ...(await terrain.read('height', 'water')) });
    };
    const split = await lab.requestGpuBackend(navigator.gpu);
    // Half of the cells, as at 8192².
    split.wordsPerBinding = Math.ceil(map.heights.length / 2);
    lab.refuseWholeCells({ backend: split });
    const [first, ...others] = [
      await outcome(gpu),
      await outcome(gpu),
      await outcome(gpu, { cellsPerSlice: 900 }),
      await outcome(split),
    ];
    split.destroy();
    return others.map((other) => other.every((layer, i) => lab.sameBits(layer, first[i])));
  });
  expect(same).toEqual([true, true, true]);
});

test('rivers over a wide flat converge and wind', async () => {
  const { gathered, straight } = await run('gpu', async (lab, gpu) => {
    const map = lab.mapOf(200, 200, 30, (x, y) => (y === 199 ? -1 : x === 0 || x === 199 || y === 0 ? 9 : 0));
    const { accumulation, direction } = (await lab.drainBoth(lab, gpu, map, {})).ours;
    const mouths = accumulation.slice(198 * 200, 199 * 200).sort();
    const rivers = [...direction.keys()].filter((i) => accumulation[i] > 200 && direction[i]);
    const next = (i) => i + lab.STEP_X[Math.log2(direction[i])] + 200 * lab.STEP_Y[Math.log2(direction[i])];
    const ruled = (i, steps) => steps === 0 || (direction[next(i)] === direction[i] && ruled(next(i), steps - 1));
    return {
      gathered: lab.total(mouths.slice(-20)) / lab.total(mouths),
      straight: rivers.filter((i) => ruled(i, 8)).length / rivers.length,
    };
  });
  // Ruled lines would give a tenth of the mouths a tenth of the water, and every cell a straight run.
  expect(gathered).toBeGreaterThan(0.8);
  expect(straight).toBeLessThan(0.05);
});

test('Fill rivers fills a lake to its notch and a stream to near its steady depth, and the ledger counts it', async () => {
  const result = await run('gpu', async (lab, gpu) => {
    const valley = (x, y) => 100 - 0.6 * y + 3.75 * Math.abs(x - 15) - (Math.hypot(x - 15, y - 12) < 4 ? 30 : 0);
    const terrain = await lab.Terrain.create(gpu, lab.mapOf(31, 48, 30, valley), {
      parameters: { acceleration: 0, slumping: 0 },
    });
    const depths = async () => (await terrain.read('water')).water;
    await terrain.fillRivers();
    const [filled, ledger] = [await depths(), await terrain.ledger()];
    await terrain.runStorm(1500);
    const later = await depths();
    const [lake, stream] = [12 * 31 + 15, 38 * 31 + 15];
    return {
      ledger,
      lakeLevel: valley(15, 12) + filled[lake],
      notch: valley(15, 16),
      streamShare: filled[stream] / later[stream],
      drift: (await terrain.ledger()).drift,
    };
  });
  expect(result.lakeLevel - result.notch).toBeGreaterThan(0);
  expect(result.lakeLevel - result.notch).toBeLessThan(1);
  expect(Math.abs(result.streamShare - 1)).toBeLessThan(0.25);
  expect(result.ledger.water.flooded).toBe(result.ledger.water.standing);
  expect(result.drift).toEqual({ water: 0, ground: 0 });
});

test('a brush does not wait for routing', async () => {
  const order = await run('gpu', async (lab, gpu) => {
    const terrain = await lab.Terrain.create(
      gpu,
      lab.mapOf(200, 200, 30, (x, y) => (x * y) % 17),
    );
    const order = [];
    const { scheduler } = terrain.products;
    Object.assign(scheduler, { fixedCells: 200 * 50 });
    scheduler.betweenSlices = async () => {
      if (order.length > 0) return;
      await terrain.brush({ tool: 'raise', radiusCells: 5, strength: 50, seconds: 1, from: [9, 9] });
      order.push('brushed');
    };
    await terrain.products.withDrainage(async () => order.push('drained'));
    return order;
  });
  expect(order).toEqual(['brushed', 'drained']);
});
