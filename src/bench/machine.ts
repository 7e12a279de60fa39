/** The benchmarks at sizes that suit the adapter, for a person who is waiting. */
import type { Backend } from '../compute/backend.ts';
import type { Size } from '../core/grid.ts';
import { benchAges } from './ages.ts';
import type { Result } from './copy.ts';
import { benchDrain } from './drain.ts';
import { benchGenerate } from './generate.ts';
import { benchStorm } from './storm.ts';

/** Large enough that a GPU's work outweighs its latency, and small enough for one that shares its memory. */
const HARDWARE_SIDE = 2048;
const SOFTWARE_SIDE = 256;

export const MACHINE_BENCHMARKS: Readonly<Record<string, (backend: Backend, size: Size) => Promise<Result>>> = {
  Storm: benchStorm,
  Drainage: (backend, size) => benchDrain(backend, size, async () => undefined),
  Ages: benchAges,
  Generation: benchGenerate,
};

export interface Measurement extends Size, Result, Pick<Backend, 'kind' | 'adapter' | 'software'> {
  readonly name: string;
}

/** Uses the backend up. It must be a new one, so that its peak memory is the benchmark's own. */
export async function measureMachine(backend: Backend, name: string): Promise<Measurement> {
  const { kind, adapter, software } = backend;
  const side = software ? SOFTWARE_SIDE : HARDWARE_SIDE;
  const size = { width: side, height: side };
  try {
    const { figures: all, profile } = await MACHINE_BENCHMARKS[name](backend, size);
    // The CPU backend does not count its memory.
    const figures = all.filter((figure) => kind === 'gpu' || figure.name !== 'peakBytes');
    return { name, kind, adapter, software, ...size, figures, profile };
  } finally {
    backend.destroy();
  }
}
