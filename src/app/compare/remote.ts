import { proxy } from 'comlink';
import { WorkerClient } from '../worker-client.ts';
import type { Services } from './compare.worker.ts';

/** The comparison's worker, as an object to call. `signal` ends it at once, in the middle of a call too. */
export function openWorker(signal: AbortSignal): Services {
  const create = (): Worker => new Worker(new URL('./compare.worker.ts', import.meta.url), { type: 'module' });
  const client = new WorkerClient<Services>(create, 'runs the CPU’s half');
  signal.addEventListener('abort', () => client.end(signal.reason));
  return {
    scenes: () => client.call((remote) => remote.scenes(), signal),
    sceneOf: (excerpt) => client.call((remote) => remote.sceneOf(excerpt), signal),
    run: (task) => client.call((remote) => remote.run(task), signal),
    runStepsOnExcerpt: (request, onProgress) =>
      client.call((remote) => remote.runStepsOnExcerpt(request, onProgress && proxy(onProgress)), signal),
    measure: (request) => client.call((remote) => remote.measure(request), signal),
  };
}
