import { setTimeout } from 'node:timers/promises';
import { CpuBackend, GpuBackend } from '../api/backends.ts';
import type { Backend } from '../api/index.ts';
import { DeviceError } from '../core/errors.ts';
import { NO_DRIVER_REMEDY, openDawn } from '../node/dawn.ts';
import { note } from './report.ts';

export type BackendChoice = 'gpu' | 'cpu' | undefined;

/** Whatever fails first may do so this long before the device says that it is lost. */
const LOSS_MS = 50;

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
  } catch (error) {
    const lost = backend instanceof GpuBackend && (await Promise.race([backend.device.lost, setTimeout(LOSS_MS)]));
    if (!lost) throw error;
    const why = lost.message.trim().split('\n')[0].replace(/\.$/, '');
    throw new DeviceError(
      `The GPU device was lost${why && ` (${why})`}. No file was changed. Try again, with a smaller map or --backend cpu.`,
    );
  } finally {
    backend.destroy();
  }
}
