/** What it takes to run the lessons, as one entry for a bundle. */
export { CpuBackend } from '../../src/compute/cpu/backend.ts';
export { Terrain } from '../../src/engine/terrain.ts';
export { EXPERIMENTS } from '../../src/lessons/experiments.ts';
