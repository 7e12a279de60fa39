/** Packs parts in a worker. It is started with the page and kept, so that saving needs no network later. */
export class Packer {
  private worker?: Worker;

  start(): Worker {
    if (this.worker) return this.worker;
    this.worker = new Worker(new URL('./packer.worker.ts', import.meta.url), { type: 'module' });
    this.worker.onerror = () => {
      this.worker = undefined;
    };
    return this.worker;
  }

  /** Takes the words away. */
  pack(words: Uint32Array<ArrayBuffer>): Promise<Uint8Array<ArrayBuffer>> {
    const worker = this.start();
    const { port1, port2 } = new MessageChannel();
    const settled = new AbortController();
    return new Promise<Uint8Array<ArrayBuffer>>((resolve, reject) => {
      const lost = (): void => reject(new Error('The part of Thalweg that saves did not load. Check the connection.'));
      worker.addEventListener('error', lost, { signal: settled.signal });
      port1.onmessage = ({ data }) =>
        data ? resolve(data) : reject(new Error('There is not enough memory to save the map.'));
      worker.postMessage(words, [words.buffer, port2]);
    }).finally(() => {
      settled.abort();
      port1.close();
    });
  }
}
