import { describe, expect, test, vi } from 'vitest';
import { vec3d } from 'wgpu-matrix';
import { CpuBackend } from '../../src/compute/cpu/backend.ts';
import { overridingSide } from '../../src/generation/tectonics/features.ts';
import { PlateGrid } from '../../src/generation/tectonics/plate-grid.ts';
import { generate } from '../../src/generation/world/generate.ts';
import { levelsOf } from '../../src/generation/world/levels.ts';
import { linkOf, recipeOf } from '../../src/generation/world/link.ts';
import { checkMemory } from '../../src/generation/world/memory.ts';
import { planWorld } from '../../src/generation/world/plan.ts';
import { PRESETS } from '../../src/generation/world/presets.ts';
import { completeRecipe } from '../../src/generation/world/recipe.ts';
import { checkRecipe, readRecipe } from '../../src/generation/world/recipe-file.ts';
import { readSketch } from '../../src/generation/world/sketch.ts';
import { largest, total } from '../support/maps.ts';
import { percentile } from '../support/measures.ts';

const mean = (values) => total(values) / values.length;
const { belt } = PRESETS.continent;

describe.each([2, 8, 9])('the continent of seed %i', (seed) => {
  const made = generate(new CpuBackend(), {
    preset: 'continent',
    seed,
    width: 128,
    parameters: { landPercent: 35, plates: 9 },
  });
  const heightAt = ({ plan: { plateGrid }, heights }, point) => {
    const [x, y] = plateGrid.locate(point).map((cell) => Math.min(Math.max(Math.floor((cell + 0.5) / 2), 0), 127));
    return heights[128 * y + x];
  };

  test('has its ranges where continents close', async () => {
    const world = await made;
    const { plateGrid, plates, edges } = world.plan;
    const colliding = edges.filter(
      (edge) => edge.closing > 0.6 && overridingSide(plateGrid, plates, edge, belt).continents === 2,
    );
    expect(colliding.length).toBeGreaterThan(30);
    const land = world.heights.filter((height) => height > 0);
    expect(mean(colliding.map(({ at }) => heightAt(world, at)))).toBeGreaterThan(2 * percentile(land, 0.5));
    expect([largest(land), land.length / 128 ** 2]).toEqual([5200, expect.closeTo(0.35, 1)]);
  });

  test('has its trenches on the side that sinks', async () => {
    const world = await made;
    const { plateGrid, plates, edges, features } = world.plan;
    const beside = (values, way) =>
      mean(
        edges.flatMap((edge) => {
          const { side, continents } = overridingSide(plateGrid, plates, edge, belt);
          const point = plateGrid.walk(edge.at, edge.normal, way * side * belt);
          return edge.closing > 0.3 && continents === 1 ? values(point) : [];
        }),
      );
    const trench = (point) => plateGrid.sample(features.trenches, point);
    const height = (point) => heightAt(world, point);
    expect(beside(trench, -0.3)).toBeGreaterThan(5 * beside(trench, 0.6));
    expect([beside(height, -0.4) < -500, beside(height, 1.2) > 200]).toEqual([true, true]);
  });

  test('keeps its rifted land on the map', async () => {
    const { plan, heights } = await made;
    const border = heights.filter((_, i) => [i % 128, i >> 7].some((cell) => cell === 0 || cell === 127));
    expect(largest(border)).toBeLessThan(0);
    expect(plan.continents.fragments.some(({ turn }) => vec3d.length(turn) > 1e-3)).toBe(true);
  });
});

test('the speed of closing changes along a boundary', async () => {
  const { edges } = await planWorld(completeRecipe({ preset: 'continent', seed: 2 }), { width: 128, height: 128 });
  const pairs = new Set(edges.map(({ plates }) => `${plates}`));
  const spans = [...pairs].map((pair) => {
    const closings = edges.filter(({ plates }) => `${plates}` === pair).map(({ closing }) => closing);
    return Math.max(...closings) - Math.min(...closings);
  });
  expect(percentile(spans, 0.5)).toBeGreaterThan(0.2);
});

test('a planet’s east and west edges join, and its poles are not pinched', async () => {
  const { heights, grid } = await generate(new CpuBackend(), { preset: 'planet', seed: 2, width: 256 });
  const rows = [...Array(128).keys()];
  const step = (a, b) => mean(rows.map((y) => Math.abs(heights[256 * y + a] - heights[256 * y + b])));
  expect(rows.filter((y) => heights[256 * y] > 0).length).toBeGreaterThan(4);
  expect(step(255, 0)).toBeLessThan(1.3 * Math.max(step(254, 255), step(0, 1)));
  // A cell at a pole is an eightieth as wide as one at the equator, so the ground must change far less across it.
  const along = (y) =>
    mean(heights.subarray(256 * y, 256 * y + 255).map((z, x) => Math.abs(z - heights[256 * y + x + 1])));
  expect(Math.max(along(0), along(127))).toBeLessThan(0.1 * along(64));
  expect(grid.georeference).toMatchObject({ origin: [-180, 90], step: [360 / 256, 180 / 128], frame: 'degrees' });
});

test('a world follows its sketch', async () => {
  const sketch = ['ssssssss', 'sllllmms', 'sllllmms', 'ssssssss', 'ssssssss', 'sllsssss', 'sllsssss', 'ssssssss'];
  const { heights } = await generate(new CpuBackend(), { width: 64, sketch });
  const under = (letter) => heights.filter((_, i) => sketch[i >> 9][(i & 63) >> 3] === letter);
  const landShare = (letter) => mean(under(letter).map((height) => height > 0));
  expect([landShare('s') < 0.08, landShare('l') > 0.8, landShare('m') > 0.8]).toEqual([true, true, true]);
  expect(mean(under('m'))).toBeGreaterThan(3 * mean(under('l')));
});

test('every size starts from the same level', () => {
  expect([64, 512, 1000, 8192].map((side) => levelsOf({ width: side, height: side })[0])).toEqual(
    Array(4).fill({ width: 128, height: 128 }),
  );
});

test('a link gives its recipe back', () => {
  const recipe = completeRecipe({
    preset: 'canyon',
    seed: 'a&b=c #💧+%',
    width: 300,
    height: 200,
    parameters: { plates: 7 },
    sketch: ['ssssl..m', '........'],
  });
  expect(recipeOf(linkOf(recipe), 64)).toEqual(recipe);
  expect(recipeOf('preset=planet&seed=8', 64)).toMatchObject({ seed: '8', width: 64, height: 32 });
});

test('a recipe or a link of version 1 gets the values that its preset had, and keeps those that it gave', () => {
  const first = { extentKm: 1500, landPercent: 20, plates: 9 };
  expect(recipeOf('preset=continent&landPercent=20', 64).parameters).toMatchObject(first);
  for (const version of ['', '"version": 1,'])
    expect(
      readRecipe(`{${version} "preset": "continent", "parameters": {"landPercent": 20}}`).recipe.parameters,
    ).toEqual(first);
  expect(checkRecipe({ preset: 'mountains' }).parameters).toMatchObject({ mountainHeightM: 3800, reliefPercent: 85 });
  expect(recipeOf('preset=continent&version=2', 64).parameters).toEqual(PRESETS.continent.parameters);
  expect(readRecipe('{"version": 2, "preset": "continent"}').recipe).toEqual({ preset: 'continent' });
});

test.each([
  ['preset=moon', /preset cannot be "moon".*island or mountains/],
  ['width=9000', /9000×9000.*8 to 8192/],
  ['preset=planet&width=64&height=64', /twice as wide/],
  ['version=3', /version is "3". Update/],
  ['plates=2.5', /plates cannot be 2.5.*whole number/],
  ['sketch=99999999s', /1 to 256/],
])('the link %s is refused', (link, message) => expect(() => recipeOf(link, 64)).toThrow(message));

test('a sketch is read as people save it, and a fault is placed', () => {
  expect(readSketch('\uFEFFS S L\r\n\r\n.\tm l\r\n')).toEqual(['ssl', '.ml']);
  expect(() => readSketch('ssl\nsxl')).toThrow(/Row 2.*"x" at letter 2/);
  expect(() => readSketch('ssl\nsl')).toThrow(/Row 2.*2 letters, but the first has 3/);
});

test('a size that does not fit is refused with the largest that does, and nothing is left held', async () => {
  let held = 0;
  const backend = {
    software: true,
    finish: async () => {},
    async createField({ format }, width, height) {
      const bytes = width * height * (format.startsWith('rgba') ? 16 : 4);
      if (held + bytes > 2 ** 30) throw new Error('Out of memory.');
      held += bytes;
      return {
        destroy() {
          held -= bytes;
        },
      };
    },
  };
  await expect(checkMemory(backend, { width: 8192, height: 8192 })).rejects.toThrow(/8192×8192.*fits now is 4096×4096/);
  await checkMemory(backend, { width: 4096, height: 4096 });
  expect(held).toBe(0);
});

test('the plates do not hang on the last bit of a sine, in which Chrome and Node differ', async () => {
  const recipe = completeRecipe({ preset: 'archipelago', seed: 'x', width: 96 });
  const plan = async () => {
    const { plates, features } = await planWorld(recipe, new PlateGrid({ width: 96, height: 96 }, false));
    return [plates.ids, features.ranges];
  };
  const [ids, ranges] = await plan();
  const { sin } = Math;
  Math.sin = (angle) => sin(angle) * (sin(1e4 * angle) > 0 ? 1 + Number.EPSILON : 1);
  try {
    const [otherIds, otherRanges] = await plan();
    expect(largest(ids, (id, cell) => Math.abs(id - otherIds[cell]))).toBe(0);
    expect(largest(ranges, (range, cell) => Math.abs(range - otherRanges[cell]))).toBeLessThan(1e-6);
  } finally {
    Math.sin = sin;
  }
});

test('a world can be cancelled while its plates are planned, before anything is carved', async () => {
  const controller = new AbortController();
  const backend = new CpuBackend();
  const begin = vi.spyOn(backend, 'begin');
  setTimeout(() => controller.abort(new Error('Enough')));
  await expect(generate(backend, { width: 64 }, { signal: controller.signal })).rejects.toThrow('Enough');
  expect(begin).not.toHaveBeenCalled();
});
