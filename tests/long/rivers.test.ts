import { describe, expect, test } from 'vitest';
import { drain, generate, InputError, mapRivers, shapeRivers, Terrain } from '../../src/api/index.ts';
import { withBackend } from '../../src/cli/backend.ts';
import { NO_SHAPING } from '../../src/landforms/rivers/parameters.ts';
import { total } from '../support/maps.ts';
import { bayOutcomes, dragOutcomes } from '../support/river-tool.ts';
import { lengthOf, noisyIsland, riverFaults, walls, wells } from '../support/rivers.ts';

const onDawn = (work) => withBackend('gpu', work);
const seeds = (count) => Array.from({ length: count }, (_, i) => i + 1);

async function riversOf(gpu, map, parameters) {
  const drainage = await drain(gpu, map, { parameters });
  return mapRivers(drainage, { waterways: map.waterways }).finally(() => drainage.destroy());
}

/** The shaped map, with the first of some short lines over it that can be made a river. */
async function withDrawnRiver(gpu, bare, parameters) {
  const map = await shapeRivers(gpu, bare, { parameters });
  const { width, height } = map.grid;
  const terrain = await Terrain.create(gpu, map, { parameters });
  const dry = [...map.heights.keys()].filter((i) => map.heights[i] > 0);
  for (let attempt = 1; attempt < 6 && terrain.waterways === map.waterways; attempt++) {
    const from = dry[(attempt * 7919) % dry.length];
    const [x, y] = [from % width, Math.floor(from / width)];
    const line = [
      [x, y],
      [x + (x < width / 2 ? -9 : 9), y + (y < height / 2 ? -5 : 5)],
    ];
    await terrain.rivers.add(line, { seed: 1 }).catch((error) => expect(error).toBeInstanceOf(InputError));
  }
  const { height: heights } = await terrain.read('height');
  await terrain.destroy();
  return { grid: map.grid, heights, waterways: terrain.waterways };
}

describe.each([
  ['island', 20],
  ['continent', 15],
  ['archipelago', 10],
  ['planet', 10],
  ['mountains', 2],
  ['canyon', 2],
])('%s', (preset, count) => {
  test(`keeps the rules for every kind of river together, over ${count} seeds`, () =>
    onDawn(async (gpu) => {
      const kinds = new Set();
      const faults = [];
      for (const seed of seeds(count)) {
        const bare = await generate(gpu, {
          preset,
          seed,
          width: preset === 'planet' ? 384 : 256,
          parameters: NO_SHAPING,
        });
        const map = await withDrawnRiver(gpu, bare, {
          ...bare.parameters,
          maxCutPercent: 25,
          riverWidthScale: seed % 2 ? 3 : 10,
        });
        const mapped = await riversOf(gpu, map, bare.parameters);
        for (const { kind } of mapped.rivers) kinds.add(kind);
        const edges = !['island', 'archipelago', 'planet'].includes(preset);
        const old = new Set(wells(bare));
        const own = [
          ...riverFaults(map, mapped, { edges }),
          ...wells(map).flatMap((cell) => (old.has(cell) ? [] : `a well at ${cell}`)),
        ];
        faults.push(...own.map((fault) => `seed ${seed}: ${fault}`));
      }
      expect(faults).toEqual([]);
      // At this size, only the largest land masses are sure of a delta six cells long.
      const coastal = {
        island: ['bay', 'distributary'],
        continent: ['bay', 'distributary'],
        mountains: [],
        canyon: [],
      };
      expect([...kinds]).toEqual(expect.arrayContaining([...(coastal[preset] ?? ['bay']), 'drainage', 'drawn']));
    }));
});

test('noisy islands keep the rules too, over 50 seeds', () =>
  onDawn(async (gpu) => {
    for (const seed of seeds(50)) {
      const map = await withDrawnRiver(gpu, noisyIsland(192, seed), { sea: true, riverWidthScale: 1 + (seed % 10) });
      expect(riverFaults(map, await riversOf(gpu, map, { sea: true })), `seed ${seed}`).toEqual([]);
    }
  }));

describe.each(['island', 'continent'])('%s at 1024²', (preset) => {
  test.each([2, 8])('has bay rivers, winding lowland rivers and no walls, with seed %i', (seed) =>
    onDawn(async (gpu) => {
      const world = await generate(gpu, { preset, seed });
      const mapped = await riversOf(gpu, world, world.parameters);
      expect(riverFaults(world, mapped, { edges: preset === 'continent' })).toEqual([]);
      expect(mapped.rivers.filter(({ kind }) => kind === 'bay').length).toBeGreaterThanOrEqual(4);

      // Lowland is where a river falls less than a fifth as steeply as the map does from side to side.
      const { extentKm, mountainHeightM } = world.recipe.parameters;
      const lowland = mapped.rivers.filter(({ kind, points }) => {
        const fall = (points[0][2] - points.at(-2)[2]) / (lengthOf(points) * world.grid.cellSizeM[0]);
        return kind === 'drainage' && lengthOf(points) > 10 && fall < (0.2 * mountainHeightM) / (1000 * extentKm);
      });
      const winding =
        total(lowland, ({ points }) => lengthOf(points)) /
        total(lowland, ({ points }) => lengthOf([points[0], points.at(-1)]));
      expect(winding).toBeGreaterThanOrEqual(1.3);

      const bare = await generate(gpu, { preset, seed, parameters: NO_SHAPING });
      const carved = await generate(gpu, { preset, seed, parameters: { shores: false } });
      expect(walls(bare, carved)).toEqual([]);
    }),
  );
});

test('at 1024², nine in ten drags to the coast make a river, and every marked bay grows one', () =>
  onDawn(async (gpu) => {
    const world = await generate(gpu, { seed: 8, width: 1024 });
    const drags = await dragOutcomes(gpu, world, 30);
    expect(drags.filter((outcome) => outcome !== 'drawn').length).toBeLessThanOrEqual(3);
    expect(new Set(await bayOutcomes(gpu, world))).toEqual(new Set(['drawn']));
  }));
