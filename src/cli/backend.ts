import type { Backend } from '../core/backend.ts';
import { DeviceError } from '../core/errors.ts';
import { CpuBackend } from '../cpu/backend.ts';
import { NO_DRIVER_REMEDY, openDawn } from '../node/dawn.ts';
import { note } from './report.ts';

export type BackendChoice = 'gpu' | 'cpu' | undefined;

/** Opens the backend asked for, or the best there is, says which, and closes it after `work`. */
export async function withBackend<T>(choice: BackendChoice, work: (backend: Backend) => Promise<T>): Promise<T> {
  let backend = choice === 'cpu' ? new CpuBackend() : await openDawn();
  if (typeof backend === 'string') {
    if (choice === 'gpu') throw new DeviceError(`${backend}. ${NO_DRIVER_REMEDY}.`);
    note(`${backend}, so the CPU backend stands in.`);
    backend = new CpuBackend();
  }
  note(`Adapter: ${backend.adapter}`);
  try {
    return await work(backend);
  } finally {
    backend.destroy();
  }
}
