/** The river tool at its defaults, on the island that the app opens with. The long tests take 1024². */
import { beforeAll, expect, test } from 'vitest';
import { generate } from '../../src/api/index.ts';
import { bayOutcomes, dragOutcomes, grownAndShown } from '../support/river-tool.ts';
import { cpu } from '../support/shaping.ts';

let world;
beforeAll(async () => {
  world = await generate(cpu, { seed: 2, width: 160 });
});

test('nine in ten drags from inland to the coast make a river that is drawn', async () => {
  const outcomes = await dragOutcomes(cpu, world, 20);
  expect(outcomes.filter((outcome) => outcome !== 'drawn').length).toBeLessThanOrEqual(2);
});

test('every marked bay grows a river that is drawn', async () => {
  const outcomes = await bayOutcomes(cpu, world);
  expect(outcomes.length).toBeGreaterThan(12);
  expect(new Set(outcomes)).toEqual(new Set(['drawn']));
});

test.each([1, 2])('Bay rivers counts the rivers that are drawn, with seed %d', async (seed) => {
  const { grown, shown } = await grownAndShown(cpu, world, seed);
  expect([grown > 8, shown]).toEqual([true, grown]);
});
