import { expect, test } from 'vitest';
import { heightStatistics } from '../../../src/core/heightmap.ts';
import { resample } from '../../../src/domain/resample.ts';
import { scattered } from './helpers.ts';

const georeference = { origin: [1000, 5000], step: [10, 10], frame: 'projected' };
const mapOf = (width, height, at) => ({
  grid: { width, height, cellSizeM: [10, 10], georeference },
  heights: Float32Array.from({ length: width * height }, (_, i) => at(i % width, Math.floor(i / width), i)),
});
const noise = scattered(37 * 23, 1000);
const rough = mapOf(37, 23, (_x, _y, i) => noise[i]);

test.each(['edges', 'corners'])('aligned by %s, the same size changes nothing', (align) => {
  expect(resample(rough, rough.grid, { align })).toEqual(rough);
});

test.each([
  ['edges', 11, 7],
  ['edges', 30, 3],
  ['corners', 5, 9],
  ['corners', 100, 61],
  ['corners', 8, 50],
])('aligned by %s at %d×%d, a plane keeps its place in map coordinates', (align, width, height) => {
  const planeOn =
    ({ origin, step }) =>
    (x, y) =>
      0.3 * (origin[0] + (x + 0.5) * step[0]) - 0.1 * (origin[1] - (y + 0.5) * step[1]);
  const { grid, heights } = resample(mapOf(37, 23, planeOn(georeference)), { width, height }, { align });
  const expected = mapOf(width, height, planeOn(grid.georeference)).heights;
  expect(Math.max(...heights.map((z, i) => Math.abs(z - expected[i])))).toBeLessThan(1e-4);
  expect(grid.cellSizeM).toEqual(grid.georeference.step);
});

test.each([5, 33, 129])('corner samples keep their heights at %d², and nothing overshoots', (side) => {
  const { heights } = resample(rough, { width: side, height: side }, { align: 'corners' });
  expect([0, side - 1, -side, -1].map((i) => heights.at(i))).toEqual([0, 36, -37, -1].map((i) => noise.at(i)));
  const { min, max } = heightStatistics(heights);
  expect([min >= Math.min(...noise), max <= Math.max(...noise)]).toEqual([true, true]);
});

test('halving averages, so a chessboard does not alias', () => {
  const plateGrid = mapOf(16, 16, (x, y) => 100 * ((x + y) % 2));
  expect(new Set(resample(plateGrid, { width: 8, height: 8 }).heights)).toEqual(new Set([50]));
});

test.each([0.5, 3])('at %d times the size, a void keeps its area and does not spread', (times) => {
  const holed = mapOf(16, 16, (x, y) => (x >= 4 && x < 8 && y >= 6 && y < 12 ? NaN : 70));
  const { heights } = resample(holed, { width: 16 * times, height: 16 * times });
  expect(heightStatistics(heights)).toEqual({ min: 70, max: 70, mean: 70, voids: 24 * times ** 2 });
});

test('a wrapped map has no seam', () => {
  const wave = (turn) => mapOf(8, 2, (x) => noise[(x + turn) % 8]);
  const [plain, turned] = [0, 4].map((turn) => resample(wave(turn), { width: 32, height: 2 }, { wrap: true }).heights);
  expect(turned.slice(0, 32)).toEqual(plain.slice(0, 32).map((_, x) => plain[(x + 16) % 32]));
});
