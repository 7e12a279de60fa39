import { delimiter } from 'node:path';
import type { Backend } from '../compute/backend.ts';
import { requestGpuBackend } from '../compute/gpu/device.ts';
import { messageOf } from '../core/errors.ts';
import { Queue } from '../core/queue.ts';
import { acceptedDrivers } from './driver-trial.ts';
import { hardwareDrivers, loadVulkan, softwareDrivers } from './drivers.ts';
import { throttlePollingDuring } from './throttle-polling.ts';

export const NO_DRIVER_REMEDY =
  'Install a GPU driver or Chromium, or set VK_ICD_FILENAMES to a software driver’s manifest';

/** A driver is chosen through the environment, which the whole process shares, so openings take turns. */
const openings = new Queue();

/** Dawn's devices die with their instance, so every instance is kept. */
const instances: GPU[] = [];

/** Asked once, since a loader that was borrowed would then pass for the system's. */
let systemHasVulkan: boolean | undefined;

/** Dawn, with its constants and classes where WebGPU code looks for them. */
export async function loadDawn(): Promise<typeof import('webgpu')> {
  const dawn = await import('webgpu');
  Object.assign(globalThis, dawn.globals);
  return dawn;
}

async function openOn(dawn: typeof import('webgpu'), driver?: string): Promise<Backend | undefined> {
  if (driver) process.env.VK_ICD_FILENAMES = driver;
  try {
    const gpu = dawn.create([]);
    instances.push(gpu);
    return await requestGpuBackend(gpu, undefined, throttlePollingDuring).catch(() => undefined);
  } finally {
    if (driver) delete process.env.VK_ICD_FILENAMES;
  }
}

/** The values of `VK_ICD_FILENAMES` to try, in order. Undefined leaves the choice to the system. */
async function driverChoices(): Promise<(string | undefined)[]> {
  const software = softwareDrivers();
  if (!systemHasVulkan) return software;
  if (process.platform !== 'linux') return [undefined, ...software];
  const accepted = await acceptedDrivers(hardwareDrivers(), software);
  if (!accepted) return [undefined, ...software];
  return accepted.length > 0 ? [accepted.join(delimiter), ...software] : [];
}

/** The system's adapter, else a software driver's; else why there is neither. */
export function openDawn(): Promise<Backend | string> {
  return openings.add(async () => {
    const dawn = await loadDawn().catch((error) => `Dawn did not load (${messageOf(error).split('\n')[0]})`);
    if (typeof dawn === 'string') return dawn;
    // A driver that the person named is the only one to try.
    const named = process.env.VK_ICD_FILENAMES ?? process.env.VK_DRIVER_FILES;
    systemHasVulkan ??= loadVulkan(named);
    // Mesa's layer that sorts adapters looks for a desktop, and complains where there is none. Dawn sorts them itself.
    if (!process.env.XDG_RUNTIME_DIR) process.env.NODEVICE_SELECT ??= '1';
    for (const driver of named ? [undefined] : await driverChoices()) {
      const backend = await openOn(dawn, driver);
      if (backend) return backend;
    }
    return named ? `The Vulkan driver ${named} gave no adapter` : 'No GPU or software Vulkan driver was found';
  });
}
