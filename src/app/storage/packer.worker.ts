/** Packs a project's parts off the page's thread. */
import { pack } from '../../io/project/parts.ts';

self.onmessage = async ({ data, ports: [port] }: MessageEvent<Uint32Array>): Promise<void> => {
  const bytes = await pack(data).catch(() => undefined);
  port.postMessage(bytes, bytes ? [bytes.buffer] : []);
};
