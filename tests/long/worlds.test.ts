import { describe, expect, test } from 'vitest';
import { drain, generate, Terrain } from '../../src/api/index.ts';
import { withBackend } from '../../src/cli/backend.ts';
import { PRESETS } from '../../src/generation/world/presets.ts';
import { largest, total } from '../support/maps.ts';
import { axisBias, concavity, correlation, percentile, spikesAndWells, terrainBias } from '../support/measures.ts';

const onDawn = (work) => withBackend('gpu', work);

/** The mean of each block of cells. */
function shrink({ grid, heights }, factor) {
  const small = new Float32Array(heights.length / factor ** 2);
  for (let i = 0; i < heights.length; i++) {
    const [x, y] = [i % grid.width, i / grid.width].map((cell) => Math.floor(cell / factor));
    small[(y * grid.width) / factor + x] += heights[i] / factor ** 2;
  }
  return small;
}

describe.each(Object.keys(PRESETS))('%s', (preset) => {
  test('is the same world at 512 and at 2048 cells, and another with another seed', () =>
    onDawn(async (gpu) => {
      const { heights } = await generate(gpu, { preset, seed: 8, width: 512 });
      const fine = shrink(await generate(gpu, { preset, seed: 8, width: 2048 }), 4);
      const both = total(heights, (z, i) => Number(z > 0 && fine[i] > 0));
      expect(both / total(heights, (z, i) => Number(z > 0 || fine[i] > 0))).toBeGreaterThanOrEqual(0.97);
      expect(correlation(heights, fine)).toBeGreaterThanOrEqual(0.98);
      expect(correlation(heights, (await generate(gpu, { preset, seed: 9, width: 512 })).heights)).toBeLessThan(0.8);
    }));

  test.each(preset === 'planet' ? ['Ages'] : ['Storm', 'Ages'])('is visibly eroded by %s at its defaults', (model) =>
    onDawn(async (gpu) => {
      const world = await generate(gpu, { preset, seed: 2, width: 256 });
      const terrain = await Terrain.create(gpu, world, { parameters: world.parameters });
      await (model === 'Storm' ? terrain.runStorm(2000) : terrain.runAges(50));
      const { height } = await terrain.read('height');
      const change = height.map((z, i) => Math.abs(z - world.heights[i])).filter((_, i) => world.heights[i] > 0);
      // A twentieth of the land moves by half a percent of the mountains' height above the lowest land.
      const lowestM = Math.max(percentile(world.heights, 0), 0);
      expect(percentile(change, 0.95)).toBeGreaterThan(0.005 * (largest(world.heights) - lowestM));
      expect((await terrain.ledger()).drift).toEqual({ water: 0, ground: 0 });
    }),
  );
});

describe.each(['island', 'mountains', 'continent'])('%s at 1024²', (preset) => {
  test.each([1, 2, 8, 9])('measures like real land, with seed %i', (seed) =>
    onDawn(async (gpu) => {
      const world = await generate(gpu, { preset, seed, width: 1024 });
      const { heights } = world;
      const layers = await (await drain(gpu, world, world)).read('filled', 'direction', 'accumulation');
      const isLand = (i) => heights[i] > 0;
      const raised = total(heights, (z, i) => Number(z > 0 && layers.filled[i] > z));
      expect(raised / total(heights, (z) => Number(z > 0))).toBeLessThanOrEqual(0.05);
      const curve = concavity(heights, layers, 1024, isLand);
      expect(curve).toBeGreaterThanOrEqual(0.25);
      expect(curve).toBeLessThanOrEqual(0.6);
      expect(largest(terrainBias(heights, 1024, 1024, isLand), Math.abs)).toBeLessThanOrEqual(0.03);
    }),
  );
});

test('2,000 steps of Storm on the opening island cut and fill, with no spikes and no bias', () =>
  onDawn(async (gpu) => {
    const world = await generate(gpu, { seed: 8, width: 256 });
    const terrain = await Terrain.create(gpu, world, { parameters: world.parameters });
    await terrain.runStorm(2000);
    const { height } = await terrain.read('height');
    const change = height.map((z, i) => z - world.heights[i]);
    expect([percentile(change, 0.01) < -5, percentile(change, 0.99) > 5]).toEqual([true, true]);
    expect(Math.abs(axisBias(change, 256, 256))).toBeLessThanOrEqual(0.05);
    const [before, after] = [world.heights, height].map((own) => spikesAndWells(own, 256, 256, 8));
    expect(after).toBeLessThanOrEqual(before);
  }));
