/** What the presets promise of their ground. */
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { drain, generate } from '../../src/api/index.ts';
import { AIMS, benchLooks } from '../../src/bench/looks.ts';
import { withBackend } from '../../src/cli/backend.ts';
import { CpuBackend } from '../../src/compute/cpu/backend.ts';
import { recipeOf } from '../../src/generation/world/link.ts';
import { largest, total } from '../support/maps.ts';
import { correlation } from '../support/measures.ts';

/** Every fourth cell of seed 8 at 256², as release 0.1 made it on the CPU, in whole metres. */
const VERSION_1 = JSON.parse(readFileSync('tests/fixtures/version-1.worlds.json', 'utf8'));

function degreesOf({ grid: { width, cellSizeM }, heights }) {
  return heights.map((_, i) => {
    const riseM = Math.hypot(heights[i + 1] - heights[i - 1], heights[i + width] - heights[i - width]);
    return (Math.atan(riseM / (2 * cellSizeM[0])) * 180) / Math.PI;
  });
}

function largestPiece(cells, width) {
  const left = new Set(cells);
  let most = 0;
  for (const first of left) {
    const piece = [first];
    left.delete(first);
    for (const cell of piece)
      for (const other of [cell - 1, cell + 1, cell - width, cell + width]) if (left.delete(other)) piece.push(other);
    most = Math.max(most, piece.length);
  }
  return most;
}

test.each(Object.keys(VERSION_1))('a link of version 1 to the %s gives the same place', async (preset) => {
  const then = new Int16Array(Uint8Array.from(Buffer.from(VERSION_1[preset], 'base64')).buffer);
  const { heights } = await generate(new CpuBackend(), recipeOf(`preset=${preset}&seed=8&width=256`, 0));
  const now = Float32Array.from(then, (_, i) => heights[(4 * (i >> 6) + 2) * 256 + 4 * (i & 63) + 2]);
  const both = total(now, (z, i) => Number(z > 0 && then[i] > 0));
  expect(both / total(now, (z, i) => Number(z > 0 || then[i] > 0))).toBeGreaterThanOrEqual(0.9);
  expect(correlation(now, then)).toBeGreaterThanOrEqual(0.9);
});

test('the mountainous presets are inside every aim', async () => {
  const { figures } = await withBackend('gpu', (gpu) => benchLooks(gpu, { width: 1024, height: 1024 }));
  expect(figures).toHaveLength(3 * Object.keys(AIMS).length);
  expect(figures.filter(({ value, atLeast = 0, atMost = 100 }) => !(value >= atLeast && value <= atMost))).toEqual([]);
});

test.each([1, 2, 3, 4])('4 km of the alpine, with seed %i, has a valley floor to build on', async (seed) => {
  const world = await withBackend('gpu', (gpu) =>
    generate(gpu, { preset: 'alpine', seed, parameters: { extentKm: 4 } }),
  );
  const degrees = degreesOf(world);
  const gentle = [...degrees.keys()].filter((cell) => degrees[cell] < 10);
  expect(gentle.length / degrees.length).toBeGreaterThan(0.1);
  expect(largestPiece(gentle, 1024) / gentle.length).toBeGreaterThan(0.5);
});

test('mesas have level tops behind sheer walls, over a plain', async () => {
  const world = await withBackend('gpu', (gpu) => generate(gpu, { preset: 'mesas' }));
  const [degrees, { heights }] = [degreesOf(world), world];
  const share = (holds) => total(heights, (z, i) => Number(holds(z, degrees[i]))) / heights.length;
  expect(share((z, slope) => z > 1960 && slope < 5)).toBeGreaterThan(0.02);
  expect(share((_, slope) => slope > 65)).toBeGreaterThan(0.005);
  expect(share((z, slope) => z < 1680 && slope < 8)).toBeGreaterThan(0.3);
});

test.each([1, 2, 3])('the volcano of seed %i has a crater, and no lake near its top', (seed) =>
  withBackend('gpu', async (gpu) => {
    const world = await generate(gpu, { preset: 'volcano', seed });
    const { heights } = world;
    const { filled } = await (await drain(gpu, world, world)).read('filled');
    const deepest = largest(filled, (z, i) => (z > 2300 ? z - heights[i] : 0));
    expect(deepest).toBeGreaterThan(30);
    expect(largest(filled, (z, i) => (z > heights[i] + 10 ? z : 0))).toBeLessThan(largest(heights) - 20);
  }),
);
