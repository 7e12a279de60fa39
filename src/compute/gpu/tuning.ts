/**
 * Chooses how passes are laid out in threads. The results are the same either way. A GPU wants a thread for each cell.
 * Software drivers differ, and are slow enough for a copy to be timed both ways.
 */
import { DeviceError } from '../../core/errors.ts';
import { FLOATS } from '../field.ts';
import { call, type Kernel } from '../pass.ts';
import { scoped } from '../scope.ts';
import type { GpuBackend } from './backend.ts';

const SIZE = { width: 512, height: 512 };
const RUNS = 3;
/** Enough for the work to outweigh the wait for it, which is also timed and taken off. */
const COPIES_A_RUN = 4;
/** A cell a thread keeps the most threads busy on small work, so it stays unless it is clearly slower. */
const CLEARLY_SLOWER = 1.3;
const STRIP_ROWS = 8;

const trial = {
  name: 'compute/copy',
  fields: { heights: ['read', FLOATS], copied: ['write', FLOATS] },
  uniforms: {},
} as const satisfies Kernel;

/** A device that fails in the trial goes on failing, so its first real work reports that, like any later failure. */
export async function tune(backend: GpuBackend): Promise<void> {
  if (!backend.software) return;
  backend.cellRows = await fasterRows(backend).catch((error) => {
    if (error instanceof DeviceError) return 1;
    throw error;
  });
}

async function timed(backend: GpuBackend, record: () => void): Promise<number> {
  const start = performance.now();
  record();
  await backend.finish();
  return performance.now() - start;
}

function fasterRows(backend: GpuBackend): Promise<number> {
  return scoped(backend, SIZE, async (scope) => {
    const work = call(trial, {
      fields: { heights: await scope.field(FLOATS), copied: await scope.field(FLOATS) },
      p: {},
    });
    const fastestMs = new Map([
      [1, Infinity],
      [STRIP_ROWS, Infinity],
    ]);
    for (let run = 0; run < RUNS; run++) {
      for (const [rows, ms] of fastestMs) {
        backend.cellRows = rows;
        const dispatch = await backend.begin(work);
        fastestMs.set(
          rows,
          Math.min(
            ms,
            await timed(backend, () => {
              for (let copy = 0; copy < COPIES_A_RUN; copy++) dispatch.run(work.rect);
            }),
          ),
        );
      }
    }
    const latencyMs = await timed(backend, () => undefined);
    const [singleMs, stripMs] = [...fastestMs.values()].map((ms) => ms - latencyMs);
    return stripMs > 0 && singleMs > CLEARLY_SLOWER * stripMs ? STRIP_ROWS : 1;
  });
}
