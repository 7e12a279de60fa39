import fc from 'fast-check';
import { expect, test } from 'vitest';
import { build, exportTerrain } from '../../src/api/index.ts';
import { makeName } from '../../src/cartography/toponyms.ts';
import { CpuBackend } from '../../src/compute/cpu/backend.ts';
import { readRecipe, writeRecipe } from '../../src/generation/world/recipe-file.ts';
import { filesOf } from '../support/export.ts';

test('made-up names are plain words, and none comes twice', () => {
  const property = fc.property(fc.integer(), fc.constantFrom('town', 'river', 'range'), (seed, kind) => {
    const names = new Set<string>();
    for (let count = 0; count < 200; count++) names.add(makeName(kind, seed, count % 7, names));
    expect([names.size, [...names].filter((name) => !/^[A-Z][a-z]+( [A-Z][a-z]+)?$/.test(name))]).toEqual([200, []]);
  });
  fc.assert(property, { seed: 1, numRuns: 20 });
});

test('a map has towns, rivers and ranges by its seed, or its own from a recipe', async () => {
  const { terrain, recipe } = await build(new CpuBackend(), { seed: 8, width: 48 });
  const names = async (own = terrain) => {
    const files = await filesOf(exportTerrain(own, { layers: ['names'] }));
    return JSON.parse(new TextDecoder().decode(files['names.geojson'])).features.map(({ properties }) => properties);
  };
  const first = await names();
  expect([new Set(first.map(({ kind }) => kind)), await names()]).toEqual([new Set(['town', 'river', 'range']), first]);
  await terrain.setNames({ seed: 2 });
  expect((await names()).filter(({ name }, index) => name === first[index].name)).toEqual([]);

  const own = { places: [{ kind: 'town', name: 'Åby "1"', at: [9000, 9000] }] };
  await expect(terrain.setNames({ places: [{ ...own.places[0], name: ' ' }] })).rejects.toThrow(
    /places › 1 › name must not be empty/,
  );
  const file = writeRecipe({ ...recipe, width: 32, height: 32 }, {}, [], { names: own, materials: terrain.materials });
  expect(readRecipe(file).cartography).toEqual({ names: own, materials: terrain.materials });
  const { thalweg: _, version: __, ...written } = JSON.parse(file);
  expect(await names((await build(new CpuBackend(), written)).terrain)).toEqual([{ kind: 'town', name: 'Åby "1"' }]);
});
