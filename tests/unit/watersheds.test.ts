import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { hash } from '../../src/core/hash.ts';
import { fillVoids, findInnerVoids } from '../../src/core/inner-voids.ts';
import { noise } from '../../src/core/noise.ts';
import { drained, roughCases } from '../support/drainage.ts';
import { largest, mapOf, total } from '../support/maps.ts';

/** It falls south along column 16. */
const valley = (x, y) => 624 - 4 * y + 6 * Math.abs(x - 16);
const mapWith = (change) => mapOf(32, 32, 10, (x, y) => change(x, y) ?? valley(x, y));
async function catchmentOf(map, place, parameters, snapCells) {
  const { drainage } = await drained(map, parameters);
  const { areaM2, ...rest } = await drainage.catchment(place, snapCells);
  return { cells: areaM2 / 100, ...rest };
}

describe('voids', () => {
  const outsideBasin = (x, y) => Math.abs(x - 16) > 6 || y < 2 || y > 29;

  test.each(['open', 'closed'])(
    'a clipped basin, and one bank of a river, drain whole with %s edges',
    async (edges) => {
      const basin = mapWith((x, y) => (outsideBasin(x, y) ? NaN : undefined));
      const bank = mapWith((x) => (x < 16 || x > 28 ? NaN : undefined));
      expect((await catchmentOf(basin, [16, 29], { edges })).cells).toBe(364);
      expect((await catchmentOf(bank, [16, 31], { edges })).cells).toBe(416);
    },
  );

  test('a pit on the divide of a clipped basin does not leak, but a second valley keeps its own outlet', async () => {
    const pitted = mapWith((x, y) => (outsideBasin(x, y) ? NaN : x === 10 && y === 9 ? 612 : undefined));
    expect((await catchmentOf(pitted, [16, 29])).cells).toBe(364);
    const twin = mapOf(32, 32, 10, (x, y) =>
      x < 2 || x > 27 || y < 2 || y > 29 ? NaN : 624 - y + 6 * Math.abs(((x - 2) % 13) - 6),
    );
    const { accumulation, filled } = await drained(twin);
    expect([accumulation[29 * 32 + 8], accumulation[29 * 32 + 21], filled]).toEqual([364, 364, twin.heights]);
  });

  test('an island among voids drains to all its shores', async () => {
    const island = mapOf(33, 33, 10, (x, y) =>
      Math.hypot(x - 16, y - 16) > 14 ? NaN : 15 - Math.hypot(x - 16, y - 16),
    );
    expect(largest((await drained(island)).accumulation)).toBeLessThan(60);
  });

  test.each([0, 1, 3])('a river crosses a hole of radius %d undammed, and the hole stays void', async (radius) => {
    const inHole = (x, y) => Math.max(Math.abs(x - 16), Math.abs(y - 14)) <= radius;
    const map = mapWith((x, y) => (inHole(x, y) ? NaN : undefined));
    const [holed, whole] = [
      await catchmentOf(map, [16, 28]),
      await catchmentOf(
        mapWith(() => undefined),
        [16, 28],
      ),
    ];
    expect([holed.cells, holed.outline]).toEqual([whole.cells, whole.outline]);
    const { filled, discharge, direction, accumulation, basins, biomes, rivers } = await drained(map);
    expect(filled).toEqual(map.heights);
    const at = (layer) => layer[14 * 32 + 16];
    expect([discharge, direction, accumulation, basins, biomes, holed.inside].map(at)).toEqual([NaN, 0, 0, 0, 0, 0]);
    expect(
      rivers.filter(({ end, points }) => end === 'edge' && points.at(-1)[1] === 13 - radius && points.at(-1)[0] === 16),
    ).toEqual([]);
  });

  test('filling restores a plane, and leaves a void that reaches the edge', () => {
    const plane = (x, y) => 100 + 2 * x - 3 * y;
    const { grid, heights } = mapOf(30, 20, 10, (x, y) =>
      Math.hypot(x - 12, y - 9) < 5 || x + y > 42 ? NaN : plane(x, y),
    );
    fillVoids(grid, heights, findInnerVoids(grid, heights));
    const errors = heights.map((height, i) => height - plane(i % 30, Math.floor(i / 30)));
    expect([
      total(errors, (error) => Number(Number.isNaN(error))),
      largest(errors.filter(Number.isFinite), Math.abs) < 1e-4,
    ]).toEqual([21, true]);
  });
});

describe('snapping', () => {
  const fork = mapWith((x, y) => (y === 16 && x > 16 ? 560 + 0.5 * (x - 16) : undefined));
  const pit = mapWith((x, y) => (x === 18 && y === 24 ? 529 : undefined));

  test.each([
    ['stays on a side stream', fork, [18, 16], {}, undefined, [18, 16]],
    ['moves off a hillside', fork, [15, 20], {}, undefined, [16, 20]],
    ['passes over a puddle', pit, [18, 24], { lakeAreaM2: 1000 }, undefined, [16, 24]],
    ['keeps to a lake', pit, [18, 24], { lakeAreaM2: 50 }, undefined, [18, 24]],
    ['does nothing at 0', fork, [15, 20], {}, 0, [15, 20]],
    ['reaches as far as it is told', fork, [11, 24], {}, 5, [16, 24]],
  ])('%s', async (_, map, place, parameters, snapCells, mouth) => {
    expect((await catchmentOf(map, place, parameters, snapCells)).mouth).toEqual(mouth);
  });
});

test('a reach has its length, slope and upstream area, and the layers theirs', async () => {
  const { rivers, drainage } = await drained(
    mapWith(() => undefined),
    { riverAreaM2: 10_000 },
  );
  expect(rivers).toMatchObject([
    {
      lengthM: 10 * (rivers[0].points.length - 1),
      slope: expect.closeTo(0.4, 6),
      upstreamAreaM2: expect.closeTo(67_500, 1),
    },
  ]);
  const { hand, wetness } = await drainage.read('hand', 'wetness');
  // From column 19 the way runs three cells down the diagonal. Above 16,28 lie 615 cells.
  expect([hand[20 * 32 + 16], hand[20 * 32 + 19]]).toEqual([0, 30]);
  expect(wetness[28 * 32 + 16]).toBeCloseTo(Math.log(6150 / 0.4), 4);
});

test('noise lists no lakes, and a true lake among it is still one', async () => {
  const rough = (x, y) => 0.6 * noise(x / 2, y / 2, 1) + (hash(x, y, 2) % 100) / 200;
  const map = mapOf(
    160,
    160,
    10,
    (x, y) => 50 - 0.02 * y + 0.03 * Math.abs(x - 80) + rough(x, y) - Math.max(0, 6 - 0.4 * Math.hypot(x - 80, y - 90)),
  );
  const [usual, all] = [await drained(map), await drained(map, { lakeNoiseRatio: 0 })];
  expect([usual.lakes.length, all.lakes.length > 500, usual.lakes[0].areaM2 > 40_000]).toEqual([1, true, true]);
  expect(usual.rivers.filter(({ end }) => end === 'lake').length).toBeLessThan(0.1 * usual.rivers.length);
});

describe('breaching', () => {
  const dammed = mapWith((x, y) => (y === 20 ? Math.max(valley(x, y), x === 18 ? 566 : 570) : undefined));

  test('cuts an embankment where that moves the least earth, unless it is too high', async () => {
    const { filled, lakes } = await drained(dammed, { breachDepthM: 30 });
    const changed = [...filled.keys()].filter((i) => filled[i] !== dammed.heights[i]);
    expect([lakes, changed.map((i) => [i % 32, i >> 5, filled[i]])]).toEqual([
      [],
      [
        [16, 19, 552],
        [17, 19, 552],
        [18, 20, 552],
      ],
    ]);
    expect((await drained(dammed, { breachDepthM: 5 })).lakes).toMatchObject([{ levelM: 566 }]);
  });

  test('with no limit leaves no lake on any map that has an outlet', () => {
    const property = fc.asyncProperty(roughCases, async ({ map, parameters }) => {
      const { lakes } = await drained(map, { ...parameters, edges: 'open', lakeAreaM2: 0, breachDepthM: 10_000 });
      expect(lakes).toEqual([]);
    });
    return fc.assert(property, { seed: 4, numRuns: 150 });
  });
});
