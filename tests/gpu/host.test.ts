/** What work costs the host, which is counted and not timed, and that the ways round read-backs change no result. */
import { describe, expect, test } from 'vitest';
import { useLab } from '../support/chrome.ts';

const run = useLab();

test('a stroke, an Ages step and a drainage keep to their read-backs', async () => {
  const costs = await run('gpu', async (lab, backend) => {
    const world = await lab.generate(backends.cpu, { preset: 'continent', seed: 2, width: 128 });
    const terrain = await lab.Terrain.create(backend, world, { parameters: world.parameters, undoBytes: 1e8 });
    const action = { label: 'Raise' };
    const dabs = await lab.hostCostOf(backend, async () => {
      for (const x of [40, 50, 60])
        await terrain.editor.stroke(lab.strokeOf('raise', { from: [x, 60], to: [x + 10, 60] }), action, true);
    });
    const end = await lab.hostCostOf(backend, () => terrain.editor.endStroke());
    terrain.undoBytes = 0;
    await terrain.runAges(2);
    const ages = await lab.hostCostOf(backend, () => terrain.runAges(1));
    const drain = await lab.hostCostOf(backend, async () => {
      const drainage = await lab.drain(backend, world, {
        parameters: { ...world.parameters, lakeEvaporationMmPerYear: 9000 },
      });
      await drainage.features().finally(() => drainage.destroy());
    });
    await terrain.destroy();
    return { dabs, end, ages, drain };
  });
  expect([costs.dabs.readBacks, costs.end.readBacks, costs.ages.allocations]).toEqual([0, 1, 0]);
  expect(costs.ages.readBacks).toBeLessThanOrEqual(6);
  expect(costs.drain.readBacks).toBeLessThanOrEqual(12);
});

describe.each([
  ['a software driver', true],
  ['a GPU', false],
])('laid out for %s', (_, software) => {
  test.each(['at once', 'at the end'])(
    'routing is exact after a map that needed far less, when it is checked %s',
    async (when) => {
      const outcome = await run(
        'gpu',
        async (lab, { device }, software, deferred) => {
          const grid = { width: 150, height: 131, cellSizeM: [10, 10] };
          const maps = [
            (x, y) => x + 2 * y,
            (x, y) => lab.hash(x, y, 1) % 1000,
            // One long flat, to and fro between walls.
            (x, y) => (y % 2 === 1 && x !== (y % 4 === 1 ? 0 : 149) ? 9 : y === 0 && x === 149 ? -1 : 1),
            (x, y) => 5 + ((x * y) % 7),
          ];
          let retries = 0;
          const routeAll = async (backend) => {
            const [scheduler, pool, results] = [new lab.Scheduler(backend), new lab.Pool(backend), []];
            for (const heightAt of maps) {
              const work = async (scope) => {
                const surface = await scope.field(lab.FLOATS);
                await backend.write(surface, lab.mapOf(150, 131, 10, heightAt).heights);
                const p = lab.routeUniforms({ edges: 'closed', sea: true, seaLevelM: 0 });
                const route = (checks) => lab.Network.route(scheduler, scope, grid, surface, p, { checks });
                const network = await (deferred ? lab.optimistically(route, () => retries++) : route());
                for (const field of [network.fields.filled, network.fields.routes, await network.accumulate()])
                  results.push((await backend.read(field)).join());
              };
              await lab.scoped(backend, grid, work, pool);
            }
            pool.destroy();
            return results;
          };
          const [actual, expected] = [
            await routeAll(new lab.GpuBackend(device, '', software)),
            await routeAll(backends.cpu),
          ];
          return { same: actual.map((own, index) => own === expected[index]), retries };
        },
        software,
        when === 'at the end',
      );
      expect(outcome.same).toEqual(Array(12).fill(true));
      expect(outcome.retries > 0).toBe(when === 'at the end');
    },
  );
});

test('with a GPU’s threads, every whole-grid algorithm agrees with its twin', async () => {
  const faults = await run('gpu', async (lab, { device }) => {
    const hardware = new lab.GpuBackend(device, '', false);
    const [scene] = await lab.createScenes();
    const faults = {};
    for (const { pass, trials } of lab.REGISTRY.filter(({ pass }) => pass.multiKernel)) {
      const task = lab.taskOf(pass, scene, trials(scene)[0]);
      const { maxError, tolerance } = lab.discrepancyOf(
        task,
        await lab.runTask(hardware, task),
        await lab.runTask(backends.cpu, task),
      );
      faults[pass.name] = maxError > tolerance;
    }
    return faults;
  });
  expect(Object.keys(faults).length).toBeGreaterThan(10);
  expect(Object.keys(faults).filter((name) => faults[name])).toEqual([]);
});

test('a pass that is run in strips gives what it gives whole', async () => {
  const same = await run('gpu', async (lab, backend) => {
    const map = lab.mapOf(37, 150, 5, (x, y) => lab.hash(x, y, 2) % 40);
    const results = [];
    for (const [inStrips, cellsPerSlice] of [[false], [true], [true, 400]]) {
      const terrain = await lab.Terrain.create(backend, map);
      const { grid, parameters, state } = terrain;
      const level = { stride: 1, calls: 1, share: 1 };
      const faces = await state.scope.field(lab.FACE_TABLE);
      await backend.write(faces, lab.shiftFaces(grid, parameters, level, true));
      const p = lab.shiftUniforms(parameters, level, { last: true, masked: false, seed: 1 });
      const call = lab.call(lab.upliftAndCreep, { fields: { ...terrain.fields, faces }, p });
      await new lab.Scheduler(backend, { cellsPerSlice }).run({ ...call, inStrips });
      results.push((await terrain.read('height')).height.join());
      await terrain.destroy();
    }
    return [...results.slice(1), map.heights.join()].map((own) => own === results[0]);
  });
  expect(same).toEqual([true, true, false]);
});

test('a world that is made through commands, as a worker’s is, is the same, and leaves nothing behind', async () => {
  const outcome = await run('gpu', async (lab, backend) => {
    const recipe = { preset: 'island', seed: 8, width: 64 };
    const direct = await lab.generate(backend, recipe);
    const before = backend.memory.bytes;
    const host = new lab.BackendHost(backend);
    const remote = new lab.RemoteBackend((commands) => host.execute(structuredClone(commands)), '', true);
    const { heights } = await lab.generate(remote, recipe);
    await host.close();
    return { same: heights.join() === direct.heights.join(), left: backend.memory.bytes - before };
  });
  expect(outcome).toEqual({ same: true, left: 0 });
});

describe.each(['gpu', 'cpu'])('on the %s', (kind) => {
  test('a parameter that is set during a run acts on the very next step', async () => {
    const rainM3 = await run(kind, async (lab, backend) => {
      const rainOf = async (steps, onProgress) => {
        const terrain = await lab.Terrain.create(backend, lab.hillside());
        await terrain.runStorm(steps, { onProgress: (done) => onProgress?.(terrain, done) });
        return (await terrain.ledger()).water.rain;
      };
      return [await rainOf(5), await rainOf(40, (terrain, done) => done === 5 / 40 && terrain.set({ raining: false }))];
    });
    expect(rainM3[0]).toBeGreaterThan(0);
    expect(rainM3[1]).toBe(rainM3[0]);
  });

  test('a window carries the river that flows into it, and keeps the lake that it cuts', async () => {
    const [whole, part] = await run(kind, async (lab, backend) => {
      // A valley that falls to the south, with a lake from row 44 to row 64.
      const valley = (x, y) =>
        60 - 0.3 * y + 0.8 * Math.abs(x - 16) - 9 * Math.max(1 - Math.hypot((x - 16) / 9, (y - 54) / 11) ** 2, 0);
      const results = [];
      for (const window of [undefined, { x: 4, y: 24, width: 24, height: 30 }]) {
        const terrain = await lab.Terrain.create(backend, lab.mapOf(32, 80, 10, valley), {
          parameters: { acceleration: 1, rainMmPerHour: 600 },
        });
        await terrain.fillRivers();
        await terrain.runStorm(60);
        await terrain.stepper.confine(window);
        await terrain.runStorm(150);
        const { water } = await terrain.read('water');
        const across = (row) => water.subarray(32 * row + 10, 32 * row + 22).reduce((sum, depth) => sum + depth);
        results.push({ river: across(34), lake: water[32 * 52 + 16], drift: (await terrain.ledger()).drift });
        await terrain.destroy();
      }
      return results;
    });
    expect(part.drift).toEqual({ water: 0, ground: 0 });
    expect(Math.abs(part.river / whole.river - 1)).toBeLessThan(0.1);
    expect(whole.lake).toBeGreaterThan(3);
    expect(Math.abs(part.lake / whole.lake - 1)).toBeLessThan(0.1);
  });
});
