import { expect, test } from 'vitest';
import { landformFigures } from '../../src/bench/landform-figures.ts';
import { CpuBackend } from '../../src/compute/cpu/backend.ts';
import { fractal } from '../../src/core/noise.ts';
import { drain } from '../../src/drainage/drainage.ts';
import { enlargeWithDetail } from '../../src/engine/detail.ts';
import { mapOf, total } from '../support/maps.ts';

test('a winding valley with hardly any fall still drains once it is four times as fine', async () => {
  const valley = mapOf(32, 32, 100, (x, y) => 100 + 0.2 * y + 45 * Math.abs(x - Math.round(16 + 7 * Math.sin(y / 7))));
  const backend = new CpuBackend();
  const map = await enlargeWithDetail(backend, valley, { width: 128, height: 128 });
  const { filled } = await (await drain(backend, map)).read('filled');
  expect(total(filled, (z, i) => Number(z > map.heights[i] + 1)) / filled.length).toBeLessThan(0.005);
});

test('a plane has its own slope as its figure, and rougher ground has more grain', () => {
  const ramp = (roughM) =>
    mapOf(
      150,
      150,
      20,
      (x, y) => 900 + 10 * x + 150 * fractal(x / 60, y / 60, 1, 1, 1) + roughM * fractal(x / 5, y / 5, 1, 1, 2),
    );
  const plane = landformFigures(mapOf(150, 150, 20, (x) => 900 + 10 * x));
  expect(plane).toMatchObject({ slopeDeg: expect.closeTo(26.57, 1), cliffsPercent: 0 });
  expect(landformFigures(ramp(20)).grain).toBeGreaterThan(2 * landformFigures(ramp(0)).grain);
});
