import { describe, expect, test } from 'vitest';
import { AGES_PARAMETERS } from '../../src/processes/ages/parameters.ts';
import { useLab } from '../support/chrome.ts';

const run = useLab();
/** Even uplift on even rock, with nothing but rivers. */
const PLAIN = {
  upliftFocus: 0,
  upliftVariety: 0,
  rockVariety: 1,
  strataContrast: 1,
  alluviumPercent: 0,
  channelHeadM2: 0,
  creepM2PerYear: 0,
  talusAngleDeg: 85,
};

test.each([
  ['gpu', 0.45, 100_000],
  ['cpu', 0.3, 20_000],
  ['cpu', 0.6, 400_000],
])('on the %s, at concavity %d, slopes settle to U ÷ K A^m within 5%%', async (kind, concavity, yearsPerStep) => {
  const errors = await run(
    kind,
    async (lab, backend, parameters) => {
      const map = lab.mapOf(48, 40, 100, (x, y) => lab.hash(x, y, 1) / 2 ** 32);
      const terrain = await lab.Terrain.create(backend, map, { parameters });
      await terrain.runAges(150);
      const { height } = await terrain.read('height');
      // The routes that Ages itself takes, on the ground once it has risen.
      const [scope, scheduler] = [new lab.Scope(backend, map.grid), new lab.Scheduler(backend)];
      const surface = await scope.field(lab.FLOATS);
      const inner = (i) => i % 48 > 0 && i % 48 < 47 && i > 48 && i < 48 * 39;
      await backend.write(
        surface,
        height.map((z, i) => z + (inner(i) ? lab.upliftM(parameters) : 0)),
      );
      const network = await lab.Network.route(
        scheduler,
        scope,
        map.grid,
        surface,
        lab.routeUniforms(terrain.parameters, lab.JITTER),
      );
      const [routes, cells] = [
        await backend.read(network.fields.routes),
        await backend.read(await network.accumulate()),
      ];
      return [...routes].flatMap((route, i) => {
        const k = lab.directionOf(route);
        if (k < 0) return [];
        const slope =
          (height[i] - height[i + lab.STEP_X[k] + 48 * lab.STEP_Y[k]]) /
          (100 * Math.hypot(lab.STEP_X[k], lab.STEP_Y[k]));
        const steady =
          parameters.upliftMmPerYear / parameters.incisionMmPerYear / (cells[i] / 100) ** parameters.concavity;
        return [[Math.floor(Math.log2(cells[i])), slope / steady - 1]];
      });
    },
    { ...PLAIN, concavity, yearsPerStep, upliftMmPerYear: 0.2, incisionMmPerYear: 5 },
  );
  expect(errors.length).toBe(46 * 38);
  // The relation is that of the mean slope in each doubling of area. A cell or two on a divide never stop changing sides.
  for (const bin of new Set(errors.map(([bin]) => bin))) {
    const own = errors.filter(([other]) => other === bin);
    expect(Math.abs(own.reduce((sum, [, error]) => sum + error, 0) / own.length)).toBeLessThan(0.05);
  }
  expect(errors.filter(([, error]) => Math.abs(error) > 0.05).length).toBeLessThan(0.005 * errors.length);
});

describe.each(['gpu', 'cpu'])('on the %s', (kind) => {
  test.each(['open', 'closed', 'wrapped'])('nothing drifts with %s edges, brushes and Storm between', async (edges) => {
    const { ledger, summed } = await run(
      kind,
      async (lab, backend, edges) => {
        const grid = { width: 43, height: 31, cellSizeM: [10, 14] };
        const heights = lab.awkwardHeights(grid, 5);
        const terrain = await lab.Terrain.create(
          backend,
          { grid, heights },
          { parameters: { edges, sea: true, seaLevelM: -8 } },
        );
        for (const tool of lab.BRUSH_PARAMETERS.tool.choices.filter((own) => own !== 'material')) {
          const running = terrain.runAges(2);
          await terrain.brush({ tool, radiusCells: 7, strength: 50, seconds: 0.3, from: [9, 9], to: [30, 20] });
          await running;
          await terrain.runStorm(12);
        }
        const { height, sediment } = await terrain.read('height', 'sediment');
        return {
          ledger: await terrain.ledger(),
          summed: 140 * lab.total(height, (z, i) => z + sediment[i] - heights[i] || 0),
        };
      },
      edges,
    );
    const { raised, lowered, uplifted, incised, deposited, left } = ledger.ground;
    expect(ledger.drift).toEqual({ water: 0, ground: 0 });
    for (const flow of [raised, lowered, uplifted, incised, deposited, left]) expect(flow).toBeGreaterThan(100);
    expect(summed).toBeCloseTo(raised - lowered + uplifted - left, 0);
  });
});

test.each([1, 1000, 1e6, 1e8])(
  'with steps of %d years and no uplift, the ground only wears down',
  async (yearsPerStep) => {
    const { tops, bottom, wells } = await run(
      'gpu',
      async (lab, gpu, yearsPerStep) => {
        const map = lab.mapOf(48, 48, 30, (x, y) => 600 + 400 * lab.fractal(x / 25, y / 25, 3, 0.4, 2));
        const terrain = await lab.Terrain.create(gpu, map, { parameters: { yearsPerStep, upliftMmPerYear: 0 } });
        let height = map.heights;
        const tops = [lab.largest(height)];
        for (let step = 0; step < 10; step++) {
          await terrain.runAges(1);
          ({ height } = await terrain.read('height'));
          tops.push(lab.largest(height));
        }
        const bottom = lab.largest(map.heights, (z) => -z) - lab.largest(height, (z) => -z);
        return { tops, bottom, wells: lab.spikesAndWells(height, 48, 48, 30) };
      },
      yearsPerStep,
    );
    expect(tops).toEqual(tops.toSorted((a, b) => b - a));
    expect(bottom).toBeGreaterThanOrEqual(0);
    expect(wells).toBe(0);
  },
);

test('with any slider at either end, heights stay finite and nothing drifts', async () => {
  const rows = Object.entries(AGES_PARAMETERS);
  const ends = ['min', 'max'];
  const settings = [
    ...rows.flatMap(([name, row]) => ends.map((end) => ({ [name]: row[end] }))),
    ...ends.map((end) => Object.fromEntries(rows.map(([name, row]) => [name, row[end]]))),
    { rainMmPerYear: 0 },
  ];
  const faults = await run(
    'gpu',
    async (lab, gpu, settings) => {
      const faults = [];
      for (const parameters of settings) {
        const map = lab.mapOf(21, 17, 30, (x, y) => 200 * lab.fractal(x / 7, y / 7, 3, 0.5, 2));
        const terrain = await lab.Terrain.create(gpu, map, { parameters });
        await terrain.runAges(4);
        const [{ height }, { drift }] = [await terrain.read('height'), await terrain.ledger()];
        if (drift.ground !== 0 || !height.every((z) => Math.abs(z) <= lab.MAX_HEIGHT_M)) faults.push(parameters);
        await terrain.destroy();
      }
      return faults;
    },
    settings,
  );
  expect(faults).toEqual([]);
});

test('fifty steps turn a smooth hill into a range with branching valleys', async () => {
  const result = await run('gpu', async (lab, gpu) => {
    const map = lab.mapOf(160, 160, 60, (x, y) => 1500 * Math.exp(-((x - 80) ** 2 + (y - 80) ** 2) / 50 ** 2));
    const terrain = await lab.Terrain.create(gpu, map, { parameters: { riverAreaM2: 30_000 } });
    await terrain.runAges(50);
    const { height } = await terrain.read('height');
    const drainage = await terrain.drain();
    const [layers, { rivers }] = [
      await drainage.read('filled', 'direction', 'accumulation'),
      await drainage.features(),
    ];
    return {
      top: lab.largest(height),
      order: lab.largest(rivers, (reach) => reach.order),
      concavity: lab.concavity(height, layers, 160),
      bias: lab.terrainBias(height, 160, 160, (i) => map.heights[i] > 200),
      pitShare: lab.total(height, (z, i) => Number(layers.filled[i] > z)) / 160 ** 2,
    };
  });
  expect(result.top).toBeGreaterThan(900);
  expect(result.order).toBeGreaterThanOrEqual(4);
  expect(result.concavity).toBeGreaterThan(0.25);
  expect(result.pitShare).toBeLessThan(0.02);
  for (const bias of result.bias) expect(Math.abs(bias)).toBeLessThan(0.05);
});

test('a lake silts up evenly, with no causeway along its river', async () => {
  const shares = await run('gpu', async (lab, gpu) => {
    const inLake = (x, y) => Math.hypot(x - 20, y - 45) < 9;
    const map = lab.mapOf(41, 64, 30, (x, y) =>
      inLake(x, y) ? 0 : 20 + 4 * Math.abs(x - 20) + 5 * Math.max(35 - y, 0) - 0.01 * y,
    );
    const terrain = await lab.Terrain.create(gpu, map, { parameters: { upliftMmPerYear: 0, yearsPerStep: 2000 } });
    await terrain.runAges(1);
    const { height } = await terrain.read('height');
    return [...height.filter((_, i) => Math.hypot((i % 41) - 20, Math.floor(i / 41) - 45) < 7)].map((z) => z / 20);
  });
  expect(Math.min(...shares)).toBeGreaterThan(0.05);
  expect(Math.max(...shares)).toBeLessThan(Math.min(1, 1.3 * Math.min(...shares)));
});

test('a stream that leaves the mountains builds a fan', async () => {
  const gain = await run('gpu', async (lab, gpu) => {
    const map = lab.mapOf(61, 80, 30, (x, y) =>
      y < 30 ? 6 * (30 - y) + 8 * Math.abs(x - 30) * Math.min(1, (30 - y) / 3) : 0,
    );
    const terrain = await lab.Terrain.create(gpu, map, { parameters: { upliftMmPerYear: 0, yearsPerStep: 2000 } });
    await terrain.runAges(40);
    const { height } = await terrain.read('height');
    return [32, 45, 70].map((y) => height[y * 61 + 30]).concat(height[45 * 61 + 20], height[45 * 61 + 40]);
  });
  const [apex, middle, toe, west, east] = gain;
  expect([apex > middle, middle > toe, middle > 3]).toEqual([true, true, true]);
  expect(Math.min(west, east)).toBeGreaterThan(0.3 * middle);
});

test.each([
  ['uplift', 1],
  ['hardness', 1],
  ['rainfall', -1],
])('painted %s changes how high the land stands', async (tool, sign) => {
  const [plain, more, less] = await run(
    'gpu',
    async (lab, gpu, tool, parameters) => {
      const means = [];
      for (const [seconds, invert] of [
        [0, false],
        [0.3, false],
        [0.3, true],
      ]) {
        const terrain = await lab.Terrain.create(
          gpu,
          lab.mapOf(32, 32, 100, (x, y) => lab.hash(x, y, 1) / 2 ** 32),
          { parameters },
        );
        await terrain.brush({ tool, radiusCells: 14, strength: 50, seconds, invert, from: [16, 16] });
        await terrain.runAges(12);
        means.push(lab.total((await terrain.read('height')).height));
      }
      return means;
    },
    tool,
    { ...PLAIN, yearsPerStep: 200_000, upliftMmPerYear: 0.2, incisionMmPerYear: 5 },
  );
  expect(sign * (more / plain - 1)).toBeGreaterThan(0.03);
  expect(sign * (less / plain - 1)).toBeLessThan(-0.03);
});
