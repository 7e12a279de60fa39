import { GpuBackend } from './backend.ts';
import type { ShaderSources } from './composer.ts';
import type { CommandRecorder } from './recorder.ts';
import { tune } from './tuning.ts';

const SOFTWARE_DRIVER = /swiftshader|llvmpipe|lavapipe|basic render/i;
/** Only the profile uses it. */
const CLOCK = 'timestamp-query';

/** Dawn aborts the process if a device outlives its instance, so each device keeps its own from being collected. */
const instances = new WeakMap<GPUDevice, GPU>();

/** Why nothing more from a device can be trusted. */
export interface DeviceFailure {
  readonly cause: 'lost' | 'memory' | 'fault';
  readonly detail: string;
}

/** Resolves when the device is lost or destroyed, or reports an error that nothing was waiting for. */
export function failureOf(device: GPUDevice): Promise<DeviceFailure> {
  return new Promise((resolve) => {
    void device.lost.then(({ message }) => resolve({ cause: 'lost', detail: message }));
    device.addEventListener('uncapturederror', ({ error }) =>
      resolve({ cause: error instanceof GPUOutOfMemoryError ? 'memory' : 'fault', detail: error.message }),
    );
  });
}

/** A backend on the best adapter, with WebGPU's default limits; undefined if there is no adapter. */
export async function requestGpuBackend(
  gpu: GPU | undefined,
  sources?: ShaderSources,
  wait?: CommandRecorder['wait'],
): Promise<GpuBackend | undefined> {
  const adapter = await gpu?.requestAdapter({ powerPreference: 'high-performance' });
  if (!gpu || !adapter) return undefined;
  const { vendor, architecture, device, description, isFallbackAdapter } = adapter.info;
  // Browsers hide the device's name, and Dawn gives both it and a driver version.
  const model = device && !device.startsWith('0x') ? device.replaceAll('-', ' ') : `${vendor} ${architecture}`;
  const parts = description.startsWith('llvmpipe') ? [description] : [model.trim(), description];
  const name = parts.filter(Boolean).join(', ') || 'unnamed adapter';
  const software = isFallbackAdapter || SOFTWARE_DRIVER.test(name);
  const opened = await adapter.requestDevice({ requiredFeatures: adapter.features.has(CLOCK) ? [CLOCK] : [] });
  instances.set(opened, gpu);
  const backend = new GpuBackend(opened, software ? `${name} (software)` : name, software, sources);
  if (wait) backend.recorder.wait = wait;
  await tune(backend);
  // The trial is no part of any map's memory.
  backend.memory.peakBytes = backend.memory.bytes;
  return backend;
}
