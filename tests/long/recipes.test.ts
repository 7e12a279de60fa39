import { expect, test } from 'vitest';
import { CpuBackend } from '../../src/compute/cpu/backend.ts';
import { generate } from '../../src/generation/world/generate.ts';

test.each([
  { width: 8 },
  { width: 8, height: 200 },
  { width: 24, parameters: { landPercent: 2, plates: 40, agePercent: 100, extentKm: 0.1, mountainHeightM: 10_000 } },
  { width: 24, parameters: { landPercent: 99, plates: 1, agePercent: 0, rainMmPerYear: 0, mountainHeightM: 1 } },
  { width: 24, sketch: ['s'] },
  { width: 24, sketch: ['m'] },
  { width: 48, preset: 'planet', parameters: { landPercent: 100 } },
  { width: 16, seed: '<b>💧 =&#' },
])('%j gives finite, uneven heights', async (recipe) => {
  const { heights } = await generate(new CpuBackend(), recipe);
  expect([heights.every(Number.isFinite), new Set(heights).size > 20]).toEqual([true, true]);
});
