import type { Backend } from '../compute/backend.ts';
import type { Size } from '../core/grid.ts';
import type { Heightmap } from '../core/heightmap.ts';
import { drain } from '../drainage/drainage.ts';
import { Terrain } from '../engine/terrain.ts';
import { type Figure, type Result, seconds, timeInCopies } from './copy.ts';
import { fractalMap } from './fractal.ts';

export const MAX_PEAK_BYTES = 64;
/** At 4096². */
const MIN_SPEED_UP = 3;

/** Another program's seconds to fill and accumulate a map, or undefined if it is not installed. */
export type Peer = (map: Heightmap) => Promise<number | undefined>;

/** With Storm's state standing, and all that the app asks of drainage. */
async function peakBytes(backend: Backend, map: Heightmap): Promise<number> {
  const terrain = await Terrain.create(backend, map, { sliceMs: 100, parameters: { lakeEvaporationMmPerYear: 0 } });
  await terrain.runStorm(1);
  await terrain.fillRivers();
  await terrain.products.withDrainage((drainage) => drainage.read('accumulation', 'basins'));
  await terrain.destroy();
  return backend.peakGpuBytes;
}

export async function benchDrain(backend: Backend, size: Size, richDem: Peer): Promise<Result> {
  const cells = size.width * size.height;
  const map = await fractalMap(backend, size);
  const peak = await peakBytes(backend, map);
  let pits = 0;
  // What `thalweg drain` does at its defaults, and counts in `seconds.compute`.
  const job = async (look?: (filled: Float32Array) => void): Promise<void> => {
    const drainage = await drain(backend, map, { sliceMs: 100 });
    for (const layer of ['filled', 'direction', 'accumulation', 'discharge', 'basins'] as const) {
      const values = (await drainage.read(layer))[layer];
      if (layer === 'filled') look?.(values as Float32Array);
    }
    await drainage.features().finally(() => drainage.destroy());
  };
  const once = await seconds(() =>
    job((filled) => {
      for (let index = 0; index < cells; index++) pits += Number(filled[index] > map.heights[index]);
    }),
  );
  const timing = await timeInCopies(backend, size, once > 8 ? 1 : 5, () => job());
  const peerSeconds = await richDem(map);
  const peer: Figure[] =
    peerSeconds === undefined
      ? []
      : [
          { name: 'richDemSeconds', label: 'RichDEM, one thread', value: peerSeconds, unit: 's' },
          {
            name: 'speedUp',
            label: 'As fast as RichDEM',
            value: peerSeconds / timing.seconds,
            unit: '×',
            atLeast: cells === 4096 ** 2 ? MIN_SPEED_UP : undefined,
          },
        ];
  const figures: Figure[] = [
    { name: 'seconds', label: 'Five layers, rivers and lakes', value: timing.seconds, unit: 's' },
    { name: 'copies', label: 'Five layers, rivers and lakes', value: timing.copies, unit: 'copies' },
    { name: 'cellNs', label: 'A cell', value: (1e9 * timing.seconds) / cells, unit: 'ns' },
    ...peer,
    { name: 'pitPercent', label: 'Cells raised', value: (100 * pits) / cells, unit: '%' },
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
