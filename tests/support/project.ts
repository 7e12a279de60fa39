import { createHash } from 'node:crypto';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { Terrain } from '../../src/engine/terrain.ts';
import { completeRecipe } from '../../src/generation/world/recipe.ts';
import { mapOf } from './maps.ts';

/** A map with some of everything that a project keeps. */
export async function workedMap(backend) {
  const { grid, heights } = mapOf(45, 40, 30, (x, y) => (x === 3 && y === 3 ? NaN : 70 - 2 * y + 0.37 * Math.sin(x)));
  const georeference = {
    origin: [340620, 3800000],
    step: [30, 30],
    frame: 'projected',
    geoKeys: { ProjectedCSTypeGeoKey: 32611 },
    nodata: -9999,
  };
  const source = { grid: { ...grid, georeference }, heights };
  const biomes = { biomes: [{ name: 'Heath', colour: '#aa66aa', temperatureC: [-99, 99], waterMmPerYear: [0, 1e6] }] };
  const terrain = await Terrain.create(backend, source, { biomes, parameters: { riverAreaM2: 1e9 } });
  await terrain.set({ sea: true, seaLevelM: 1 });
  await terrain.rivers.add(
    [
      [20, 6],
      [24, 37],
    ],
    { seed: 1 },
  );
  for (const [index, tool] of ['raise', 'mask', 'uplift', 'hardness', 'rainfall', 'spring'].entries())
    await terrain.brush({ tool, from: [8 + 5 * index, 12], radiusCells: 4, strength: 50, seconds: 0.1 });
  await terrain.runAges(1);
  await terrain.runStorm(9);
  const recipe = completeRecipe({ seed: 'any <text>', width: 45, height: 40, sketch: ['sl', 'm.'] });
  return {
    name: 'Vallée <1>',
    terrain,
    source,
    recipe,
    plates: { width: 2, height: 2, codes: Uint8Array.of(1, 2, 3, 255) },
  };
}

/** All of a map that a person could notice, with each array as a hash. */
export async function digestOf({ name, terrain, source, recipe, plates }) {
  const hash = (values) =>
    createHash('sha1')
      .update(new Uint8Array(values.buffer, values.byteOffset, values.byteLength))
      .digest('hex');
  const { springs, ...paintLayers } = terrain.state.painting.save();
  const arrays = {
    ...(await terrain.read('height', 'water', 'sediment', 'soil')),
    ...paintLayers,
    opened: source.heights,
    plates: plates.codes,
  };
  const { grid, parameters, biomes, stormSteps, agesSteps, agesYears, scale, waterways } = terrain;
  const rivers = waterways.courses.map(({ kind, handles, patch }) => ({
    kind,
    handles,
    cuts: [...patch.tiles].map(([tile, cut]) => [tile, hash(cut)]),
  }));
  const hashes = Object.fromEntries(Object.entries(arrays).map(([own, values]) => [own, hash(values)]));
  return {
    ...hashes,
    name,
    grid,
    scale,
    parameters,
    biomes,
    stormSteps,
    agesSteps,
    agesYears,
    springs,
    rivers,
    recipe,
  };
}

/** A project file as another version would have written it. */
export function withVersion(file, version) {
  const entries = unzipSync(file);
  const manifest = JSON.stringify({ ...JSON.parse(strFromU8(entries['project.json'])), version });
  return zipSync({ ...entries, 'project.json': strToU8(manifest) }, { level: 0 });
}
