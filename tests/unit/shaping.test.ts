import { describe, expect, test } from 'vitest';
import { fractal } from '../../src/core/noise.ts';
import { CpuBackend } from '../../src/cpu/backend.ts';
import { drain, mapRivers, shapeRivers, Terrain } from '../../src/index.ts';
import { addRiver, moveRiver } from '../../src/rivers/drawing.ts';
import { NO_SHAPING } from '../../src/rivers/parameters.ts';
import { largest, mapOf, sameBits, total } from '../support/maps.ts';
import { lengthOf, noisyIsland, riverFaults, sinuosity, steepest, wells } from '../support/rivers.ts';

const cpu = new CpuBackend();
/** No stream is a river by its size. */
const NO_RIVERS = { riverAreaM2: 1e14 };

async function shaped(map, { sites = 0, ...changes }, options = {}) {
  const parameters = { sea: true, ...changes };
  const result = await shapeRivers(cpu, map, { parameters: { ...NO_SHAPING, ...parameters }, ...options });
  const { sea, riverAreaM2, rainMmPerYear } = parameters;
  const drainage = await drain(cpu, result, { parameters: { sea, riverAreaM2, rainMmPerYear } });
  const mapped = await mapRivers(drainage, { waterways: result.waterways, parameters: { sites } });
  expect(riverFaults(result, mapped, { seaM: sea ? 0 : -Infinity })).toEqual([]);
  return { ...result, ...mapped, drainage };
}

/** Rises northwards from a shore with one round bay. */
const ramp = (times = 1, bump = () => 0) =>
  mapOf(160, 160, 50, (x, y) => times * (0.5 * Math.min(130.2 - y, Math.hypot(x - 80, y - 130) - 14) + bump(x, y)));
const gapTo = (points, [x, y]) => Math.min(...points.map(([u, v]) => Math.hypot(u - x, v - y)));

describe('a bay river', () => {
  test.each([1, 10])(
    'on a smooth ramp of %i× the height twists down to its bay, with no well and no wall',
    async (times) => {
      const map = ramp(times);
      const { rivers, built, ...result } = await shaped(map, { ...NO_RIVERS, bayRivers: 1, bayRiverLengthPercent: 45 });
      expect([built.bayRivers, rivers.map(({ kind, end }) => `${kind} ${end}`)]).toEqual([1, ['bay sea']]);
      const [{ points }] = rivers;
      expect(gapTo(points.slice(-1), [80, 116])).toBeLessThan(6);
      expect(lengthOf(points)).toBeGreaterThan(45);
      expect(sinuosity(points)).toBeGreaterThan(1.02);
      expect(wells(result)).toEqual([]);
      expect(steepest(result)).toBeLessThan(6 * steepest(map));
      expect(result.heights.every((own, i) => own <= map.heights[i])).toBe(true);
      const [x, y] = points[points.length >> 1].map(Math.round);
      expect(map.heights[160 * y + x] - result.heights[160 * y + x]).toBeGreaterThan(times);
    },
  );

  test('is the same for a seed, and another for another', async () => {
    const [a, b, c] = await Promise.all(
      ['a', 'a', 'c'].map((seed) => shaped(ramp(), { ...NO_RIVERS, bayRivers: 1 }, { seed })),
    );
    expect([sameBits(a.heights, b.heights), sameBits(a.heights, c.heights)]).toEqual([true, false]);
  });

  test('prefers a valley that is there already', async () => {
    const off = (x, y) => x - 80 - 0.5 * (116 - y);
    const map = ramp(
      1,
      (x, y) => Number(y < 112) * 7 * (1 + Math.sin(y / 2)) * (1 - Math.exp(-((off(x, y) / 6) ** 2))),
    );
    const { rivers } = await shaped(map, { ...NO_RIVERS, bayRivers: 1, bayRiverLengthPercent: 35 });
    expect(lengthOf(rivers[0].points)).toBeGreaterThan(35);
    expect(total(rivers[0].points, ([x, y]) => Math.abs(off(x, y))) / rivers[0].points.length).toBeLessThan(3);
  });

  test('stops short of a ridge that needs too deep a cut, and leaves it standing', async () => {
    const map = ramp(1, (_, y) => 60 * Math.exp(-(((y - 88) / 4) ** 2)));
    const { rivers, heights } = await shaped(map, { ...NO_RIVERS, bayRivers: 1, bayRiverLengthPercent: 45 });
    expect(rivers[0].points[0][1]).toBeGreaterThan(86);
    expect(largest(heights, (own, i) => map.heights[i] - own)).toBeLessThanOrEqual(0.12 * largest(map.heights));
  });
});

describe('a drawn river', () => {
  const TRUNK = [
    [60, 20],
    [72, 50],
    [58, 85],
    [50, 140],
  ];

  test('passes through its places from either end, and the drainage follows it', async () => {
    const [down, up] = await Promise.all(
      [TRUNK, TRUNK.toReversed()].map((own) => shaped(ramp(), NO_RIVERS, { rivers: [own] })),
    );
    expect(down.rivers.map(({ kind, end }) => `${kind} ${end}`)).toEqual(['drawn sea']);
    for (const place of TRUNK.slice(0, 3)) expect(gapTo(down.rivers[0].points, place)).toBeLessThan(1.3);
    expect(sameBits(down.heights, up.heights)).toBe(true);
    expect(wells(down)).toEqual([]);
  });

  test('joins one that it meets, which grows below, and does not go on across it', async () => {
    const map = ramp();
    const { rivers, heights } = await shaped(map, NO_RIVERS, {
      rivers: [
        TRUNK,
        [
          [110, 25],
          [90, 55],
          [20, 110],
        ],
      ],
    });
    const [lower] = rivers.filter(({ end }) => end === 'sea');
    const upper = rivers.filter(({ endId }) => endId === lower.id);
    expect([rivers.length, upper.length]).toEqual([3, 2]);
    expect(lower.dischargeM3PerS).toBeGreaterThan(upper[0].dischargeM3PerS + upper[1].dischargeM3PerS);
    expect(heights[160 * 106 + 25]).toBe(map.heights[160 * 106 + 25]);
  });

  test('that stops on dry land goes on downhill to the sea', async () => {
    const { rivers } = await shaped(ramp(), NO_RIVERS, {
      rivers: [
        [
          [20, 20],
          [35, 60],
        ],
      ],
    });
    expect(rivers.map(({ kind, end }) => `${kind} ${end}`)).toEqual(['drawn sea']);
  });

  test('ends in a lake that lies in its way, and leaves its level alone', async () => {
    const map = ramp(1, (x, y) => -17 * Math.exp(-(Math.hypot(x - 60, y - 70) ** 2) / 150));
    const [before, after] = await Promise.all(
      [
        [],
        [
          [
            [50, 15],
            [60, 70],
            [50, 140],
          ],
        ],
      ].map((rivers) => shaped(map, NO_RIVERS, { rivers })),
    );
    expect(after.rivers.filter(({ kind }) => kind === 'drawn').map(({ end }) => end)).toEqual(['lake']);
    expect(after.lakes.map(({ levelM }) => levelM)).toEqual(before.lakes.map(({ levelM }) => levelM));
  });

  test('on level ground with no sea runs to the edge', async () => {
    const { rivers } = await shaped(
      mapOf(64, 64, 10, () => 7),
      { ...NO_RIVERS, sea: false },
      {
        rivers: [
          [
            [10, 10],
            [30, 35],
            [63, 40],
          ],
        ],
      },
    );
    expect(rivers.map(({ kind, end }) => `${kind} ${end}`)).toEqual(['drawn edge']);
  });

  test.each([
    [
      'over a hill',
      [
        [120, 20],
        [120, 140],
      ],
      /deeper than the deepest cut/,
    ],
    [
      'in a loop',
      [
        [20, 10],
        [40, 60],
        [60, 40],
        [20, 45],
        [10, 140],
      ],
      /comes back on itself/,
    ],
    [
      'in the sea',
      [
        [20, 150],
        [90, 150],
      ],
      /all in water/,
    ],
    [
      'of two cells',
      [
        [20, 127],
        [20, 135],
      ],
      /within 6 cells/,
    ],
    [
      'off the map',
      [
        [20, 20],
        [20, 160],
      ],
      /cannot pass 20,160: columns run from 0 to 159/,
    ],
    ['from no bay', [[10, 10]], /no bay there/],
  ])('%s is refused with the reason', async (_, places, reason) => {
    const map = ramp(1, (x, y) => 90 * Math.exp(-(Math.hypot(x - 120, y - 70) ** 2) / 120));
    await expect(shaped(map, NO_RIVERS, { rivers: [places] })).rejects.toThrow(reason);
  });

  test('on a terrain is counted in the ledger, and moving or removing it gives the old ground back', async () => {
    const terrain = await Terrain.create(cpu, ramp(), { parameters: { sea: true, ...NO_RIVERS } });
    const edit = (change) =>
      terrain.rework({ label: 'Rivers' }, (works) =>
        change(works, { parameters: terrain.parameters, seed: 1, waterways: terrain.waterways }),
      );
    const { height: start } = await terrain.read('height');
    const change = async (i) => (await terrain.read('height')).height[i] - start[i];
    await edit((works, own) => addRiver(works, own, TRUNK));
    expect(await change(160 * 50 + 72)).toBeLessThan(-1);
    await expect(
      edit((works, own) =>
        moveRiver(works, own, own.waterways.courses[0], [
          [20, 150],
          [90, 150],
        ]),
      ),
    ).rejects.toThrow(/water/);
    expect(await change(160 * 50 + 72)).toBeLessThan(-1);
    await edit((works, own) => moveRiver(works, own, own.waterways.courses[0], TRUNK.with(1, [30, 50])));
    expect([Math.abs(await change(160 * 50 + 72)) < 1e-4, (await change(160 * 50 + 30)) < -1]).toEqual([true, true]);
    await edit((works, own) => moveRiver(works, own, own.waterways.courses[0]));
    expect(largest((await terrain.read('height')).height, (own, i) => Math.abs(own - start[i]))).toBeLessThan(1e-4);
    const { ground, drift } = await terrain.ledger();
    expect([ground.carved > 1e5, drift]).toEqual([true, { water: 0, ground: 0 }]);
  });
});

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
      const widths = (2 * 30 * (lower.at(-1)[1] - lower[0][1])) / swings / trunk.widthM;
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
    await expect(shaped(map, NO_RIVERS, { rivers })).rejects.toThrow(/deeper than the deepest cut/);
  });

  test('a river drawn on a river is told so, and one with no rain is not listed', async () => {
    const rivers = [
      [
        [20, 60],
        [20, 110],
      ],
    ];
    await expect(shaped(ramp(), {}, { rivers })).rejects.toThrow(/on a river that is there already/);
    expect((await shaped(ramp(), { ...NO_RIVERS, rainMmPerYear: 0 }, { rivers })).rivers).toEqual([]);
  });
});
