import { describe, expect, test } from 'vitest';
import { shapeRivers } from '../../src/api/index.ts';
import { Scheduler } from '../../src/compute/scheduler.ts';
import { wholeRect } from '../../src/core/grid.ts';
import { fractal } from '../../src/core/noise.ts';
import { Earthworks } from '../../src/landforms/rivers/earthworks.ts';
import { Land } from '../../src/landforms/rivers/land.ts';
import { NO_SHAPING } from '../../src/landforms/rivers/parameters.ts';
import { siltUp } from '../../src/landforms/rivers/silt.ts';
import { largest, mapOf, sameBits, total } from '../support/maps.ts';
import { noisyIsland, sinuosity, wells } from '../support/rivers.ts';
import { cpu, gapTo, NO_RIVERS, ramp, shaped } from '../support/shaping.ts';

describe('a natural course', () => {
  /** A straight valley that falls southwards to the edge. Hills far off give the map its relief. */
  const valley = (fall, sides) =>
    mapOf(
      96,
      384,
      30,
      (x, y) =>
        5 +
        30 * (fall * (383 - y) + sides * Math.abs(x - 48)) +
        0.2 * Math.max(Math.abs(x - 48) - 28, 0) ** 2 * Number(x > 0 && x < 95),
    );
  const trunkOf = async (map, riverWidthScale) => {
    const result = await shaped(map, {
      sea: false,
      meandersPercent: 100,
      riverWidthScale,
      rainMmPerYear: 12_000,
      riverAreaM2: 4e6,
    });
    const trunk = result.rivers.reduce((a, b) => (b.dischargeM3PerS > a.dischargeM3PerS ? b : a));
    return { ...result, trunk, lower: trunk.points.filter(([, y]) => y > 230) };
  };

  test.each([0.5, 1, 1.7, 2.4, 4])(
    'on a plain, at %f× the width, meanders about ten widths to a wave',
    async (scale) => {
      const { trunk, lower, ...result } = await trunkOf(valley(0.0005, 0.002), scale);
      expect(sinuosity(lower)).toBeGreaterThanOrEqual(1.3);
      const swings = lower
        .slice(2)
        .filter(([x], i) => (x - lower[i + 1][0]) * (lower[i + 1][0] - lower[i][0]) < 0).length;
      const widths = (2 * 30 * (lower.at(-1)[1] - lower[0][1])) / swings / (scale * trunk.widthM);
      expect([widths > 7, widths < 14]).toEqual([true, true]);
      expect(wells(result)).toEqual([]);
    },
  );

  test('has its long bends cut into the ground, where the drainage follows them, and its short ones drawn only', async () => {
    const map = valley(0.0005, 0.002);
    const wide = await trunkOf(map, 4);
    const { rivers } = await wide.drainage.features();
    const cells = rivers.flatMap(({ points }) => points);
    expect(largest(wide.lower, (point) => gapTo(cells, point))).toBeLessThan(1.5);
    expect(largest(wide.lower, ([x]) => Math.abs(x - 48))).toBeGreaterThan(5);
    const narrow = await shapeRivers(cpu, map, {
      parameters: { ...NO_SHAPING, meandersPercent: 100, riverWidthScale: 0.5, rainMmPerYear: 1000 },
    });
    expect(sameBits(narrow.heights, map.heights)).toBe(true);
  });

  test('in a gorge keeps to the valley', async () => {
    const map = valley(0.04, 0.6);
    const { lower, heights } = await trunkOf(map, 4);
    expect(largest(lower, ([x]) => Math.abs(x - 48))).toBeLessThan(0.5);
    expect(sameBits(heights, map.heights)).toBe(true);
  });
});

describe('a large river’s mouth', () => {
  /** A valley that meets the sea at row 150, at the head of a gulf or on a straight shore. */
  const mouth = (gulf, depthM) =>
    mapOf(256, 256, 100, (x, y) => {
      const sea = gulf ? y > 200 || Math.hypot(x - 128, (y - 200) * 0.8) < 40 : y > 150;
      return sea ? -depthM : 0.3 + 0.12 * Math.max(150 - y, 0) + 0.01 * (x - 128) ** 2 + 0.4 * Math.abs(x - 128);
    });
  const dry = ({ heights }) => total(heights, (own) => Number(own > 0));
  const parameters = { deltas: true, riverAreaM2: 3e7 };

  test('in shallow, sheltered water builds new land, and shares its water among distributaries', async () => {
    const map = mouth(true, 4);
    const { built, rivers, ...result } = await shaped(map, parameters);
    const arms = rivers.filter(({ kind, end }) => kind === 'distributary' && end === 'sea');
    expect([built.deltas, built.estuaries, arms.length >= 3]).toEqual([1, 0, true]);
    expect(dry(result) - dry(map)).toBeGreaterThan(400);
    expect(wells(result)).toEqual([]);
    const plain = (await result.drainage.features()).rivers.filter(({ end }) => end === 'sea');
    const toSea = (list) => total(list, (own) => (own.end === 'sea' ? own.dischargeM3PerS : 0));
    expect(toSea(rivers)).toBeCloseTo(toSea(plain), 6);
  });

  test('in a sea that land encloses builds a delta with no well, and leaves the sea', async () => {
    const map = mouth(true, 4);
    for (let i = 256 * 225; i < map.heights.length; i++) map.heights[i] = 9;
    for (let i = 256 * 200; i < 256 * 225; i++) if (Math.abs((i % 256) - 128) > 40) map.heights[i] = 9;
    const { built, ...result } = await shaped(map, parameters);
    expect([built.deltas, wells(result), result.heights[256 * 222 + 128] < 0]).toEqual([1, [], true]);
  });

  test('has silt that shelves into a lake behind it, with no wall', () => {
    // From the west: the sea, a dam of 30 m, a hollow, and from column 16 a lake.
    const bedM = (x) => (x < 5 ? -5 : x === 5 ? 30 : x < 16 ? 5 : 1 + x / 100);
    const map = mapOf(40, 9, 10, (x, y) => (x > 35 || y % 8 === 0 ? 100 : bedM(x)));
    const land = new Land(map, { sea: true, seaLevelM: 0, edges: 'open' }, { reliefM: 100, extentM: 400 });
    const waters = { lakeAt: ([eastM]) => (eastM > 160 ? 6 : undefined) };
    const works = new Earthworks(new Scheduler(cpu), land);
    siltUp(works, wholeRect(map.grid), { topM: 30, fall: 0.001, lagoonCells: 100, waters });
    const row = land.heights.subarray(4 * 40, 5 * 40);
    expect(row[15]).toBeGreaterThan(30);
    expect(largest(row.subarray(15, 35), (own, x) => own - row[16 + x])).toBeCloseTo(6, 4);
    expect(row[25]).toBe(Math.fround(bedM(25)));
  });

  test.each([
    ['deep', true, 400],
    ['open', false, 4],
  ])('in %s water is an estuary', async (_, gulf, depthM) => {
    const map = mouth(gulf, depthM);
    const { built, ...result } = await shaped(map, parameters);
    expect([built.deltas, built.estuaries, result.heights[256 * 145 + 128] < 0]).toEqual([0, 1, true]);
  });

  test('has the best site, which says why, and the sites keep apart', async () => {
    const { sites, rivers, heights } = await shaped(mouth(true, 400), { ...parameters, sites: 8 });
    expect(sites[0]).toMatchObject({ rank: 1, kind: 'harbour' });
    expect(sites[0].reasons).toEqual(
      expect.arrayContaining(['sheltered harbour', 'fresh water', 'navigable river', 'flat land']),
    );
    expect(gapTo([sites[0].place], [128, 145])).toBeLessThan(10);
    expect(rivers.find(({ end }) => end === 'sea').navigable).toBe(true);
    expect(sites.map(({ score }) => score)).toEqual(sites.map(({ score }) => score).sort((a, b) => b - a));
    for (const [i, { place }] of sites.entries()) {
      expect(heights[256 * place[1] + place[0]]).toBeGreaterThan(0);
      expect(
        gapTo(
          sites.toSpliced(i, 1).map((own) => own.place),
          place,
        ),
      ).toBeGreaterThan(30);
    }
  });
});

test('a headland gets a cliff, and a sheltered bay a beach', async () => {
  const inland = (x, y) => Math.min(120 - Math.hypot(x - 192, y - 192), Math.hypot(x - 192, y - 290) - 32);
  const map = mapOf(384, 384, 20, (x, y) => 4 * inland(x, y) + 0.1);
  const { heights } = await shaped(map, { shores: true });
  const steps = (column, from, to) =>
    Array.from({ length: to - from }, (_, i) =>
      Math.abs(heights[384 * (from + i + 1) + column] - heights[384 * (from + i) + column]),
    );
  expect(largest(steps(192, 68, 80))).toBeGreaterThan(1.7 * 4);
  expect(steps(192, 257, 258)[0]).toBeLessThan(0.5 * 4);
  expect(heights[384 * 192 + 192]).toBe(map.heights[384 * 192 + 192]);
});

test.each([1, 2, 3, 4])(
  'every kind of river together keeps the rules on the noisy island %i, with voids',
  async (seed) => {
    const map = noisyIsland(160, seed);
    for (let i = 0; i < map.heights.length; i++)
      if (fractal((i % 160) / 9, i / 1440, 1, 1, seed) > 0.72) map.heights[i] = NaN;
    const result = await shaped(map, {
      bayRivers: 5,
      meandersPercent: 150,
      deltas: true,
      shores: true,
      riverWidthScale: 10,
      sites: 5,
    });
    expect(result.built.bayRivers).toBeGreaterThan(0);
    expect([...result.heights].map(Number.isNaN)).toEqual([...map.heights].map(Number.isNaN));
    expect(wells(result).length).toBeLessThanOrEqual(wells(map).length);
  },
);

describe('maps as files have them', () => {
  test('a sea with no soundings stays at sea level, under cliffs and in estuaries', async () => {
    const { grid, heights } = noisyIsland(256, 2);
    const map = { grid, heights: heights.map((own) => Math.max(own, 0)) };
    const result = await shaped(map, { shores: true, deltas: true });
    expect(result.heights.some((own, i) => own === 0 && map.heights[i] > 0)).toBe(true);
    expect(result.heights.some((own) => own < 0)).toBe(false);
  });

  test('a hollow at sea level gets no estuary', async () => {
    const map = mapOf(128, 128, 100, (x, y) => 0.02 * Math.hypot(8 * (x - 64), y - 100) ** 1.5 - 0.1);
    const { built, heights } = await shaped(map, { deltas: true });
    expect([built.estuaries, sameBits(heights, map.heights)]).toEqual([0, true]);
  });

  test('a gentle slope with a river in every column has a bounded number of vertices', async () => {
    const { rivers } = await shaped(
      mapOf(128, 128, 10, (_, y) => 0.004 * (120 - y)),
      {},
    );
    expect(rivers.length).toBeGreaterThan(100);
    expect(total(rivers, ({ points }) => points.length)).toBeLessThan(5 * 128 * 128);
  });

  test('the deepest cut is a share of the relief, however wide the map', async () => {
    const { heights } = ramp(1, (_, y) => 30 * Math.exp(-(((y - 70) / 4) ** 2)));
    const map = { grid: { width: 160, height: 160, cellSizeM: [1e5, 1e5] }, heights };
    const rivers = [
      [
        [20, 5],
        [20, 140],
      ],
    ];
    await expect(shaped(map, { ...NO_RIVERS, maxCutPercent: 12 }, { rivers })).rejects.toThrow(
      /deeper than the deepest cut/,
    );
  });

  test('a river drawn along a river becomes that river, and one with no rain is not listed', async () => {
    const rivers = [
      [
        [20, 60],
        [20, 110],
      ],
    ];
    expect((await shaped(ramp(), {}, { rivers })).rivers.map(({ kind }) => kind)).toContain('drawn');
    expect((await shaped(ramp(), { ...NO_RIVERS, rainMmPerYear: 0 }, { rivers })).rivers).toEqual([]);
  });
});
