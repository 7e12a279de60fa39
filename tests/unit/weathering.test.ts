/** The bends, ravines and aprons of a world, on ground whose right answer is known. */
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CpuBackend } from '../../src/compute/cpu/backend.ts';
import { FLOATS } from '../../src/compute/field.ts';
import { call } from '../../src/compute/pass.ts';
import { Scheduler } from '../../src/compute/scheduler.ts';
import { scoped } from '../../src/compute/scope.ts';
import { COARSER } from '../../src/domain/lookup.ts';
import { Network, routeUniforms } from '../../src/drainage/network.ts';
import { LANES } from '../../src/generation/refine/level.ts';
import { aprons } from '../../src/generation/world/aprons.ts';
import { ravines, thalwegs } from '../../src/generation/world/ravines.ts';
import { warp } from '../../src/generation/world/warp.ts';
import { largest, mapOf } from '../support/maps.ts';

const SIDE = 49;

/** The heights that some work leaves, on cells of 50 m. */
function after(heightAt, work) {
  const [backend, { grid, heights }] = [new CpuBackend(), mapOf(SIDE, SIDE, 50, heightAt)];
  return scoped(backend, grid, async (scope) => {
    const surface = await scope.filled(FLOATS, SIDE, heights.slice());
    await work({ scheduler: new Scheduler(backend), scope, grid, surface, heights });
    const own = await backend.read(surface);
    return { at: (x, y) => own[y * SIDE + x], changes: own.map((z, i) => z - heights[i]) };
  });
}

async function cutRavines({ scheduler, scope, grid, surface }) {
  const network = await Network.route(scheduler, scope, grid, surface, routeUniforms({ edges: 'open', sea: false }));
  // Only the middle column has the catchment for one.
  const areas = new Float32Array(SIDE ** 2).map((_, i) => (i % SIDE === 24 ? 1e12 : 0));
  const fields = {
    ...network.fields,
    lines: await scope.field(LANES),
    discharge: await scope.filled(FLOATS, SIDE, areas),
  };
  const sizes = { cellM: 50, provinceCells: 40, headM2: 1, steepening: 1, depthM: 1e3, fall: 0.2, bankCells: 4 };
  await network.run(call(thalwegs, { fields, p: { ...network.p, ...sizes, widening: 0, channelM: 0 } }));
  await network.run(call(ravines, { fields, p: network.p }));
}

test('a ravine is a V, as deep as its share of the fall, and a gentle stream cuts none', async () => {
  const { changes } = await after((_, y) => 3000 - 25 * y, cutRavines);
  const across = [...changes.subarray(20 * SIDE + 19, 20 * SIDE + 30)];
  expect(across).toEqual(across.map((_, i) => expect.closeTo(-30 * Math.max(1 - Math.abs(i - 5) / 4, 0), 2)));
  expect(largest((await after((_, y) => 3000 - y, cutRavines)).changes, Math.abs)).toBe(0);
});

test('an apron evens out the foot of a slope, and leaves its crest and its lowest ground as they were', async () => {
  const p = { seaLevelM: 0, stride: 4, blurCells: 1.5, buriedM: 50, share: 1 };
  const { at, changes } = await after(
    (x, y) => 1000 + 400 * Math.cos((x * Math.PI) / 12) + 5 * (-1) ** y,
    ({ scheduler, surface }) => scheduler.run(call(aprons, { fields: { surface }, p })),
  );
  expect(Math.abs(at(9, 24) - at(9, 25))).toBeLessThan(0.1);
  expect(changes[25 * SIDE + 12]).toBe(0);
  expect(changes[24 * SIDE + 24]).toBe(0);
});

test('a warp moves a plane by no more than its shift, and leaves the edges where they are', () =>
  fc.assert(
    fc.asyncProperty(fc.nat(), async (seed) => {
      const p = { wrap: 0, seed, sourceSize: [SIDE, SIDE], shift: 2, spacing: 12 };
      const { changes } = await after(
        (x) => x,
        async ({ scheduler, scope, surface, heights }) =>
          scheduler.run(call(warp, { fields: { surface, source: await scope.filled(COARSER, SIDE, heights) }, p })),
      );
      expect(largest(changes, Math.abs)).toBeGreaterThan(0.5);
      // The octaves' amplitudes sum to 1.4.
      expect(largest(changes, Math.abs)).toBeLessThan(2 * 1.4);
      expect(largest(changes, (change, i) => (i % SIDE === 0 ? Math.abs(change) : 0))).toBeLessThan(1e-5);
    }),
    { seed: 1, numRuns: 10 },
  ));
