/** Chrome keeps a buffer that it has handled, even once detached, until a full collection. A lost message frees it. */
function postToNobody(buffer: ArrayBuffer): void {
  const { port1, port2 } = new MessageChannel();
  port2.close();
  port1.postMessage(null, [buffer]);
  port1.close();
}

/** Gives memory back at once. The buffers are empty afterwards, and may have been before. */
export function discard(buffers: readonly ArrayBufferLike[]): void {
  for (const buffer of buffers as (ArrayBuffer & { transfer?(bytes: number): unknown })[]) {
    if (buffer.byteLength === 0) continue;
    if ('postMessage' in globalThis) postToNobody(buffer);
    else if (buffer.transfer) buffer.transfer(0);
    // In Node 20. The memory passes to a young object, which the next small collection frees.
    else structuredClone(buffer, { transfer: [buffer] });
  }
}
