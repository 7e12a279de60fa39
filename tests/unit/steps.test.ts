/** A map is what its steps make of its source, however it got there. */
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { atSize, build, openProject, resize, saveProject, Terrain } from '../../src/api/index.ts';
import { CpuBackend } from '../../src/compute/cpu/backend.ts';
import { fractal } from '../../src/core/noise.ts';
import { resample } from '../../src/domain/resample.ts';
import { packed, unpackInto } from '../../src/engine/history/planes.ts';
import { MAX_STEPS } from '../../src/engine/steps/step.ts';
import { largest, mapOf, total } from '../support/maps.ts';

const backend = new CpuBackend();
/** 2 km square, falling to the south. */
const hills = (side = 64) =>
  mapOf(side, side, 2000 / side, (x, y) => {
    const [u, v] = [(x + 0.5) / side, (y + 0.5) / side];
    return 600 - 200 * v + 70 * fractal(3 * u, 3 * v, 4, 0.5, 3);
  });
const terrainOf = (map = hills(), undoBytes = 1e8) => Terrain.create(backend, map, { undoBytes });
const heightsOf = async (terrain) => (await terrain.read('height')).height;
const gapM = (a, b) => largest(a, (z, i) => Math.abs(z - b[i]));

const STEPS = [
  {
    type: 'ridge',
    path: [
      [300, 300, 700],
      [500, 1700, 800],
    ],
    widthM: 600,
  },
  {
    type: 'valley',
    path: [
      [1300, 1900],
      [1200, 200],
    ],
  },
  { type: 'erode', model: 'ages', years: 30_000 },
  {
    type: 'strokes',
    strokes: [
      {
        tool: 'smooth',
        radiusM: 200,
        strength: 50,
        path: [
          [400, 900, 0],
          [900, 1000, 0.1],
        ],
      },
    ],
  },
  { type: 'stamp', shape: 'mesa', mode: 'raise', at: [1600, 1500], radiusM: 250, heightM: 90 },
  { type: 'strokes', strokes: [{ tool: 'hardness', radiusM: 300, strength: 90, path: [[1000, 1000, 0.4]] }] },
  { type: 'terrace', count: 5, sharpnessPercent: 30 },
  {
    type: 'plateau',
    outline: [
      [1500, 500],
      [1800, 500],
      [1700, 800],
    ],
    levelM: 480,
  },
  { type: 'erode', model: 'rockfall', years: 2000 },
  {
    type: 'lake',
    outline: [
      [900, 600],
      [1300, 600],
      [1250, 1000],
      [950, 950],
    ],
    levelM: 450,
  },
  {
    type: 'road',
    path: [
      [100, 1200],
      [1900, 1300],
    ],
  },
];

test('any edit of the list, and any Undo, gives the bits that a fresh build does, with a cache of any size', async () => {
  const place = fc.nat(STEPS.length - 1);
  const edit = fc.tuple(fc.constantFrom('add', 'delete', 'hide', 'swap', 'undo', 'redo'), place, place);
  const property = fc.asyncProperty(
    fc.array(edit, { minLength: 6, maxLength: 10 }),
    fc.constantFrom(0, 1e5, 1e8),
    async (edits, bytes) => {
      const terrain = await terrainOf(hills(32), bytes);
      await terrain.setSteps(STEPS.slice(0, 8));
      for (const [kind, a, b] of edits) {
        const steps = [...terrain.steps];
        const [i, j] = [a % steps.length, b % steps.length];
        if (kind === 'undo' || kind === 'redo') await terrain[kind]();
        else if (kind === 'add' || steps.length === 0) await terrain.setSteps(steps.toSpliced(i || 0, 0, STEPS[b]));
        else if (kind === 'delete') await terrain.setSteps(steps.toSpliced(i, 1));
        else if (kind === 'hide') await terrain.setSteps(steps.with(i, { ...steps[i], hidden: !steps[i].hidden }));
        else await terrain.setSteps(steps.with(i, steps[j]).with(j, steps[i]));
        const fresh = await terrainOf(hills(32), 0);
        await fresh.setSteps(JSON.parse(JSON.stringify(terrain.steps)));
        const layers = ['height', 'water', 'soil', 'debris'];
        expect(await terrain.read(...layers)).toEqual(await fresh.read(...layers));
        expect((await terrain.ledger()).drift).toEqual({ water: 0, ground: 0 });
        expect(terrain.undoHistory.bytes).toBeLessThanOrEqual(bytes);
      }
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 12 });
});

test('only what follows an edit is done again, and a local step only under itself', async () => {
  const terrain = await terrainOf(hills(192));
  await terrain.setSteps(STEPS.slice(0, 5));
  const [plans, rects] = [[], []];
  const change = (index, keys) =>
    terrain.evaluator.edit(
      (steps) => steps.with(index, { ...steps[index], ...keys }),
      {},
      { onPlan: (steps) => plans.push(steps.map(({ type }) => type)) },
    );
  terrain.onChange = (rect) => rects.push(rect.width * rect.height);
  await change(4, { at: [1500, 1500] });
  expect(Math.max(...rects)).toBeLessThan(192 ** 2 / 4);
  await change(0, { name: 'The crest' });
  await change(1, { widthM: 400 });
  expect(plans).toEqual([['stamp'], [], ['valley', 'erode', 'strokes', 'stamp']]);
});

test('what is done directly becomes steps, which give the same map again', async () => {
  const terrain = await terrainOf();
  const stroke = { tool: 'raise', from: [10, 10], to: [30, 20], radiusCells: 6, strength: 50, seconds: 0.2 };
  for (const tool of ['raise', 'raise', 'flatten', 'mask', 'spring']) await terrain.brush({ ...stroke, tool });
  await terrain.stamp({
    picture: { width: 2, height: 1, values: Float32Array.of(0.3, 1) },
    at: [40, 40],
    radiusCells: 9,
    heightM: 50,
  });
  await terrain.rivers.add(
    [
      [50, 5],
      [52, 58],
    ],
    { seed: 1 },
  );
  await terrain.runAges(1);
  await terrain.set({ upliftMmPerYear: 3 });
  await terrain.runAges(1);
  await terrain.fillRivers();
  await terrain.runStorm(5);
  expect(terrain.steps.map((step) => step.strokes?.length ?? step.model ?? step.type)).toEqual([
    2,
    1,
    1,
    1,
    'stamp',
    'river',
    'ages',
    'fill-rivers',
    'storm',
  ]);
  const again = await terrainOf();
  await again.setSteps(JSON.parse(JSON.stringify(terrain.steps)));
  expect(gapM(await heightsOf(again), await heightsOf(terrain))).toBeLessThan(0.02);
  expect([again.clock, again.painting.springs]).toEqual([terrain.clock, terrain.painting.springs]);
});

test.each([
  [{ type: 'hill' }, /^Step 2: type cannot be "hill"/],
  [null, /^Step 2: it must be an object/],
  [{ ...STEPS[0], widthM: -1 }, /^Step 2 \(ridge\): widthM cannot be -1/],
  [{ ...STEPS[0], width: 5 }, /^Step 2 \(ridge\): it has no key "width"/],
  [
    {
      type: 'ridge',
      path: [
        [0, 0],
        [1, '2'],
      ],
    },
    /^Step 2 \(ridge\): path\[1\]\[1\] must be a number/,
  ],
  [
    {
      type: 'ridge',
      path: [
        [5, 5],
        [5, 5],
      ],
    },
    /path must have 2 points in different places/,
  ],
  [
    {
      type: 'lake',
      outline: [
        [0, 0],
        [9, 9],
      ],
    },
    /outline must be a list of 3 to 500 points/,
  ],
  [
    {
      type: 'road',
      path: [
        [9000, 0],
        [9500, 9],
      ],
    },
    /path lies off the map, whose x runs from 0 to 2000/,
  ],
  [{ type: 'erode', years: 1e13 }, /years cannot be .* more than 1000000 steps/],
  [{ type: 'erode', years: 1, hours: 1 }, /hours cannot stand beside years/],
  [{ type: 'erode', settings: { concavity: 7 } }, /settings is wrong. concavity cannot be 7/],
  [
    { type: 'stamp', at: [9, 9], picture: { width: 2, height: 2, range: [0, 1], values: 'AA==' } },
    /picture must have two bytes/,
  ],
  [{ type: 'river', path: [[900, 900]] }, /^Step 2 \(river\): This map has no sea/],
])('the bad step %j is named, and changes nothing', async (step, message) => {
  const terrain = await terrainOf();
  await terrain.setSteps([STEPS[1]]);
  const [{ steps }, before] = [terrain, await heightsOf(terrain)];
  await expect(terrain.setSteps([STEPS[0], step])).rejects.toThrow(message);
  expect([terrain.steps, await heightsOf(terrain), terrain.undoHistory.actions.undo.length]).toEqual([
    steps,
    before,
    1,
  ]);
});

test('a list past the limit is refused, and one that reaches it by itself becomes the start', async () => {
  const terrain = await terrainOf(hills(16));
  await expect(terrain.setSteps(Array(MAX_STEPS + 1).fill(STEPS[0]))).rejects.toThrow(/the limit is 10000/);
  await terrain.setSteps([STEPS[0], ...Array(MAX_STEPS - 1).fill({ ...STEPS[4], hidden: true })]);
  const before = await heightsOf(terrain);
  await terrain.runAges(1);
  expect(terrain.steps).toHaveLength(1);
  await terrain.setSteps([]);
  expect(gapM(await heightsOf(terrain), before)).toBeLessThan(1e-4);
});

test.each([0, 1e8])('cancelling in the middle of a run puts the map back, with a cache of %d bytes', async (bytes) => {
  const terrain = await terrainOf(hills(), bytes);
  await terrain.setSteps(STEPS.slice(0, 4));
  const [{ steps, parameters }, before, controller] = [terrain, await heightsOf(terrain), new AbortController()];
  const job = { signal: controller.signal, onProgress: (done) => done > 0.3 && controller.abort() };
  await expect(terrain.setSteps(steps.slice(1), job)).rejects.toThrow(/abort/);
  expect([terrain.steps, terrain.parameters, await heightsOf(terrain)]).toEqual([steps, parameters, before]);
});

test('a project opens with its ground and its steps, and they can still be changed', async () => {
  const source = hills();
  const terrain = await terrainOf(source);
  await terrain.setSteps(STEPS);
  await terrain.stamp({
    picture: { width: 3, height: 1, values: Float32Array.of(0, 1, 0.5) },
    at: [9, 9],
    radiusCells: 5,
    heightM: 9,
  });
  const opened = (await openProject(backend, await saveProject({ name: 'a', terrain, source }))).terrain;
  expect([opened.steps, await heightsOf(opened)]).toEqual([
    JSON.parse(JSON.stringify(terrain.steps)),
    await heightsOf(terrain),
  ]);
  for (const own of [terrain, opened]) await own.setSteps(own.steps.slice(1));
  expect(await heightsOf(opened)).toEqual(await heightsOf(terrain));
});

test('another working size keeps the steps, what was set by hand and Undo, and is the same terrain', async () => {
  const source = hills();
  const terrain = await terrainOf(source);
  await terrain.setSteps(STEPS);
  await terrain.set({ concavity: 0.6 });
  const { terrain: larger } = await resize(backend, { name: 'a', terrain, source }, { width: 128, height: 128 });
  expect([larger.steps, larger.parameters.concavity]).toEqual([terrain.steps, 0.6]);
  const before = await heightsOf(terrain);
  for (const own of [larger, await atSize(terrain, { width: 192, height: 192 })]) {
    const { heights } = resample({ grid: own.grid, heights: await heightsOf(own) }, terrain.grid);
    const reliefM = largest(before) + largest(before, (z) => -z);
    expect(Math.sqrt(total(heights, (z, i) => (z - before[i]) ** 2) / before.length) / reliefM).toBeLessThan(0.02);
  }
  await larger.undo();
  expect(larger.parameters.concavity).toBe(0.45);
  await larger.undo();
  expect([larger.steps, larger.agesYears]).toEqual([[], 0]);
});

test('a quarter of an hour of Storm cuts as much at any size', async () => {
  const cuts = [];
  for (const side of [32, 64, 128]) {
    const terrain = await terrainOf(hills(side), 0);
    await terrain.addStep({ type: 'erode', model: 'storm', hours: 0.25 });
    const { heights } = hills(side);
    cuts.push(total(await heightsOf(terrain), (z, i) => Math.max(heights[i] - z, 0)) / side ** 2);
  }
  expect(Math.max(...cuts) / Math.min(...cuts)).toBeLessThan(1.25);
});

test('another seed has the same steps', async () => {
  const recipe = {
    preset: 'mountains',
    width: 32,
    parameters: { extentKm: 2, mountainHeightM: 700 },
    steps: [STEPS[7]],
  };
  const [a, b] = [await build(backend, { ...recipe, seed: 1 }), await build(backend, { ...recipe, seed: 2 })];
  const [one, other] = [await heightsOf(a.terrain), await heightsOf(b.terrain)];
  expect([one[22 * 32 + 26], other[22 * 32 + 26]]).toEqual([480, 480]);
  expect(gapM(one, other)).toBeGreaterThan(10);
});

test('a packed plane unpacks to the same words', () => {
  const words = fc.uint32Array({ minLength: 1, maxLength: 50 });
  const property = fc.property(words, fc.nat(31), (given, shift) => {
    const [own, back] = [given.map((word) => word >> shift), new Uint32Array(given.length)];
    unpackInto(back, 0, 1, packed(own));
    expect(back).toEqual(own);
  });
  fc.assert(property, { seed: 1 });
});
