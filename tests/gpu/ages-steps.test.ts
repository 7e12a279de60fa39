/** What Ages gives must not depend on the step, the cell size, or who is looking. */
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { useLab } from '../support/chrome.ts';

const run = useLab();
const EVEN = {
  upliftFocus: 0,
  upliftVariety: 0,
  rockVariety: 1,
  strataContrast: 1,
  alluviumPercent: 0,
  talusAngleDeg: 85,
};

describe.each(['gpu', 'cpu'])('on the %s', (kind) => {
  test('the ground is the same bits whatever is drained or read meanwhile, and across a project', async () => {
    const outcome = await run(kind, async (lab, backend) => {
      const source = lab.hillside();
      const create = () => lab.Terrain.create(backend, source, { parameters: { sea: true, climate: true } });
      const [alone, watched, first] = [await create(), await create(), await create()];
      const moments = [(await alone.read('height')).height];
      for (let step = 0; step < 6; step++) {
        await alone.runAges(1);
        moments.push((await alone.read('height')).height);
      }

      const reads = [];
      for (let step = 0; step < 6; step++) {
        let done = false;
        const stepping = watched.runAges(1).then(() => (done = true));
        while (!done) reads.push((await watched.read('height')).height, await watched.stepper.scheduler.pause());
        await stepping;
        (await watched.drain()).destroy();
      }

      await first.runAges(3);
      const file = await lab.saveProject({ name: 'A', terrain: first, source });
      const { terrain: reopened } = await lab.openProject(backend, file);
      await reopened.runAges(3);
      const words = await lab.wordsOf(alone);
      return {
        moved: !lab.sameBits(moments[0], moments[6]),
        watched: await lab.hasWords(watched, words),
        wholeSteps: reads.every((read) => !read || moments.some((moment) => lab.sameBits(moment, read))),
        reopened: await lab.hasWords(reopened, words),
      };
    });
    expect(outcome).toEqual({ moved: true, watched: true, wholeSteps: true, reopened: true });
  });

  test('a change of wind acts on the very next step', async () => {
    const same = await run(kind, async (lab, backend) => {
      const ends = [];
      for (const windTurnDeg of [0, 180]) {
        const map = lab.mapOf(40, 32, 2000, (x, y) => 2500 * Math.exp(-(((x - 20) / 7) ** 2)) + 3 * y);
        const terrain = await lab.Terrain.create(backend, map, { parameters: { climate: true } });
        await terrain.runAges(1);
        await terrain.set({ windTurnDeg });
        await terrain.runAges(1);
        ends.push(await lab.wordsOf(terrain));
      }
      return lab.sameBits(...ends);
    });
    expect(same).toBe(false);
  });
});

test.each([1, 7, 13])('at the defaults, a plain of 96 km with a top of %d m stays a plain', async (topM) => {
  const endM = await run(
    'cpu',
    async (lab, cpu, topM) => {
      const map = lab.mapOf(48, 48, 2000, (x, y) => topM * (1 - Math.hypot(x - 24, y - 24) / 34));
      const terrain = await lab.Terrain.create(cpu, map);
      await terrain.runAges(40);
      return lab.largest((await terrain.read('height')).height);
    },
    topM,
  );
  expect(endM / topM).toBeGreaterThan(0.5);
  expect(endM / topM).toBeLessThan(2.5);
});

test.each([
  ['gpu', 1, 5000],
  ['gpu', 10, 20_000],
  ['cpu', 1, 1],
  ['cpu', 1, 2000],
  ['cpu', 10, 500_000],
  ['cpu', 30, 20_000],
])(
  'on the %s, creep wears a wave down at the analytic rate, on %d m cells with a step of %d years',
  async (kind, cellM, years) => {
    const share = await run(
      kind,
      async (lab, backend, cellM, parameters) => {
        const map = lab.mapOf(48, 8, cellM, (x) => 100 + cellM * Math.cos((Math.PI * (x + 0.5)) / 48));
        const terrain = await lab.Terrain.create(backend, map, { parameters });
        const steps = parameters.yearsPerStep === 1 ? 40 : 1;
        await terrain.runAges(steps);
        const { height } = await terrain.read('height');
        const left = (height[4 * 48 + 8] - height[4 * 48 + 39]) / (map.heights[8] - map.heights[39]);
        return -Math.log(left) / (0.01 * (Math.PI / (48 * cellM)) ** 2 * steps * parameters.yearsPerStep);
      },
      cellM,
      { ...EVEN, edges: 'closed', upliftMmPerYear: 0, incisionMmPerYear: 0, creepM2PerYear: 0.01, yearsPerStep: years },
    );
    expect(Math.abs(share - 1)).toBeLessThan(0.05);
  },
);

test.each([
  [1, 20_000],
  [10, 1e6],
  [10, 1e8],
])('creep and uplift settle to the analytic hill, on %d m cells with a step of %d years', async (cellM, years) => {
  const upliftMmPerYear = 0.1 / cellM;
  const topM = await run(
    'cpu',
    async (lab, cpu, cellM, parameters) => {
      const terrain = await lab.Terrain.create(
        cpu,
        lab.mapOf(17, 17, cellM, () => 0),
        { parameters },
      );
      await terrain.runAges(8);
      return lab.largest((await terrain.read('height')).height);
    },
    cellM,
    { ...EVEN, upliftMmPerYear, incisionMmPerYear: 0, creepM2PerYear: 0.01, yearsPerStep: years },
  );
  // Poisson's equation on a square whose sides are held at zero.
  const analyticM = (0.07367 * (16 * cellM) ** 2 * upliftMmPerYear) / 1000 / 0.01;
  expect(Math.abs(topM / analyticM - 1)).toBeLessThan(0.2);
});

test('rivers and uplift settle to the same height at any step', async () => {
  const heightsM = await run(
    'cpu',
    async (lab, cpu, parameters) => {
      const means = [];
      for (const [yearsPerStep, steps] of [
        [1e5, 80],
        [1e7, 25],
        [1e8, 8],
      ]) {
        const map = lab.mapOf(24, 24, 100, (x, y) => lab.hash(x, y, 1) / 2 ** 32);
        const terrain = await lab.Terrain.create(cpu, map, { parameters: { ...parameters, yearsPerStep } });
        await terrain.runAges(steps);
        means.push(lab.total((await terrain.read('height')).height) / 24 ** 2);
      }
      return means;
    },
    { ...EVEN, creepM2PerYear: 0, upliftMmPerYear: 0.2, incisionMmPerYear: 5 },
  );
  expect(Math.max(...heightsM) / Math.min(...heightsM)).toBeLessThan(1.2);
});

test('no float has a part in what crosses a face, so no compiler’s rounding can unbalance it', () => {
  const source = readFileSync('shaders/processes/ages/uplift-creep.wgsl', 'utf8');
  const faces = source.slice(source.indexOf('fn reach'), source.indexOf('fn column'));
  expect([faces.includes('fn slide'), faces.match(/f32|vec\df|\d\.\d/g)]).toEqual([true, null]);
});
