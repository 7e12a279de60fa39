/** Chooses how passes are laid out in threads, by timing a copy both ways. The results are the same in either. */
import { DeviceError } from '../../core/errors.ts';
import { FLOATS } from '../field.ts';
import { call, type Kernel } from '../pass.ts';
import { scoped } from '../scope.ts';
import type { GpuBackend } from './backend.ts';

const SIZE = { width: 512, height: 512 };
const RUNS = 8;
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
  backend.cellRows = await fasterRows(backend).catch((error) => {
    if (error instanceof DeviceError) return 1;
    throw error;
  });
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
        const start = performance.now();
        dispatch.run(work.rect);
        await backend.finish();
        fastestMs.set(rows, Math.min(ms, performance.now() - start));
      }
    }
    const [singleMs, stripMs] = fastestMs.values();
    return singleMs > CLEARLY_SLOWER * stripMs ? STRIP_ROWS : 1;
  });
}
