import { describe, expect, test } from 'vitest';
import { useLab } from '../support/chrome.ts';

const run = useLab();

describe.each(['gpu', 'cpu'])('on the %s', (kind) => {
  test('a run reports progress, and a cancelled one stops after a whole step', async () => {
    const result = await run(kind, async (lab, backend) => {
      const map = lab.mapOf(33, 47, 30, (x, y) => 3 * x + 2 * Math.abs(y - 20));
      const [cancelled, whole] = [
        await lab.Terrain.create(backend, map, { cellsPerSlice: 99 }),
        await lab.Terrain.create(backend, map),
      ];
      const controller = new AbortController();
      const reported = [];
      const onProgress = (done) => reported.push(done) === 5 && controller.abort();
      const error = await cancelled
        .runStorm(100, { signal: controller.signal, onProgress })
        .catch((error) => error.name);
      await whole.runStorm(5);
      const [a, b] = [await cancelled.read('water'), await whole.read('water')];
      return { error, reported, steps: cancelled.stormSteps, same: lab.sameBits(a.water, b.water) };
    });
    expect(result).toEqual({ error: 'AbortError', reported: [0.01, 0.02, 0.03, 0.04, 0.05], steps: 5, same: true });
  });

  test('after a reset, a run gives the bits of the first', async () => {
    const result = await run(kind, async (lab, backend) => {
      const map = lab.mapOf(25, 19, 30, (x, y) => 9 * x + 7 * Math.abs(y - 9));
      const terrain = await lab.Terrain.create(backend, map);
      const outcome = async () => {
        await terrain.runStorm(150);
        return [(await terrain.read('height')).height, JSON.stringify(await terrain.ledger())];
      };
      const first = await outcome();
      await terrain.brush({ tool: 'raise', radiusCells: 4, strength: 50, seconds: 1, from: [9, 9] });
      await terrain.reset(map.heights);
      const second = await outcome();
      return [lab.sameBits(first[0], map.heights), lab.sameBits(first[0], second[0]), first[1] === second[1]];
    });
    expect(result).toEqual([false, true, true]);
  });

  test('voids are never filled, eroded or sculpted, and water that reaches one leaves', async () => {
    const { voids, ledger } = await run(kind, async (lab, backend) => {
      const map = lab.mapOf(21, 21, 10, (x, y) => (x === 10 && y === 10 ? NaN : 3 * Math.hypot(x - 10, y - 10)));
      const terrain = await lab.Terrain.create(backend, map, { parameters: { edges: 'closed' } });
      for (const tool of ['raise', 'lower', 'smooth', 'rain'])
        await terrain.brush({ tool, radiusCells: 5, strength: 9, seconds: 1, from: [10, 10] });
      await terrain.runStorm(400);
      const { height } = await terrain.read('height');
      return { voids: [...height.keys()].filter((i) => Number.isNaN(height[i])), ledger: await terrain.ledger() };
    });
    expect(voids).toEqual([220]);
    expect(ledger.water.left).toBeGreaterThan(0.5 * ledger.water.rain);
    expect(ledger.drift).toEqual({ water: 0, ground: 0 });
  });

  test('each brush does its job, and only within its radius', async () => {
    const result = await run(kind, async (lab, backend) => {
      const map = lab.mapOf(40, 30, 10, (x, y) => 100 + ((x + y) % 2));
      const outcome = {};
      for (const tool of ['raise', 'lower', 'smooth', 'rain']) {
        const terrain = await lab.Terrain.create(backend, map);
        await terrain.brush({ tool, radiusCells: 5, strength: 50, seconds: 1, from: [20, 14] });
        const { height, water } = await terrain.read('height', 'water');
        const reach = lab.largest(height, (z, i) =>
          z !== map.heights[i] || water[i] ? Math.hypot((i % 40) - 20, Math.floor(i / 40) - 14) : 0,
        );
        outcome[tool] = [Math.round(height[580] * 10) / 10, water[580], reach > 4 && reach < 5];
      }
      return outcome;
    });
    expect(result).toEqual({
      raise: [120, 0, true],
      lower: [80, 0, true],
      smooth: [100.5, 0, true],
      rain: [100, 2, true],
    });
  });

  test('bad input names the cause and the range, and changes nothing', async () => {
    const { errors, rain } = await run(kind, async (lab, backend) => {
      const terrain = await lab.Terrain.create(
        backend,
        lab.mapOf(8, 8, 30, () => 0),
      );
      await terrain.set({ rainMmPerHour: 200 });
      const attempts = [
        lab.Terrain.create(
          backend,
          lab.mapOf(7, 8, 30, () => 0),
        ),
        lab.Terrain.create(
          backend,
          lab.mapOf(8193, 8, 30, () => 0),
        ),
        lab.Terrain.create(
          backend,
          lab.mapOf(8, 8, 30, (x, y) => (x === 2 && y === 3 ? Infinity : 0)),
        ),
        terrain.set({ rainMmPerHour: 1, talusAngleDeg: 90 }),
        terrain.runStorm(1.5),
        terrain.brush({ tool: 'raise', radiusCells: 0, strength: 1, seconds: 1, from: [1, 1] }),
      ].map((attempt) => attempt.catch((error) => `${error.name}: ${error.message}`));
      return { errors: await Promise.all(attempts), rain: terrain.parameters.rainMmPerHour };
    });
    const expected = [
      /7×8.*8 to 8192/,
      /8193×8.*8 to 8192/,
      /column 2, row 3.*-14000 to 14000/,
      /talusAngleDeg cannot be 90.*5 to 85/,
      /1\.5 steps/,
      /radiusCells.*1 to 1024/,
    ];
    for (const [i, pattern] of expected.entries())
      expect(errors[i]).toMatch(new RegExp(`^InputError.*${pattern.source}`));
    expect(rain).toBe(200);
  });
});

test.each([
  [8192, 8],
  [8, 8192],
])('a %d×%d map runs, holds 40 bytes a cell and 4 a tile, and gives its memory back', async (width, height) => {
  const result = await run(
    'gpu',
    async (lab, gpu, width, height) => {
      const before = gpu.memory.bytes;
      const hold = async (width, height) => {
        const map = lab.mapOf(width, height, 30, (x, y) => (x + y) % 50);
        const terrain = await lab.Terrain.create(gpu, map);
        await terrain.runStorm(9);
        const [ledger, bytes] = [await terrain.ledger(), gpu.memory.bytes];
        await terrain.destroy();
        return { ...ledger, bytes };
      };
      // Counters and paint cost the same on a map twice as broad.
      const { drift, water, bytes } = await hold(width, height);
      const broader = await hold(Math.max(width, 16), Math.max(height, 16));
      return { drift, wet: water.standing > 0, bytes: broader.bytes - bytes, kept: gpu.memory.bytes - before };
    },
    width,
    height,
  );
  const bytes = (40 + 4 / (8 * 8)) * width * height;
  expect(result).toEqual({ drift: { water: 0, ground: 0 }, wet: true, bytes, kept: 0 });
});

test('a lost device is an error, not a wrong answer', async () => {
  const error = await run('gpu', async (lab) => {
    const gpu = await lab.requestGpuBackend(navigator.gpu);
    const terrain = await lab.Terrain.create(
      gpu,
      lab.mapOf(8, 8, 30, () => 0),
    );
    gpu.destroy();
    return terrain.read('height').catch((error) => error.name);
  });
  expect(error).toBe('DeviceError');
});
