import { transfer } from 'comlink';
import type { pack } from '../../api/projects.ts';
import { WorkerClient } from '../worker-client.ts';

/** Packs a project's parts in a worker. It is started with the page and kept, so that saving needs no network later. */
export class Packer extends WorkerClient<typeof pack> {
  constructor() {
    super(() => new Worker(new URL('./packer.worker.ts', import.meta.url), { type: 'module' }), 'saves');
  }

  /** Takes the words away. */
  pack(words: Uint32Array<ArrayBuffer>): Promise<Uint8Array<ArrayBuffer>> {
    return this.call((remote) => remote(transfer(words, [words.buffer])));
  }
}
