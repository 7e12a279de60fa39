import type { Backend } from '../compute/backend.ts';
import type { Size } from '../core/grid.ts';
import { Terrain } from '../engine/terrain.ts';
import { type Figure, type Result, seconds, timeInCopies } from './copy.ts';
import { MAX_PEAK_BYTES } from './drain.ts';
import { fractalMap } from './fractal.ts';

export async function benchAges(backend: Backend, size: Size): Promise<Result> {
  const cells = size.width * size.height;
  const terrain = await Terrain.create(backend, await fractalMap(backend, size), { sliceMs: 100 });
  await terrain.runStorm(1);
  const once = await seconds(() => terrain.runAges(1));
  const peak = backend.peakGpuBytes;
  const timing = await timeInCopies(backend, size, once > 20 ? 1 : 5, () => terrain.runAges(1));
  await terrain.destroy();
  const figures: Figure[] = [
    { name: 'copiesPerStep', label: 'A step', value: timing.copies, unit: 'copies' },
    { name: 'stepMs', label: 'A step', value: 1000 * timing.seconds, unit: 'ms' },
    {
      name: 'peakBytes',
      label: 'Peak, with Storm’s state',
      value: peak / cells,
      unit: 'bytes a cell',
      atMost: MAX_PEAK_BYTES,
    },
  ];
  return { figures, profile: timing.profile };
}
