/** What it takes to run the lessons, as one entry for a bundle. */
export { CpuBackend } from '../../src/cpu/backend.ts';
export { EXPERIMENTS } from '../../src/lessons/experiments.ts';
export { Terrain } from '../../src/map/terrain.ts';
