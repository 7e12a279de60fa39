/** Gives memory back at once. The buffers are empty afterwards, and may have been before. */
export function discard(buffers: readonly ArrayBufferLike[]): void {
  for (const buffer of buffers as (ArrayBuffer & { transfer?(bytes: number): unknown })[]) {
    if (buffer.byteLength === 0) continue;
    if (buffer.transfer) buffer.transfer(0);
    // In Node 20. The memory passes to a young object, which the next small collection frees.
    else structuredClone(buffer, { transfer: [buffer] });
  }
}
