import { describe, expect, test } from 'vitest';
import { useLab } from '../support/chrome.ts';

const run = useLab();

test.each([
  ['whole', 1e9],
  ['in bands that cut through tiles', 2500],
])('skipping still tiles changes nothing, whatever disturbs them, %s', async (_, cellsPerSlice) => {
  const outcome = await run(
    'gpu',
    async (lab, gpu, cellsPerSlice) => {
      const grid = { width: 270, height: 90, cellSizeM: [10, 10] };
      // An island in the east, and a level sea floor with one steep bank.
      const heights = Float32Array.from({ length: 270 * 90 }, (_, i) => {
        const [x, y] = [i % 270, Math.floor(i / 270)];
        return Math.max(40 - 1.5 * Math.hypot(x - 215, y - 50), x < 8 && y > 78 ? -2 : -9);
      });
      const play = async (backend) => {
        const parameters = { sea: true, seaLevelM: 0, rainMmPerHour: 900, evaporationMmPerHour: 500, soilDepthM: 0.01 };
        const terrain = await lab.Terrain.create(backend, { grid, heights }, { parameters, cellsPerSlice });
        terrain.undoHistory.budgetBytes = 1e8;
        const dab = (tool, from, soon = false) =>
          terrain.editor.stroke({ tool, from, radiusCells: 3, strength: 100, seconds: 1 }, { label: tool }, soon);
        const events = [
          () => dab('raise', [63, 31]),
          () => Promise.all([terrain.runStorm(1), dab('raise', [130, 80], true), dab('rain', [128, 78], true)]),
          () => terrain.undo(),
          () => terrain.set({ seaLevelM: -20, raining: false }),
          () => dab('spring', [127, 16]),
          () => terrain.stepper.confine({ x: 100, y: 5, width: 60, height: 40 }),
          () => terrain.stepper.confine(undefined),
          () => backend.freeBackBuffer(terrain.fields.cells),
          () => terrain.set({ raining: true, rainMmPerHour: 0.001 }),
        ];
        const states = [];
        for (const event of events) {
          await terrain.runStorm(11);
          await event();
          await terrain.runStorm(7);
          for (const name of ['cells', 'axisFlow', 'diagonalFlow'])
            states.push(await backend.read(terrain.fields[name]));
        }
        const ledger = await terrain.ledger();
        await terrain.destroy();
        return { states, ledger };
      };
      const dense = await play(Object.create(gpu, { createActivity: { value: undefined } }));
      const sparse = await play(gpu);
      const differing = dense.states.flatMap((state, i) => (lab.sameBits(state, sparse.states[i]) ? [] : [i]));
      return { differing, ledgers: [dense.ledger, sparse.ledger] };
    },
    cellsPerSlice,
  );
  expect(outcome.differing).toEqual([]);
  expect(outcome.ledgers[1]).toEqual(outcome.ledgers[0]);
  expect(outcome.ledgers[1].drift).toEqual({ water: 0, ground: 0 });
});

test('a still tile is indeed skipped', async () => {
  const water = await run('gpu', async (lab, gpu) => {
    const grid = { width: 256, height: 16, cellSizeM: [10, 10] };
    const parameters = { raining: false, evaporationMmPerHour: 1000 };
    const terrain = await lab.Terrain.create(gpu, { grid, heights: new Float32Array(256 * 16) }, { parameters });
    await terrain.runStorm(18);
    // Water that is put there behind the activity's back lies untouched, until something wakes its tile.
    const { cells } = terrain.fields;
    const cell = { x: 100, y: 8, width: 1, height: 1 };
    await gpu.write({ ...cells, activity: undefined }, Uint32Array.of(0, 99_999, 0, 0), cell);
    const after = async () => (await terrain.runStorm(2)) ?? (await gpu.read(cells, cell))[1];
    const asleep = await after();
    cells.activity.wake(cell);
    return [asleep, await after()];
  });
  expect(water[0]).toBe(99_999);
  expect(water[1]).toBeLessThan(99_999);
});

describe.each(['gpu', 'cpu'])('on the %s', (kind) => {
  test('Storm in a window leaves the rest as it is, and loses nothing to brushes across its rim', async () => {
    const outcome = await run(kind, async (lab, backend) => {
      const grid = { width: 70, height: 60, cellSizeM: [10, 10] };
      const parameters = { edges: 'closed', rainMmPerHour: 2000, talusAngleDeg: 10 };
      const heights = lab.awkwardHeights(grid, 3).map((z) => z || 0);
      const terrain = await lab.Terrain.create(backend, { grid, heights }, { parameters, cellsPerSlice: 200 });
      await terrain.runStorm(20);
      await terrain.stepper.confine({ x: 20, y: 10, width: 99, height: 40 });
      const before = await backend.read(terrain.fields.cells);
      await terrain.runStorm(20);
      const after = await backend.read(terrain.fields.cells);
      const changed = [0, 0];
      for (let i = 0; i < 70 * 60; i++) {
        const inside = i % 70 >= 20 && i >= 700 && i < 3500;
        changed[Number(inside)] += Number([0, 1, 2, 3].some((word) => before[4 * i + word] !== after[4 * i + word]));
      }
      const running = terrain.runStorm(6);
      for (const from of [
        [20, 12],
        [5, 5],
        [40, 49],
        [21, 30],
        [40, 10],
      ]) {
        await new Promise((resolve) => setTimeout(resolve, 3));
        await terrain.editor.stroke({ tool: 'raise', from, radiusCells: 4, strength: 50, seconds: 1 }, {}, true);
      }
      await running;
      const refusal = await terrain.stepper.confine({ x: 66, y: 0, width: 20, height: 20 }).catch((e) => e.message);
      await terrain.stepper.confine(undefined);
      await terrain.runStorm(20);
      const { drift, water } = await terrain.ledger();
      return { changed, drift, left: water.left, refusal };
    });
    expect(outcome.changed).toEqual([0, 50 * 40]);
    expect(outcome.drift).toEqual({ water: 0, ground: 0 });
    expect(outcome.left).toBeGreaterThan(0);
    expect(outcome.refusal).toMatch(/at least 8 cells/);
  });
});
