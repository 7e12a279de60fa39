import type { Services } from './compare.worker.ts';

/** A worker's services, to be called one at a time. `signal` ends the worker at once, in the middle of a call too. */
export function openWorker(signal: AbortSignal): Services {
  signal.throwIfAborted();
  const worker = new Worker(new URL('./compare.worker.ts', import.meta.url), { type: 'module' });
  let failure: unknown;
  let fail: ((reason: unknown) => void) | undefined;
  const end = (reason: unknown): void => {
    worker.terminate();
    failure ??= reason;
    fail?.(failure);
  };
  signal.addEventListener('abort', () => end(signal.reason));
  worker.onerror = () => end(new Error('The part of Thalweg that runs the CPU’s half did not load. Reload the page.'));

  const remote =
    (service: keyof Services) =>
    <T>(input?: unknown, onProgress?: (done: number) => void): Promise<T> =>
      new Promise((resolve, reject) => {
        if (failure) throw failure;
        fail = reject;
        worker.onmessage = ({ data }) => {
          if ('done' in data) onProgress?.(data.done);
          else if ('error' in data) reject(new Error(data.error));
          else resolve(data.result);
        };
        worker.postMessage({ service, input });
      });
  return {
    scenes: remote('scenes'),
    sceneOf: remote('sceneOf'),
    run: remote('run'),
    walk: remote('walk'),
    measure: remote('measure'),
  };
}
