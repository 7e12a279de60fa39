// Makes an island, rains on it, and writes island.tif.
import { writeFile } from 'node:fs/promises';
import { generate, openBackend, Terrain, writeGeoTiff } from 'thalweg';

const backend = await openBackend();
const world = await generate(backend, { preset: 'island', seed: 'any text', width: 128 });
const terrain = await Terrain.create(backend, world, { parameters: world.parameters });
await terrain.set({ rainMmPerHour: 400 });
await terrain.runStorm(100);
const { height } = await terrain.read('height');
await writeFile('island.tif', await writeGeoTiff(terrain.grid, height));

const { water, drift } = await terrain.ledger();
console.log(`${backend.kind}: ${Math.round(water.rain)} m³ of rain fell, and ${drift.water} m³ went missing.`);
await terrain.destroy();
backend.destroy();
