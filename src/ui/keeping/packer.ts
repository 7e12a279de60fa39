type Pack = (words: Uint32Array<ArrayBuffer>) => Promise<Uint8Array<ArrayBuffer>>;

/** Lends `work` a worker that packs parts, and takes their words away. */
export async function withPacker<T>(work: (pack: Pack) => Promise<T>): Promise<T> {
  const worker = new Worker(new URL('./packer.worker.ts', import.meta.url), { type: 'module' });
  const lost = new Promise<never>((_, reject) => {
    worker.onerror = () =>
      reject(new Error('The part of Thalweg that saves projects did not load. Check the connection.'));
  });
  lost.catch(() => undefined);
  const pack: Pack = async (words) => {
    const { port1, port2 } = new MessageChannel();
    worker.postMessage(words, [words.buffer, port2]);
    const answer = new Promise<MessageEvent>((resolve) => Object.assign(port1, { onmessage: resolve }));
    const { data } = await Promise.race([answer, lost]).finally(() => port1.close());
    if (!data) throw new Error('There is not enough memory to save the map.');
    return data;
  };
  try {
    return await work(pack);
  } finally {
    worker.terminate();
  }
}
