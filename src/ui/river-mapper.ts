import { buffersOf } from '../drainage/survey.ts';
import type { Soundings } from '../rivers/river-map.ts';
import type { ShownRivers } from '../view/view.ts';

/** Draws river maps in a worker, one at a time. The worker is kept between them, since it is faster once it is warm. */
export class RiverMapper {
  private worker?: Worker;

  /** Uses the soundings up. */
  async draw(soundings: Soundings, signal: AbortSignal): Promise<ShownRivers> {
    signal.throwIfAborted();
    this.worker ??= new Worker(new URL('./rivers.worker.ts', import.meta.url), { type: 'module' });
    const { worker } = this;
    const settled = new AbortController();
    return new Promise<ShownRivers>((resolve, reject) => {
      const giveUp = (reason: unknown): void => {
        worker.terminate();
        this.worker = undefined;
        reject(reason);
      };
      signal.addEventListener('abort', () => giveUp(signal.reason), { signal: settled.signal });
      worker.onerror = () => giveUp(new Error('The part of Thalweg that draws rivers did not load. Reload the page.'));
      worker.onmessage = ({ data }) => ('error' in data ? reject(new Error(data.error)) : resolve(data.result));
      worker.postMessage(soundings, buffersOf(soundings.survey));
    }).finally(() => settled.abort());
  }
}
