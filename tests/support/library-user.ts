// A user's program, which the package's test type-checks where the package is installed. It is never run.
import type { Backend, Heightmap, Ledger } from 'thalweg';
import {
  drain,
  generate,
  mapRivers,
  openBackend,
  readHeightmap,
  resample,
  Terrain,
  writeGeoTiff,
  writeHeightmap,
} from 'thalweg';

const backend: Backend = await openBackend('cpu');
const world = await generate(backend, { preset: 'island', width: 64 });
const terrain = await Terrain.create(backend, world, { parameters: world.parameters });
await terrain.brush({ tool: 'raise', from: [8, 8], radiusCells: 4, strength: 10, seconds: 1 });
const { height } = await terrain.read('height');
const drainage = await drain(backend, world);
const riverMap = await mapRivers(drainage, { waterways: terrain.waterways });

export const ledger: Ledger = await terrain.ledger();
export const map: Heightmap = await readHeightmap(await writeGeoTiff(terrain.grid, height));
const half = resample(world, { width: 33, height: 33 }, { align: 'corners' });
export const file = new Blob([(await writeHeightmap(half, { format: 'png', rangeM: [0, 900] })).bytes]);
export const widthM: number = riverMap.rivers[0].widthM;

// @ts-expect-error There is no such preset.
await generate(backend, { preset: 'moon' });
// @ts-expect-error The parameter is a number.
await terrain.set({ rainMmPerHour: 'heavy' });

/** Compiles only if the lists are whole, so that no member becomes public, or goes, by accident. */
function members<T>(_: T, names: Record<keyof T, 1>): string[] {
  return Object.keys(names);
}

members(backend, { kind: 1, adapter: 1, software: 1, peakGpuBytes: 1, destroy: 1 });
members(world, { grid: 1, heights: 1, recipe: 1, parameters: 1, waterways: 1, built: 1, refused: 1 });
members(drainage, { grid: 1, parameters: 1, read: 1, features: 1, catchment: 1, destroy: 1 });
members(riverMap, { rivers: 1, lakes: 1, sites: 1, bays: 1 });
members(terrain, {
  ...{ grid: 1, parameters: 1, set: 1, biomes: 1, setBiomes: 1, waterways: 1 },
  ...{ materials: 1, setMaterials: 1, names: 1, setNames: 1 },
  ...{ runStorm: 1, stormSteps: 1, stormStepSeconds: 1, fillRivers: 1 },
  ...{ runAges: 1, agesSteps: 1, agesYears: 1, runSimple: 1, simpleTicks: 1 },
  ...{ run: 1, stamp: 1, undo: 1, redo: 1, undoBytes: 1, steps: 1, setSteps: 1, addStep: 1 },
  ...{ brush: 1, read: 1, ledger: 1, drain: 1, reset: 1, destroy: 1 },
});
