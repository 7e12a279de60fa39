import { describe, expect, test } from 'vitest';
import { Outliner } from '../../src/drainage/outline.ts';
import { metresPerSecond } from '../../src/drainage/parameters.ts';
import { directionOf, donorsOf, EXIT, NO_GROUND, OUTLET, POOL, SEA, SUBMERGED } from '../../src/drainage/routes.ts';
import { crossings, drained, forRoughCases, signedArea } from '../support/drainage.ts';
import { largest, mapOf, total } from '../support/maps.ts';

const RAIN = metresPerSecond(1000);
const cellsWhere = (routes, holds) => [...routes.keys()].filter((cell) => holds(routes[cell], cell));
const bowl = (side, heightAt) => mapOf(side, side, 10, (x, y) => heightAt(Math.hypot(x - side / 2, y - side / 2)));
/** One row of ground between high walls. */
const trench = (bed) => mapOf(bed.length, 9, 10, (x, y) => (y === 4 ? bed[x] : 100 + Math.abs(y - 4)));

function routeCrossings({ routes, lattice }) {
  const pointOf = (cell) => [cell % lattice.width, Math.floor(cell / lattice.width)];
  const steps = cellsWhere(routes, (route) => !(route & OUTLET)).map((cell) =>
    [cell, lattice.receiver(cell, routes[cell])].map(pointOf),
  );
  return crossings(steps, lattice.width);
}

describe('lakes that overflow', () => {
  test('all nine cells inside a rim of 3001 drain to its notch of 2999, and no height is changed', async () => {
    const map = mapOf(9, 9, 10, (x, y) => {
      const ring = Math.max(Math.abs(x - 4), Math.abs(y - 4));
      return x === 6 && y === 4 ? 2999 : [3000, 3000, 3001, 2990, 2980][ring];
    });
    const { drainage, filled, lakes } = await drained(map, { lakeAreaM2: 0 });
    const { inside } = await drainage.catchment([6, 4], 0);
    expect([3, 4, 5].flatMap((y) => [...inside.subarray(9 * y + 3, 9 * y + 6)])).toEqual(Array(9).fill(1));
    expect(filled).toEqual(map.heights);
    expect(lakes).toEqual([]);
  });

  test('a bed of 5, 2, 4, 1 holds a lake at 4', async () => {
    const { lakes, rivers } = await drained(trench([9, 8, 7, 6, 5, 2, 4, 1]), { riverAreaM2: 1000, lakeAreaM2: 0 });
    expect(lakes).toMatchObject([{ levelM: 4, areaM2: 100, volumeM3: 200, closed: false, outlet: [5, 4] }]);
    expect(rivers.map(({ points }) => points.map((point) => point[2]))).toEqual([
      [7, 6, 5, 4],
      [4, 4, 1],
    ]);
  });

  test('two streams into a bowl with a notch make one level lake with one outlet', async () => {
    const map = mapOf(41, 41, 10, (x, y) => {
      if (Math.hypot(x - 20, y - 28) < 6) return Math.hypot(x - 20, y - 28);
      if (y > 28 && x === 20) return 8 - (y - 34) / 10;
      const arm = Math.abs(Math.abs(x - 20) - Math.max(28 - y, 0));
      return 10 + Math.abs(28 - y) + 3 * arm;
    });
    const { lakes, rivers, accumulation, indexOf } = await drained(map, { riverAreaM2: 25_000 });
    expect(lakes).toMatchObject([{ levelM: 8, closed: false, outlet: [expect.any(Number), 33] }]);
    const [lake] = lakes;
    expect(rivers.find(({ end }) => end === 'edge').points.slice(0, 2)).toEqual([
      [...lake.outlet, 8],
      [20, 34, 8],
    ]);
    expect(rivers.map(({ end, order }) => `${end} ${order}`).sort()).toEqual(['edge 2', 'lake 1', 'lake 1']);
    expect(lake.inflowM3PerS / (RAIN * 100 * accumulation[indexOf(lake.outlet)])).toBeCloseTo(1, 5);
    expect(lake.evaporationM3PerS / (metresPerSecond(800) * lake.areaM2)).toBeCloseTo(1, 5);
    expect((lake.outflowM3PerS + lake.evaporationM3PerS) / lake.inflowM3PerS).toBeCloseTo(1, 12);
  });

  test('area and volume use the width of each row', async () => {
    const map = mapOf(9, 61, 55_600, (x, y) => (x === 4 && y > 0 && y < 60 ? 0 : 2));
    const georeference = { origin: [0, 60.5], step: [1, 1], frame: 'degrees' };
    const { lakes } = await drained({ ...map, grid: { ...map.grid, georeference } });
    const cosine = (degrees) => Math.cos((degrees * Math.PI) / 180);
    const areaM2 = total(Array(59).fill(0), (_, i) => (55_600 ** 2 * cosine(i + 1)) / cosine(30));
    expect(lakes[0].areaM2 / areaM2).toBeCloseTo(1, 6);
    expect(lakes[0].volumeM3 / areaM2).toBeCloseTo(2, 6);
  });
});

describe('closed lakes', () => {
  test.each([
    ['a cone', (radius) => radius - 20],
    ['terraces', (radius) => Math.floor(radius / 9)],
    ['a level floor', (radius) => (radius < 38 ? 0 : 5)],
  ])('on %s the lake covers inflow ÷ evaporation, and is round', async (_, heightAt) => {
    const { lakes, accumulation, routes } = await drained(bowl(80, heightAt), { lakeEvaporationMmPerYear: 10_000 });
    expect(lakes).toMatchObject([{ closed: true, outflowM3PerS: 0 }]);
    expect(lakes[0]).not.toHaveProperty('outlet');
    const cells = lakes[0].areaM2 / 100;
    expect(Math.abs(cells - largest(accumulation) / 10)).toBeLessThanOrEqual(0.5);
    const radii = cellsWhere(routes, (route) => route & POOL).map((i) =>
      Math.hypot((i % 80) - 40, (i - (i % 80)) / 80 - 40),
    );
    // A square reaches 1.25 times as far as a disc of its area.
    expect(largest(radii)).toBeLessThan(1.2 * Math.sqrt(cells / Math.PI));
  });

  // The trench gathers the rain of 7 rows, and the pit in the west gets most of it.
  const twoPits = trench([99, 60, 50, 40, 30, 20, 8, 10, 4, 3, 2, 1, 5, 6, 7, 20, 30, 40, 50, 0]);

  test('a full pit spills into its neighbour, which stays closed', async () => {
    const { lakes } = await drained(twoPits, { lakeEvaporationMmPerYear: 25_000, lakeAreaM2: 0 });
    expect(lakes).toMatchObject([
      { levelM: 10, closed: false, areaM2: 100 },
      { levelM: 4.5, closed: true, areaM2: 400 },
    ]);
    expect(lakes[1].inflowM3PerS).toBeGreaterThan(lakes[0].outflowM3PerS);
  });

  test('two full pits rise as one', async () => {
    const { lakes, filled, indexOf } = await drained(twoPits, { lakeEvaporationMmPerYear: 11_000, lakeAreaM2: 0 });
    expect(lakes).toMatchObject([{ levelM: 25, closed: true, areaM2: 1100 }]);
    expect(filled[indexOf([8, 4])]).toBe(50);
  });

  test('a pit too dry for a pool is listed only if a river ends in it', async () => {
    const map = bowl(8, (radius) => radius);
    const dry = { lakeEvaporationMmPerYear: 100_000, lakeAreaM2: 0 };
    const { lakes, routes } = await drained(map, { ...dry, riverAreaM2: 0 });
    expect(routes[36] & (OUTLET | POOL | SUBMERGED)).toBe(OUTLET | POOL);
    expect(lakes).toMatchObject([{ closed: true, areaM2: 100, volumeM3: 0 }]);
    expect((await drained(map, { ...dry, riverAreaM2: 1e6 })).lakes).toEqual([]);
  });

  test('a lake across a wrapped seam is one lake in two polygons', async () => {
    const map = mapOf(30, 20, 10, (x, y) => (y === 0 ? -50 : Math.hypot(Math.min(x, 30 - x), y - 11)));
    const { lakes } = await drained(map, {
      edges: 'wrapped',
      sea: true,
      seaLevelM: -9,
      lakeEvaporationMmPerYear: 9000,
    });
    expect(lakes).toMatchObject([{ closed: true, outline: { length: 2 } }]);
  });

  test('a large depression lets timers run while it settles', async () => {
    let turns = 0;
    const timer = setInterval(() => turns++);
    const { lakes } = await drained(
      bowl(500, (radius) => radius),
      { lakeEvaporationMmPerYear: 5000 },
    ).finally(() => clearInterval(timer));
    expect(lakes).toMatchObject([{ closed: true }]);
    expect(turns).toBeGreaterThan(1);
  });
});

describe('on rough maps', () => {
  test('every cell drains to an outlet, and donor marks agree with directions', () =>
    forRoughCases(1, async ({ routes, lattice, drainage: { network } }) => {
      const accumulation = await network.scheduler.backend.read(await network.accumulate());
      const donors = new Uint8Array(routes.length);
      for (const cell of cellsWhere(routes, (route) => directionOf(route) >= 0)) {
        donors[lattice.receiver(cell, routes[cell])] |= 1 << (directionOf(routes[cell]) ^ 4);
      }
      expect(cellsWhere(routes, (route, cell) => donorsOf(route) !== donors[cell])).toEqual([]);
      expect(cellsWhere(routes, (route) => directionOf(route) < 0 !== Boolean(route & OUTLET))).toEqual([]);
      expect(new Set(lattice.upstreamOrder(routes)).size).toBe(routes.length);
      const ground = cellsWhere(routes, (route) => !(route & NO_GROUND));
      expect(total(ground, (cell) => (routes[cell] & OUTLET ? accumulation[cell] : 0))).toBe(ground.length);
    }));

  test('lakes are level and at most brimful, dry ground is bare, and water never rises downstream', () =>
    forRoughCases(2, ({ routes, lattice, level, filled, surface: heights }) => {
      const wrong = cellsWhere(routes, (route, cell) => {
        if (route & NO_GROUND) return false;
        const next = lattice.receiver(cell, route);
        if (level[cell] < heights[cell] || level[cell] > filled[cell] || level[next] > level[cell]) return true;
        if (!(route & SUBMERGED)) return level[cell] !== heights[cell];
        if (route & (EXIT | OUTLET)) return Boolean(route & POOL) === Boolean(route & EXIT);
        return level[next] !== level[cell] || (routes[next] ^ route) & (SUBMERGED | POOL);
      });
      expect(wrong).toEqual([]);
    }));

  test('settling adds no crossing', () =>
    forRoughCases(3, async (settled, map, parameters) => {
      const before = routeCrossings(await drained(map, { ...parameters, lakeEvaporationMmPerYear: 0 }));
      expect(routeCrossings(settled).filter((block) => !before.includes(block))).toEqual([]);
    }));

  test('rain equals what leaves plus what evaporates, and each lake evaporates by its area', () =>
    forRoughCases(4, async (_, map, parameters) => {
      const { routes, drainage, lakes } = await drained(map, { ...parameters, lakeAreaM2: 0, riverAreaM2: 0 });
      const discharge = (await drainage.network.scheduler.backend.read(drainage.discharge)).map((flow) =>
        Math.max(flow, 0),
      );
      const cellM2 = map.grid.cellSizeM[0] * map.grid.cellSizeM[1];
      const rain = RAIN * cellM2 * cellsWhere(routes, (route) => !(route & (SEA | NO_GROUND))).length;
      const loss = metresPerSecond(parameters.lakeEvaporationMmPerYear);
      // Float32 sums of a few hundred terms.
      const rounding = 1e-5 * rain;
      const gone = cellsWhere(routes, (route) => route & OUTLET && !(route & NO_GROUND));
      // A dry pit with no donor is in no list.
      const unlisted = (cell) => !(routes[cell] & POOL) || !(routes[cell] & SUBMERGED || donorsOf(routes[cell]));
      const left = total(gone.filter(unlisted), (cell) => discharge[cell]);
      expect(Math.abs(left + total(lakes, (lake) => lake.evaporationM3PerS) - rain)).toBeLessThanOrEqual(rounding);
      for (const { closed, areaM2, evaporationM3PerS } of lakes) {
        const allowed = closed ? loss * cellM2 * (areaM2 === cellM2 ? 1 : 0.5) : 0;
        expect(Math.abs(evaporationM3PerS - loss * areaM2)).toBeLessThanOrEqual(allowed + rounding);
      }
    }));

  test('outlines are simple closed rings of corners that enclose the lake’s area', () =>
    forRoughCases(5, ({ lakes }, { grid }) => {
      for (const { outline, areaM2 } of lakes) {
        // With y pointing south, a shore's signed area is negative.
        expect(-total(outline.flat(), signedArea) * grid.cellSizeM[0] * grid.cellSizeM[1]).toBe(areaM2);
        for (const rings of outline) {
          expect(rings.map((ring) => signedArea(ring) < 0)).toEqual(rings.map((_, i) => i === 0));
          for (const ring of rings) {
            expect(ring.at(-1)).toEqual(ring[0]);
            expect(new Set(ring.map(String)).size).toBe(ring.length - 1);
            expect(ring.slice(2).some(([x, y], i) => x === ring[i][0] || y === ring[i][1])).toBe(false);
          }
        }
      }
    }));
});

test.each([
  ['cells that meet at a corner are two polygons', ['#.', '.#'], [[1], [1]]],
  ['an island is a hole', ['###', '#.#', '###'], [[9, -1]]],
  ['a bay that is shut at a corner is a hole', ['##.', '#.#', '###'], [[8, -1]]],
  ['islands that meet at a corner are two holes', ['####', '#.##', '##.#', '####'], [[16, -1, -1]]],
])('%s', (_, rows, areas) => {
  const cells = Int32Array.from([...rows.join('')].flatMap((mark, i) => (mark === '#' ? [i] : [])));
  const polygons = new Outliner({ width: rows[0].length, height: rows.length }).outline(cells);
  expect(polygons.map((rings) => rings.map((ring) => -signedArea(ring)))).toEqual(areas);
});
