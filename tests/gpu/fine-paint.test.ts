/** On a map with more cells than the paint's coarse grid, a small brush still paints cell by cell. */
import { expect, test } from 'vitest';
import { useLab } from '../support/chrome.ts';

const run = useLab();

test.each(['gpu', 'cpu'])(
  'on the %s, a thin mask and a thin band of rain act only where they were painted',
  async (kind) => {
    const outcome = await run(kind, async (lab, backend) => {
      const map = lab.mapOf(4096, 12, 10, () => 50);
      const terrain = await lab.editable(backend, map, { parameters: { acceleration: 0 } });
      const line = (tool, x, more) =>
        terrain.brush({ tool, from: [x, -5], to: [x, 17], radiusCells: 2, strength: 100, seconds: 20, ...more });
      const raised = async (own) => {
        await own.brush({ tool: 'raise', from: [1000, 6], radiusCells: 60, strength: 1, seconds: 1 });
        const row = (await own.read('height')).height.subarray(6 * 4096);
        return [997, 998, 999, 1000, 1001, 1002, 1003].map((x) => row[x] > 50);
      };
      await line('mask', 1000);
      await line('rainfall', 3000, { invert: true });
      const opened = (await lab.openProject(backend, await lab.saveProject({ name: 'a', terrain, source: map })))
        .terrain;
      const [masked, reopened] = [await raised(terrain), await raised(opened)];
      await terrain.runStorm(1);
      const water = (await terrain.read('water')).water.subarray(6 * 4096);
      const wet = [2997, 2998, 2999, 3000, 3001, 3002, 3003].map((x) => water[x] > 0);
      const paintBytes = terrain.painting.paintLayer('mask').byteLength;
      for (const _ of 'abcd') await terrain.undo();
      return { masked, reopened, wet, sparse: paintBytes < 4096 * 12, undone: await raised(terrain) };
    });
    const thin = [true, true, false, false, false, true, true];
    expect(outcome).toEqual({ masked: thin, reopened: thin, wet: thin, sparse: true, undone: Array(7).fill(true) });
  },
);
