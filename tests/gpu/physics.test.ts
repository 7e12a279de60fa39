import { expect, test } from 'vitest';
import { useLab } from '../support/chrome.ts';

const run = useLab();

test('a lake at rest on a rough bed stays at rest, to the bit', async () => {
  const result = await run('gpu', async (lab, gpu) => {
    const map = lab.mapOf(41, 33, 10, (x, y) => 2950 + (lab.hash(x, y, 1) % 6000) / 100);
    const waterDepths = map.heights.map((height) => Math.max(3000 - height, 0));
    const storm = { raining: false, evaporationMmPerHour: 0, slumping: 0, edges: 'closed' };
    const terrain = await lab.Terrain.create(gpu, map, { waterDepths, parameters: storm });
    await terrain.runStorm(500);
    const { height, water } = await terrain.read('height', 'water');
    return [lab.sameBits(height, map.heights), lab.sameBits(water, waterDepths)];
  });
  expect(result).toEqual([true, true]);
});

test.each([
  ['an axis', 0, [10, 10], 0.01],
  ['a diagonal', 45, [10, 10], 0.01],
  ['neither', 22.5, [10, 10], 0.01],
  ['a steep axis', 90, [10, 10], 0.3],
  ['a diagonal of oblong cells', 45, [7, 12], 0.02],
])(
  'steady rain on a plane tilted along %s gives Manning’s depth, and all of it leaves',
  async (_, degrees, cell, slope) => {
    const { depthShares, outflowShare } = await run(
      'gpu',
      async (lab, gpu, degrees, cell, slope) => {
        const [east, south] = [Math.cos(lab.radians(degrees)), Math.sin(lab.radians(degrees))];
        const map = lab.mapOf(64, 64, cell, (x, y) => 300 - slope * (east * x * cell[0] + south * y * cell[1]));
        const storm = { ...lab.WATER_ONLY, raining: true, rainMmPerHour: 300, roughness: 0.03 };
        const terrain = await lab.Terrain.create(gpu, map, { parameters: storm });
        await terrain.runStorm(1500);
        const before = (await terrain.ledger()).water;
        await terrain.runStorm(50);
        const after = (await terrain.ledger()).water;
        const { water } = await terrain.read('water');
        // Places whose water comes from one edge of the map, well clear of the line from its corner.
        const places =
          degrees === 90
            ? [
                [32, 30],
                [32, 50],
              ]
            : degrees === 0
              ? [
                  [30, 32],
                  [50, 32],
                ]
              : [
                  [22, 56],
                  [27, 58],
                ];
        const depthShares = places.map(([x, y]) => {
          const fetchM = Math.min((x * cell[0]) / Math.max(east, 1e-9), (y * cell[1]) / Math.max(south, 1e-9));
          return water[y * 64 + x] / ((0.03 * (300 / 3.6e6) * fetchM) / Math.sqrt(slope)) ** 0.6;
        });
        return { depthShares, outflowShare: (after.left - before.left) / (after.rain - before.rain) };
      },
      degrees,
      cell,
      slope,
    );
    for (const share of depthShares) expect(Math.abs(share - 1)).toBeLessThan(0.05);
    expect(Math.abs(outflowShare - 1)).toBeLessThan(0.01);
  },
);

test('a notched lake spills down to the notch, and no further', async () => {
  const levels = await run('gpu', async (lab, gpu) => {
    const inside = (x, y) => x > 3 && x < 14 && y > 3 && y < 14;
    const rim = (x, y) => x > 2 && x < 15 && y > 2 && y < 15;
    const map = lab.mapOf(20, 18, 10, (x, y) => (inside(x, y) ? 5 : x === 14 && y === 8 ? 12 : rim(x, y) ? 20 : 0));
    const waterDepths = map.heights.map((height) => (height === 5 ? 13 : 0));
    const terrain = await lab.Terrain.create(gpu, map, { waterDepths, parameters: lab.WATER_ONLY });
    await terrain.runStorm(8000);
    return [...(await terrain.read('water')).water.filter((_, i) => map.heights[i] === 5)].map((depth) => 5 + depth);
  });
  expect(Math.min(...levels)).toBeGreaterThanOrEqual(12);
  expect(Math.max(...levels)).toBeLessThan(12.02);
});

test('a stream that enters a lake builds a fan', async () => {
  const gain = await run('gpu', async (lab, gpu) => {
    const map = lab.mapOf(72, 41, 10, (x, y) => (x < 36 ? 1.2 * (36 - x) + 1.5 * Math.abs(y - 20) : -4));
    const waterDepths = map.heights.map((height) => Math.max(-height, 0));
    const terrain = await lab.Terrain.create(gpu, map, {
      waterDepths,
      parameters: { edges: 'closed', slumping: 0, rainMmPerHour: 400 },
    });
    await terrain.runStorm(1200);
    const { height } = await terrain.read('height');
    const at = (x, y) => height[y * 72 + x] - map.heights[y * 72 + x];
    return {
      bed: at(22, 20),
      mouth: at(38, 20),
      north: at(39, 16),
      south: at(39, 24),
      toe: at(46, 20),
      far: at(68, 20),
      aside: at(40, 1),
    };
  });
  expect(gain.bed).toBeLessThan(-0.5);
  expect(gain.mouth).toBeGreaterThan(3);
  // Far wider than the stream that fed it, and thinning away from the mouth.
  expect(Math.min(gain.north, gain.south)).toBeGreaterThan(1);
  expect(gain.toe).toBeLessThan(gain.mouth);
  expect(Math.max(gain.far, gain.aside)).toBeLessThan(0.1 * gain.mouth);
});

test.each([30, 42, 55])('a cliff slumps to a talus angle of %d°', async (angle) => {
  const steepest = await run(
    'gpu',
    async (lab, gpu, talusAngleDeg) => {
      const map = lab.mapOf(40, 9, 5, (x) => (x < 20 ? 140 : 100));
      const terrain = await lab.Terrain.create(gpu, map, {
        parameters: { raining: false, edges: 'closed', talusAngleDeg },
      });
      await terrain.runStorm(16_000);
      const { height } = await terrain.read('height');
      return (Math.atan(lab.largest(height, (z, i) => (i % 40 < 39 ? z - height[i + 1] : 0)) / 5) * 180) / Math.PI;
    },
    angle,
  );
  expect(Math.abs(steepest - angle)).toBeLessThan(0.5);
});

test('rain wears down a knob that is too gentle to slump, and leaves a ridge', async () => {
  const [rained, dry, unsped] = await run('gpu', async (lab, gpu) => {
    const map = lab.mapOf(17, 17, 30, (x, y) => 500 - Math.abs(x - 8) + (x === 8 && y === 4 ? 10 : 0));
    const lost = [];
    for (const parameters of [{}, { raining: false }, { acceleration: 0 }]) {
      const terrain = await lab.Terrain.create(gpu, map, { parameters });
      await terrain.runStorm(1000);
      const { height } = await terrain.read('height');
      lost.push([4, 12].map((y) => map.heights[y * 17 + 8] - height[y * 17 + 8]));
    }
    return lost;
  });
  expect(rained[0]).toBeGreaterThan(3);
  expect(rained[1]).toBeLessThan(0.1);
  expect([...dry, ...unsped]).toEqual([0, 0, 0, 0]);
});

test('soil erodes faster than the bedrock under it', async () => {
  const [soil, rock] = await run('gpu', async (lab, gpu) => {
    const lost = [];
    for (const soilDepthM of [100, 0]) {
      const map = lab.mapOf(32, 17, 30, (x, y) => 500 - 6 * x + 6 * Math.abs(y - 8));
      const terrain = await lab.Terrain.create(gpu, map, {
        parameters: { soilDepthM, rockHardness: 20, ratedCellM: 30, rainMmPerHour: 200 },
      });
      await terrain.runStorm(400);
      const { ground } = await terrain.ledger();
      lost.push(ground.initial - ground.standing);
    }
    return lost;
  });
  expect(rock).toBeGreaterThan(0);
  expect(soil).toBeGreaterThan(4 * rock);
});
