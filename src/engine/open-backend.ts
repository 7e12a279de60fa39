import type { Backend } from '../compute/backend.ts';
import { CpuBackend } from '../compute/cpu/backend.ts';
import { requestGpuBackend } from '../compute/gpu/device.ts';
import { DeviceError, InputError } from '../core/errors.ts';

/** The object is WebGPU's `GPU`, spelled out so that a program needs no WebGPU types. */
export type BackendChoice = 'gpu' | 'cpu' | { requestAdapter(): Promise<unknown> };

/** @internal `openGpu` gives the platform's own GPU, or the reason that it has none. */
export async function chooseBackend(
  choice: BackendChoice | undefined,
  openGpu: () => Promise<Backend | string>,
  remedy: string,
): Promise<Backend> {
  if (choice === 'cpu') return new CpuBackend();
  if (choice === undefined || choice === 'gpu') {
    const found = await openGpu();
    if (typeof found !== 'string') return found;
    if (choice === 'gpu') throw new DeviceError(`${found}. ${remedy}.`);
    return new CpuBackend();
  }
  if (typeof choice?.requestAdapter !== 'function') {
    throw new InputError(
      'openBackend takes "gpu", "cpu", a GPU such as navigator.gpu, or nothing for the best there is.',
    );
  }
  return (await requestGpuBackend(choice as GPU)) ?? new CpuBackend();
}

/**
 * The best GPU there is, or else the CPU backend: `kind` says which. `'gpu'` rejects where there is none, `'cpu'` does
 * not look for one, and a `GPU` object is the only place to look.
 */
export function openBackend(choice?: BackendChoice): Promise<Backend> {
  const openGpu = async (): Promise<Backend | string> =>
    (await requestGpuBackend(globalThis.navigator?.gpu)) ?? 'WebGPU has no adapter here';
  return chooseBackend(choice, openGpu, 'Use a current Chrome or Edge, on https or localhost');
}
