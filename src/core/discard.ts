/** Gives memory back at once, where the engine can. The buffers are empty afterwards. */
export function discard(buffers: readonly ArrayBufferLike[]): void {
  for (const buffer of buffers) (buffer as { transfer?(bytes: number): unknown }).transfer?.(0);
}
