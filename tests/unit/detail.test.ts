import { expect, test } from 'vitest';
import { CpuBackend } from '../../src/compute/cpu/backend.ts';
import { resample } from '../../src/domain/resample.ts';
import { enlargeWithDetail } from '../../src/engine/detail.ts';
import { mapOf } from '../support/maps.ts';

/** From the west: sea, a slope of 10 m a cell with a void in it, and a plateau. */
const map = mapOf(24, 16, 40, (x, y) => (x === 8 && y === 3 ? NaN : Math.min(10 * x - 35, 135)));
const size = { width: 96, height: 64 };

test('detail cuts gullies into slopes, and leaves the large forms, the sea, plains and voids', async () => {
  const plain = resample(map, size);
  const { grid, heights } = await enlargeWithDetail(new CpuBackend(), map, size, { boundary: { sea: true } });
  expect(grid).toEqual(plain.grid);
  const sideOf = (values) => [...values].map(Math.sign);
  expect(sideOf(heights)).toEqual(sideOf(plain.heights));
  const changes = (keep) =>
    [...heights].map((z, i) => z - plain.heights[i]).filter((dz, i) => keep(i % 96) && !Number.isNaN(dz));
  expect(new Set(changes((x) => x < 10 || x > 90))).toEqual(new Set([0]));
  const slope = changes((x) => x > 24 && x < 60);
  expect(Math.min(...slope)).toBeLessThan(-3);
  expect(Math.max(...slope.map(Math.abs))).toBeLessThan(20);
  expect(Math.abs(slope.reduce((sum, dz) => sum + dz) / slope.length)).toBeLessThan(5);
});

test('detail needs a larger size', () =>
  expect(enlargeWithDetail(new CpuBackend(), map, map.grid)).rejects.toThrow(/only to a larger map/));
