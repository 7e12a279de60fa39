import type { Backend } from '../core/backend.ts';
import { CpuBackend } from '../cpu/backend.ts';
import { requestGpuBackend } from '../gpu/device.ts';

/** A backend on `gpu`'s best adapter, or the CPU backend if there is none. `kind` says which. */
export async function openBackend(gpu?: GPU): Promise<Backend> {
  return (await requestGpuBackend(gpu)) ?? new CpuBackend();
}
