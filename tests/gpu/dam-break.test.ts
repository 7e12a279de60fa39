import { expect, test } from 'vitest';
import { useLab } from '../support/chrome.ts';

const run = useLab();

test.each([
  ['gpu', 30, 60],
  ['gpu', 10, 20],
  ['gpu', 1, 5],
  ['cpu', 10, 20],
])('on the %s, a 10 m dam break on %d m cells passes Ritter’s volume within 25%%', async (kind, cellM, seconds) => {
  const { share, balanced } = await run(
    kind,
    async (lab, backend, cellM, seconds) => {
      const half = Math.ceil((22 * seconds) / cellM + 8);
      const map = lab.mapOf(2 * half, 8, cellM, () => 0);
      const behind = (i) => i % (2 * half) < half;
      const terrain = await lab.Terrain.create(backend, map, {
        waterDepths: map.heights.map((_, i) => (behind(i) ? 10 : 0)),
        parameters: { ...lab.WATER_ONLY, edges: 'closed' },
      });
      const steps = Math.round(seconds / terrain.stormStepSeconds);
      await terrain.runStorm(steps);
      const passedM2 =
        (lab.total((await terrain.read('water')).water, (depth, i) => (behind(i) ? 0 : depth)) * cellM) / 8;
      const ritterM2 = (8 / 27) * 10 * Math.sqrt(9.81 * 10) * steps * terrain.stormStepSeconds;
      return { share: passedM2 / ritterM2, balanced: await lab.balanced(terrain) };
    },
    cellM,
    seconds,
  );
  expect(Math.abs(share - 1)).toBeLessThan(0.25);
  expect(balanced).toBe(true);
});

test.each([true, false])('a deep, still lake divides no step, with raining %s', async (raining) => {
  const counts = await run(
    'gpu',
    async (lab, gpu, raining) => {
      const map = lab.mapOf(64, 64, 10, (x, y) => 2 * Math.hypot(x - 32, y - 32));
      const waterDepths = map.heights.map((z) => Math.max(50 - z, 0));
      const terrain = await lab.Terrain.create(gpu, map, { waterDepths, parameters: { raining } });
      const counts = new Set();
      for (let step = 0; step < 100; step++)
        counts.add(await terrain.runStorm(1).then(() => terrain.state.simulations.get(lab.STORM).substeps));
      return [...counts];
    },
    raining,
  );
  expect(counts).toEqual([1]);
});
