/** Runs the CPU's half of a comparison, and the benchmarks, off the page's thread. */
import { expose } from 'comlink';
import { type Measurement, measureMachine } from '../../bench/machine.ts';
import type { Backend } from '../../compute/backend.ts';
import { CpuBackend } from '../../compute/cpu/backend.ts';
import { requestGpuBackend } from '../../compute/gpu/device.ts';
import { LOCAL_TWINS } from '../../verify/cpu-service.ts';

/** On a device of its own, so that it cannot harm the open map, and goes when the worker does. */
async function measure({ kind, name }: { kind: Backend['kind']; name: string }): Promise<Measurement> {
  const backend = kind === 'cpu' ? new CpuBackend() : await requestGpuBackend(navigator.gpu);
  if (!backend)
    throw new Error('This browser gives a worker no GPU, so it cannot be measured. Use a current Chrome or Edge.');
  return measureMachine(backend, name);
}

const SERVICES = { ...LOCAL_TWINS, measure };
export type Services = typeof SERVICES;

expose(SERVICES);
