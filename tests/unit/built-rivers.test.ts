import { describe, expect, test } from 'vitest';
import { Terrain } from '../../src/api/index.ts';
import { largest, mapOf, sameBits, total } from '../support/maps.ts';
import { lengthOf, sinuosity, steepest, wells } from '../support/rivers.ts';
import { cpu, gapTo, NO_RIVERS, ramp, shaped } from '../support/shaping.ts';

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

  test('joins one that it ends on, which grows below', async () => {
    const line = [
      [110, 25],
      [90, 55],
      [58, 85],
    ];
    const { rivers } = await shaped(ramp(), NO_RIVERS, { rivers: [TRUNK, line] });
    const [lower] = rivers.filter(({ end }) => end === 'sea');
    const upper = rivers.filter(({ endId }) => endId === lower.id);
    expect([rivers.length, upper.length]).toEqual([3, 2]);
    expect(lower.dischargeM3PerS).toBeGreaterThan(upper[0].dischargeM3PerS + upper[1].dischargeM3PerS);
  });

  test('captures one that it crosses', async () => {
    const line = [
      [110, 25],
      [90, 55],
      [20, 110],
    ];
    const { rivers } = await shaped(ramp(), NO_RIVERS, { rivers: [TRUNK, line] });
    const [largest] = rivers.toSorted((a, b) => b.dischargeM3PerS - a.dischargeM3PerS);
    expect(gapTo(largest.points, [20, 110])).toBeLessThan(1.5);
    expect(rivers.filter(({ endId }) => endId === largest.id)).toHaveLength(2);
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

  test('that ends in a lake leaves its level alone, and one that goes on reaches the sea', async () => {
    const map = ramp(1, (x, y) => -17 * Math.exp(-(Math.hypot(x - 60, y - 70) ** 2) / 150));
    const line = [
      [50, 15],
      [60, 70],
      [50, 140],
    ];
    const [before, into, through] = await Promise.all(
      [[], [line.slice(0, 2)], [line]].map((rivers) => shaped(map, NO_RIVERS, { rivers })),
    );
    const endsOf = ({ rivers }) => rivers.filter(({ kind }) => kind === 'drawn').map(({ end }) => end);
    expect([endsOf(into), endsOf(through)]).toEqual([['lake'], ['sea']]);
    expect(into.lakes.map(({ levelM }) => levelM)).toEqual(before.lakes.map(({ levelM }) => levelM));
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
    await expect(shaped(map, { ...NO_RIVERS, maxCutPercent: 12 }, { rivers: [places] })).rejects.toThrow(reason);
  });

  test('on a terrain is counted in the ledger, and moving or removing it gives the old ground back', async () => {
    const terrain = await Terrain.create(cpu, ramp(), { parameters: { sea: true, ...NO_RIVERS } });
    const { height: start } = await terrain.read('height');
    const change = async (i) => (await terrain.read('height')).height[i] - start[i];
    await terrain.rivers.add(TRUNK, { seed: 1 });
    expect(await change(160 * 50 + 72)).toBeLessThan(-1);
    await expect(
      terrain.rivers.move(
        terrain.waterways.courses[0],
        [
          [20, 150],
          [90, 150],
        ],
        { seed: 1 },
      ),
    ).rejects.toThrow(/water/);
    expect(await change(160 * 50 + 72)).toBeLessThan(-1);
    await terrain.rivers.move(terrain.waterways.courses[0], TRUNK.with(1, [30, 50]), { seed: 1 });
    expect([Math.abs(await change(160 * 50 + 72)) < 1e-4, (await change(160 * 50 + 30)) < -1]).toEqual([true, true]);
    await terrain.rivers.move(terrain.waterways.courses[0], undefined, { seed: 1 });
    expect(largest((await terrain.read('height')).height, (own, i) => Math.abs(own - start[i]))).toBeLessThan(1e-4);
    const { ground, drift } = await terrain.ledger();
    expect([ground.carved > 1e5, drift]).toEqual([true, { water: 0, ground: 0 }]);
  });
});
