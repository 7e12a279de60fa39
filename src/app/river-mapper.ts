import { buffersOf } from '../drainage/snapshot.ts';
import type { RiverMap, RiverMapInput } from '../landforms/rivers/river-map.ts';

/** Draws river maps in a worker, one at a time. The worker is kept between them, since it is faster once it is warm. */
export class RiverMapper {
  private worker?: Worker;

  /** Uses the input up. The lakes' outlines are large, and come back only if they are asked for. */
  async draw(riverMapInput: RiverMapInput, signal: AbortSignal, lakes = false): Promise<RiverMap> {
    signal.throwIfAborted();
    this.worker ??= new Worker(new URL('./rivers.worker.ts', import.meta.url), { type: 'module' });
    const { worker } = this;
    const settled = new AbortController();
    return new Promise<RiverMap>((resolve, reject) => {
      const giveUp = (reason: unknown): void => {
        this.end();
        reject(reason);
      };
      signal.addEventListener('abort', () => giveUp(signal.reason), { signal: settled.signal });
      worker.onerror = () => giveUp(new Error('The part of Thalweg that draws rivers did not load. Reload the page.'));
      worker.onmessage = ({ data }) => ('error' in data ? reject(new Error(data.error)) : resolve(data.result));
      worker.postMessage({ ...riverMapInput, lakes }, buffersOf(riverMapInput.snapshot));
    }).finally(() => settled.abort());
  }

  end(): void {
    this.worker?.terminate();
    this.worker = undefined;
  }
}
