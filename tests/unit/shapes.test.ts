/** Shapes land where they are drawn, at the heights that they are given. */
import { describe, expect, test } from 'vitest';
import { atSize, Terrain } from '../../src/api/index.ts';
import { CpuBackend } from '../../src/compute/cpu/backend.ts';
import { cellOf } from '../../src/core/coordinates.ts';
import { fractal } from '../../src/core/noise.ts';
import { spline } from '../../src/landforms/rivers/line.ts';
import { largest, mapOf } from '../support/maps.ts';

const backend = new CpuBackend();
const hills = (seed) => mapOf(125, 125, 16, (x, y) => 600 - y + 60 * fractal(x / 40, y / 40, 4, 0.5, seed));

async function lookAt(terrain) {
  const drainage = await terrain.drain();
  const layers = { ...(await terrain.read('height', 'water')), ...(await drainage.read('filled', 'accumulation')) };
  drainage.destroy();
  const indexOf = (place) =>
    cellOf(terrain.grid, place).reduce((x, y) => Math.round(y) * terrain.grid.width + Math.round(x));
  return { ...layers, terrain, at: (place, layer = 'height') => layers[layer][indexOf(place)] };
}

async function made(seed, ...steps) {
  const terrain = await Terrain.create(backend, hills(seed));
  await terrain.setSteps(steps);
  return lookAt(terrain);
}

const across = (x, y) => Array.from({ length: 41 }, (_, i) => [x + 10 * (i - 20), y]);

describe.each([2, 3])('on hills of seed %i', (seed) => {
  test('a ridge has its crest on its line, at its heights, with ravines in its sides and nothing changed far off', async () => {
    const { at, height } = await made(seed, {
      type: 'ridge',
      path: [
        [600, 300, 800],
        [600, 1700, 900],
      ],
      widthM: 700,
    });
    expect([at([600, 300]), at([600, 1700])]).toEqual([expect.closeTo(800, -1.5), expect.closeTo(900, -1.5)]);
    for (let y = 400; y < 1700; y += 100)
      expect(Math.abs(across(600, y).reduce((a, b) => (at(b) > at(a) ? b : a))[0] - 600)).toBeLessThan(45);
    const side = Array.from({ length: 80 }, (_, i) => at([750, 400 + 16 * i]));
    expect(side.filter((z, i) => z < side[i - 1] && z < side[i + 1]).length).toBeGreaterThan(4);
    expect(largest(hills(seed).heights, (z, i) => (i % 125 > 82 ? Math.abs(z - height[i]) : 0))).toBeLessThan(1e-4);
  });

  test('a valley has its floor at its heights, and drains though it ends below the ground', async () => {
    const { at } = await made(seed, {
      type: 'valley',
      path: [
        [1000, 1700, 430],
        [1000, 700, 380],
      ],
      widthM: 400,
    });
    for (const [y, floorM] of [
      [1700, 430],
      [1200, 405],
      [700, 380],
    ]) {
      expect(at([1000, y])).toBeCloseTo(floorM, -0.7);
      expect(at([1000, y], 'filled')).toBeCloseTo(floorM, -0.7);
    }
  });

  test.each([450, 560, 680])(
    'a lake at %i m fills to just that, and a plateau is level, in a larger output too',
    async (levelM) => {
      const lake = {
        type: 'lake',
        outline: [
          [300, 800],
          [800, 800],
          [800, 1300],
          [300, 1300],
        ],
        levelM,
        depthM: 15,
      };
      const plateau = {
        type: 'plateau',
        outline: [
          [1500, 1500],
          [1750, 1500],
          [1750, 1750],
          [1500, 1750],
        ],
        levelM: 600,
      };
      const first = await made(seed, plateau, lake);
      expect(first.at([550, 1050], 'water')).toBe(15);
      for (const { at } of [first, await lookAt(await atSize(first.terrain, { width: 250, height: 250 }))]) {
        expect(at([550, 1050])).toBeCloseTo(levelM - 15, 2);
        for (const place of [
          [550, 1050],
          [400, 900],
          [700, 1200],
        ])
          expect(at(place, 'filled')).toBeCloseTo(levelM, -0.3);
        for (const place of [
          [1505, 1505],
          [1745, 1745],
          [1600, 1650],
        ])
          expect(at(place)).toBeCloseTo(600, 3);
      }
    },
  );

  test('a road keeps to its greatest grade', async () => {
    const { at } = await made(seed, {
      type: 'road',
      path: [
        [8, 1000],
        [1992, 1000],
      ],
      maxGradePercent: 4,
    });
    const bed = Array.from({ length: 125 }, (_, i) => at([8 + 16 * i, 1000]));
    expect(largest(bed.slice(1), (z, i) => Math.abs(z - bed[i]) / 16)).toBeLessThanOrEqual(0.04);
  });

  test('a river follows its whole line, and takes in the streams that it crosses', async () => {
    const path = [
      [200, 1500],
      [1000, 1200],
      [1800, 700],
    ];
    const { at, terrain } = await made(seed, { type: 'river', path });
    const near = ([x, y]) => Math.max(...[-32, -16, 0, 16, 32].map((north) => at([x, y + north], 'accumulation')));
    const downhill = at(path[0]) > at(path[2]) ? path : path.toReversed();
    const catchments = spline(downhill, 100).slice(0, -1).map(near);
    expect(catchments.slice(1).filter((cells, i) => cells < catchments[i])).toEqual([]);
    expect(catchments.at(-1)).toBeGreaterThan(0.2 * 125 ** 2);
    expect(terrain.waterways.courses).toHaveLength(1);
  });

  test.each(['raise', 'replace'])('a mesa that is stamped to %s has a level top', async (mode) => {
    const { at } = await made(seed, {
      type: 'stamp',
      shape: 'mesa',
      mode,
      at: [1000, 1000],
      radiusM: 500,
      heightM: 200,
      levelM: 540,
    });
    for (const place of [
      [1000, 1000],
      [900, 1050],
      [1080, 920],
    ])
      expect(at(place)).toBeCloseTo(740, 1);
  });
});
