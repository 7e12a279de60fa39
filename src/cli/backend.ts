import type { Backend } from '../core/backend.ts';
import { DeviceError, messageOf } from '../core/errors.ts';
import { CpuBackend } from '../cpu/backend.ts';
import { requestGpuBackend } from '../gpu/device.ts';
import { loadVulkan, softwareDrivers } from './drivers.ts';
import { note } from './report.ts';

export type BackendChoice = 'gpu' | 'cpu' | undefined;

/** Dawn's devices die with their instance, so every instance is kept. */
const instances: GPU[] = [];

/** The system's adapter, else a software driver's; else why there is neither. */
async function openDawn(): Promise<Backend | string> {
  let dawn: typeof import('webgpu');
  try {
    dawn = await import('webgpu');
  } catch (error) {
    return `Dawn did not load (${messageOf(error).split('\n')[0]})`;
  }
  Object.assign(globalThis, dawn.globals);
  // A driver that the person named is the only one to try.
  const named = process.env.VK_ICD_FILENAMES ?? process.env.VK_DRIVER_FILES;
  const system = loadVulkan(named) ? [undefined] : [];
  for (const driver of named ? [undefined] : [...system, ...softwareDrivers()]) {
    if (driver) process.env.VK_ICD_FILENAMES = driver;
    const gpu = dawn.create([]);
    instances.push(gpu);
    const backend = await requestGpuBackend(gpu).catch(() => undefined);
    if (backend) return backend;
  }
  return named ? `The Vulkan driver ${named} gave no adapter` : 'No GPU or software Vulkan driver was found';
}

/** Opens the backend asked for, or the best there is, says which, and closes it after `work`. */
export async function withBackend<T>(choice: BackendChoice, work: (backend: Backend) => Promise<T>): Promise<T> {
  let backend = choice === 'cpu' ? new CpuBackend() : await openDawn();
  if (typeof backend === 'string') {
    if (choice === 'gpu') {
      throw new DeviceError(
        `${backend}. Install a GPU driver or Chromium, or set VK_ICD_FILENAMES to a software driver’s manifest.`,
      );
    }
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
