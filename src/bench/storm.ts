import type { Backend } from '../compute/backend.ts';
import { CpuBackend } from '../compute/cpu/backend.ts';
import { bytesPerTexel } from '../compute/field.ts';
import { bytesMovedPerCell } from '../compute/pass.ts';
import type { Size } from '../core/grid.ts';
import type { Heightmap } from '../core/heightmap.ts';
import { Terrain } from '../engine/terrain.ts';
import { advance } from '../processes/storm/advance.ts';
import { STORM_PASSES } from '../processes/storm/storm.ts';
import { TALUS_INTERVAL } from '../processes/storm/talus.ts';
import { type Figure, type Result, seconds, timeInCopies } from './copy.ts';
import { fractalMap } from './fractal.ts';

const MAX_COPIES = 15;
const MAX_BYTES_MOVED = 72;
const MAX_STATE_BYTES = 40;
/** The CPU backend is timed on a map of at most this side, since its cost a cell does not depend on the size. */
const CPU_SIDE = 512;

export function wetDepths({ grid, heights }: Heightmap): Float32Array {
  return new Float32Array(heights.length).fill(0.02 * grid.cellSizeM[0]);
}

/** A map with no sea, under rain, with running water in every cell. */
export async function wetTerrain(backend: Backend, map: Heightmap): Promise<Terrain> {
  const waterDepths = wetDepths(map);
  const terrain = await Terrain.create(backend, map, { waterDepths, parameters: { edges: 'closed' }, sliceMs: 100 });
  await terrain.runStorm(TALUS_INTERVAL);
  return terrain;
}

export async function benchStorm(backend: Backend, size: Size): Promise<Result> {
  const cells = size.width * size.height;
  const terrain = await wetTerrain(backend, await fractalMap(backend, size));
  // Whole talus intervals, for long enough that a fast GPU's latency does not count.
  const once = await seconds(() => terrain.runStorm(TALUS_INTERVAL));
  const steps = TALUS_INTERVAL * Math.ceil(0.5 / once);
  const timing = await timeInCopies(backend, size, once > 10 ? 1 : 5, () => terrain.runStorm(steps));
  const { water } = await terrain.read('water');
  await terrain.destroy();

  const cpuSize = { width: Math.min(size.width, CPU_SIDE), height: Math.min(size.height, CPU_SIDE) };
  const onCpu = await wetTerrain(new CpuBackend(), await fractalMap(backend, cpuSize));
  const cpuRate =
    (cpuSize.width * cpuSize.height * TALUS_INTERVAL) / (await seconds(() => onCpu.runStorm(TALUS_INTERVAL)));

  const moved = STORM_PASSES.reduce((sum, [pass, runs]) => sum + bytesMovedPerCell(pass) * runs, 0);
  const state = Object.values(advance.fields)
    .filter(([, type]) => !type.coarse)
    .reduce((sum, [access, type]) => sum + bytesPerTexel(type.format) * (access === 'replace' ? 2 : 1), 0);
  const wet = water.reduce((count, depth) => count + Number(depth > 0), 0);
  const figures: Figure[] = [
    { name: 'copiesPerStep', label: 'A step', value: timing.copies / steps, unit: 'copies', atMost: MAX_COPIES },
    { name: 'stepMs', label: 'A step', value: (1000 * timing.seconds) / steps, unit: 'ms' },
    { name: 'copyMs', label: 'A copy', value: 1000 * timing.copySeconds, unit: 'ms' },
    { name: 'rate', label: 'This adapter', value: (cells * steps) / timing.seconds / 1e6, unit: 'M cell-steps/s' },
    {
      name: 'cpuRate',
      label: `CPU backend, ${cpuSize.width}×${cpuSize.height}`,
      value: cpuRate / 1e6,
      unit: 'M cell-steps/s',
    },
    { name: 'bytesMoved', label: 'Moved', value: moved, unit: 'bytes a cell-step', atMost: MAX_BYTES_MOVED },
    { name: 'stateBytes', label: 'State', value: state, unit: 'bytes a cell', atMost: MAX_STATE_BYTES },
    { name: 'wetPercent', label: 'Wet cells at the end', value: (100 * wet) / cells, unit: '%' },
  ];
  return { figures, profile: timing.profile };
}
