/** The library in Node. It differs from the browser's only in where `openBackend` looks for a GPU. */
import type { Backend } from '../compute/backend.ts';
import { type BackendChoice, chooseBackend } from '../engine/open-backend.ts';
import { loadDawn, NO_DRIVER_REMEDY, openDawn } from './dawn.ts';

export * from '../api/index.ts';

export async function openBackend(choice?: BackendChoice): Promise<Backend> {
  if (typeof choice === 'object' && !('GPUBufferUsage' in globalThis)) await loadDawn();
  return chooseBackend(choice, openDawn, NO_DRIVER_REMEDY);
}
