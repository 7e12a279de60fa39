import { transfer } from 'comlink';
import type { RiverMapInput } from '../api/editing.ts';
import { buffersOfInput } from '../api/maps.ts';
import type { DrawRivers } from './rivers.worker.ts';
import { WorkerClient } from './worker-client.ts';

/** Draws river maps in a worker. The worker is kept between them, since it is faster once it is warm. */
export class RiverMapper extends WorkerClient<DrawRivers> {
  constructor() {
    super(() => new Worker(new URL('./rivers.worker.ts', import.meta.url), { type: 'module' }), 'draws rivers');
  }

  /** Uses the input up. The lakes' outlines are large, and come back only if they are asked for. */
  draw(input: RiverMapInput, signal?: AbortSignal, lakes = false): Promise<ReturnType<DrawRivers>> {
    return this.call((draw) => draw(transfer(input, buffersOfInput(input)), lakes), signal);
  }
}
