import type { Backend } from '../compute/backend.ts';
import type { Size } from '../core/grid.ts';
import { drain } from '../drainage/drainage.ts';
import { generate } from '../generation/world/generate.ts';
import { mapRivers } from '../landforms/rivers/river-map.ts';
import { type Figure, type Result, timeInCopies } from './copy.ts';
import { MAX_PEAK_BYTES } from './drain.ts';

/** At 8192². */
const MAX_COPIES = 300;
/** The two fields of the copy that it is timed against. */
const COPY_BYTES = 8;

export async function benchGenerate(backend: Backend, size: Size): Promise<Result> {
  const cells = size.width * size.height;
  let [previewMs, carvingMs] = [0, 0];
  const make = async (size: Size): Promise<void> => {
    const start = performance.now();
    previewMs = 0;
    const onPreview = (): void => {
      previewMs ||= performance.now() - start;
    };
    const world = await generate(backend, { preset: 'continent', seed: 2, ...size }, { sliceMs: 100, onPreview });
    carvingMs = performance.now() - start;
    const drainage = await drain(backend, world, { parameters: world.parameters, sliceMs: 100 });
    await drainage.read('discharge', 'biomes');
    await mapRivers(drainage, { waterways: world.waterways });
    drainage.destroy();
  };
  // Compiles the shaders.
  await make({ width: 64, height: 64 });
  const timing = await timeInCopies(backend, size, 1, () => make(size));
  const figures: Figure[] = [
    {
      name: 'copies',
      label: 'A continent, with drainage, biomes, rivers and sites',
      value: timing.copies,
      unit: 'copies',
      atMost: cells === 8192 ** 2 ? MAX_COPIES : undefined,
    },
    { name: 'seconds', label: 'The same', value: timing.seconds, unit: 's' },
    { name: 'carvingSeconds', label: 'Of that, plates, carving and shaping', value: carvingMs / 1000, unit: 's' },
    { name: 'previewSeconds', label: 'The first preview', value: previewMs / 1000, unit: 's' },
    { name: 'copyMs', label: 'A copy', value: 1000 * timing.copySeconds, unit: 'ms' },
    {
      name: 'peakBytes',
      label: 'Peak',
      value: backend.peakGpuBytes / cells - COPY_BYTES,
      unit: 'bytes a cell',
      atMost: MAX_PEAK_BYTES,
    },
  ];
  return { figures, profile: timing.profile };
}
