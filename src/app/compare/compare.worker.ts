/** Runs the CPU's half of a comparison, and the benchmarks, off the page's thread. */
import { expose } from 'comlink';
import { CpuBackend, requestGpuBackend } from '../../api/backends.ts';
import { LOCAL_TWINS, type Measurement, measureMachine } from '../../api/checks.ts';
import type { Backend } from '../../api/index.ts';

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
