import { describe, expect, test } from 'vitest';
import { findLakes } from '../../src/drainage/lakes.ts';
import { metresPerSecond, riverDischarge } from '../../src/drainage/parameters.ts';
import { DIRECTION_SHIFT, EXIT, OUTLET, POOL, rowMetrics, SEA, SUBMERGED } from '../../src/drainage/routes.ts';
import { writeGeoTiff } from '../../src/io/formats/geotiff-write.ts';
import { readHeightmap } from '../../src/io/formats/read.ts';
import { crossings, drained, forRoughCases } from '../support/drainage.ts';
import { largest, mapOf, total } from '../support/maps.ts';

const RAIN = metresPerSecond(1000);
const stepsOf = ({ points }) => points.slice(1).map((point, i) => [points[i], point]);
/** A V that falls to the south along column 10. */
const valleyHeight = (x, y) => 100 + 5 * Math.abs(x - 10) - y;
const valley = mapOf(21, 30, 10, valleyHeight);

describe('a valley', () => {
  test('has one river, whose width follows its discharge', async () => {
    const { rivers } = await drained(valley, { riverAreaM2: 5000 });
    expect(rivers).toMatchObject([{ id: 1, end: 'edge', order: 1 }]);
    expect([rivers[0].points[0], rivers[0].points.at(-1)]).toEqual([
      [10, 3, 97],
      [10, 29, 71],
    ]);
    expect(rivers[0].dischargeM3PerS / (RAIN * 100 * 19 * 28)).toBeCloseTo(1, 5);
    expect(rivers[0].widthM).toBe(7 * Math.sqrt(rivers[0].dischargeM3PerS));
  });

  test('meets the sea at sea level', async () => {
    const { rivers } = await drained(valley, { riverAreaM2: 5000, sea: true, seaLevelM: 80.5 });
    expect(rivers.map(({ end, points }) => [end, points.at(-1)])).toEqual([['sea', [10, 20, 80.5]]]);
  });

  test('carries its river across a void, which stays a void', async () => {
    const map = mapOf(21, 30, 10, (x, y) => (x === 10 && y === 15 ? NaN : valleyHeight(x, y)));
    const { rivers, filled, discharge, basins, lakes, indexOf } = await drained(map, { riverAreaM2: 5000 });
    expect(rivers.map(({ end, points }) => [end, points.at(-1)[1]])).toEqual([['edge', 29]]);
    expect([filled, discharge, basins].map((layer) => layer[indexOf([10, 15])])).toEqual([NaN, NaN, 0]);
    expect([filled, lakes]).toEqual([map.heights, []]);
  });

  test('runs its river through a pool that is too small to list', async () => {
    const map = mapOf(21, 30, 10, (x, y) => (x === 10 && y === 15 ? 0 : valleyHeight(x, y)));
    const ends = async (lakeAreaM2) => (await drained(map, { riverAreaM2: 9000, lakeAreaM2 })).rivers.map((r) => r.end);
    expect(await ends(101)).toEqual(['edge']);
    expect(await ends(100)).toEqual(['lake', 'edge']);
  });

  test('has no river without rain', async () => {
    expect((await drained(valley, { rainMmPerYear: 0 })).rivers).toEqual([]);
  });

  test('snaps a click beside the channel onto it, and selects the whole catchment', async () => {
    const { drainage, accumulation, indexOf } = await drained(valley);
    const { mouth, areaM2, inside } = await drainage.catchment([11, 20]);
    expect(mouth).toEqual([10, 20]);
    expect([total(inside), accumulation[indexOf(mouth)], areaM2]).toEqual([19 * 20, 19 * 20, 19 * 20 * 100]);
  });
});

test('a catchment of 40,000 cells is counted exactly', async () => {
  const map = mapOf(200, 200, 30, (x, y) => x + y);
  const { accumulation, rivers } = await drained(map, { edges: 'closed' });
  expect(accumulation[0]).toBe(40_000);
  expect(rivers.filter(({ end }) => end !== 'river').map(({ end }) => end)).toContain('edge');
});

test('3″ cells at 60°N are about 46.5 m wide, which decides slopes, directions and discharge', async () => {
  const step = 3 / 3600;
  const ramp = mapOf(20, 20, 1, (x, y) => 10 * x + 3 * y);
  const georeference = { origin: [10, 60 + 10 * step], step: [step, step], frame: 'degrees' };
  const map = await readHeightmap(await writeGeoTiff({ ...ramp.grid, georeference }, ramp.heights));
  const perMetreEast = rowMetrics(map.grid)[4 * 10];
  expect(1 / perMetreEast).toBeCloseTo(46.5, 1);
  expect((Math.atan(10 * perMetreEast) * 180) / Math.PI).toBeCloseTo(12, 0);
  const { discharge, indexOf } = await drained(map);
  expect(discharge[indexOf([1, 10])] / RAIN / 18 / (46.5 * 92.84)).toBeCloseTo(1, 2);
  // On square cells this slope would drain north-west.
  const steeper = mapOf(20, 20, 1, (x, y) => 10 * x + 8 * y);
  expect((await drained({ ...map, heights: steeper.heights })).direction[indexOf([10, 10])]).toBe(16);
});

test('a threshold of 20,000 m² gives the same network at 1 m and at 5 m', async () => {
  // Two side valleys join a main one at (202.5, 202.5), which is a cell's centre at both sizes.
  const heightAt = (x, y) => {
    const [east, south] = [Math.abs(x - 202.5), y - 202.5];
    return 100 + Math.min(east - south / 20, Math.abs(south) + east / 20);
  };
  const [fine, coarse] = await Promise.all(
    [1, 5].map(async (cellM) => {
      const map = mapOf(405 / cellM, 405 / cellM, cellM, (x, y) => heightAt((x + 0.5) * cellM, (y + 0.5) * cellM));
      const { rivers } = await drained(map, { riverAreaM2: 20_000, edges: 'closed' });
      const places = ({ points }) =>
        [points[0], points.at(-1)].flatMap(([x, y]) => [(x + 0.5) * cellM, (y + 0.5) * cellM]);
      return { kinds: rivers.map(({ end, order }) => [end, order]), places: rivers.flatMap(places) };
    }),
  );
  expect(fine.kinds).toHaveLength(4);
  expect(coarse.kinds).toEqual(fine.kinds);
  expect(largest(fine.places, (metres, i) => Math.abs(metres - coarse.places[i]))).toBeLessThanOrEqual(5);
});

test('a cone under even rain sheds nearly the same from each quadrant', async () => {
  const { discharge, direction } = await drained(mapOf(64, 64, 10, (x, y) => 100 - Math.hypot(x - 31.5, y - 31.5)));
  const shed = [0, 0, 0, 0];
  for (const [cell, flow] of discharge.entries()) {
    if (direction[cell] === 0) shed[Number(cell % 64 >= 32) + 2 * Number(cell >= 32 * 64)] += flow;
  }
  for (const flow of shed) expect(flow / (RAIN * 100 * 32 * 32)).toBeCloseTo(1, 2);
});

test('a network too large to list is refused, with the remedy', () => {
  const side = 2300;
  const routes = new Uint32Array(side * side).fill(1 << DIRECTION_SHIFT);
  for (let row = 1; row <= side; row++) routes[row * side - 1] = OUTLET;
  const ones = new Float32Array(side * side).fill(1);
  const grid = { width: side, height: side, cellSizeM: [1, 1] };
  const parameters = { edges: 'open', rainMmPerYear: 1000, riverAreaM2: 0 };
  const samples = { cells: routes.map((_, cell) => cell), level: ones, discharge: ones };
  const snapshot = { grid, parameters, routes, surface: ones, samples };
  expect(() => findLakes(snapshot)).toThrow(/too many to list.*riverAreaM2/);
});

describe('on rough maps', () => {
  test('every reach follows the routes downhill to a proper end', () =>
    forRoughCases(6, ({ rivers, lakes, routes, level, lattice, indexOf }) => {
      for (const [index, reach] of rivers.entries()) {
        const last = reach.points.at(-1);
        const route = routes[indexOf(last)];
        const astray = ([from, to]) =>
          lattice.receiver(indexOf(from), routes[indexOf(from)]) !== indexOf(to) || to[2] > from[2];
        expect([reach.id, reach.points.length >= 2, stepsOf(reach).some(astray)]).toEqual([index + 1, true, false]);
        expect(reach.widthM).toBeGreaterThanOrEqual(0);
        if (reach.end === 'river') expect(rivers[reach.endId - 1].points[0]).toEqual(last);
        else if (reach.end === 'lake') {
          expect(route & (SUBMERGED | POOL)).not.toBe(0);
          expect(last[2]).toBe(lakes[reach.endId - 1].levelM);
        } else {
          const expected = reach.end === 'sea' ? [OUTLET | SEA, -3] : [OUTLET, level[indexOf(last)]];
          expect([route & (OUTLET | SEA | POOL), last[2], reach.endId]).toEqual([...expected, undefined]);
        }
      }
    }));

  test('every stream above the threshold is in exactly one reach', () =>
    forRoughCases(7, ({ rivers, routes, discharge, indexOf, drainage }) => {
      const cells = rivers.flatMap(({ points }) => points.slice(0, -1).map(indexOf));
      const drawn = new Set(cells);
      expect(drawn.size).toBe(cells.length);
      const least = riverDischarge(drainage.parameters);
      const streams = [...routes.keys()].filter(
        (cell) =>
          !(routes[cell] & OUTLET) && (routes[cell] & (SUBMERGED | EXIT)) !== SUBMERGED && discharge[cell] > least,
      );
      expect(streams.filter((cell) => !drawn.has(cell))).toEqual([]);
    }));

  test('rivers never cross', () =>
    forRoughCases(8, ({ rivers }, { grid }) => {
      expect(crossings(rivers.flatMap(stepsOf), grid.width)).toEqual([]);
    }));

  test('order is Strahler’s, through lakes too, and reaches meet only at junctions', () =>
    forRoughCases(9, ({ rivers, lakes }) => {
      for (const { id, points, order } of rivers) {
        const source = lakes.find(({ outlet }) => outlet?.[0] === points[0][0] && outlet[1] === points[0][1]);
        const feeders = rivers.filter(({ end, endId }) =>
          source ? end === 'lake' && endId === source.id : end === 'river' && endId === id,
        );
        const [first = 1, second = 0] = feeders.map((feeder) => feeder.order).sort((a, b) => b - a);
        expect(order).toBe(first === second ? first + 1 : first);
        if (!source) expect(feeders.length).not.toBe(1);
      }
    }));
});
