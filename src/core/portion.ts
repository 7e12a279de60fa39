/**
 * `amount` × `fraction` ÷ 2³², in integers, rounded up or down by random `bits` so that it is right on average however
 * small it is. The twin of `shaders/core/portion.wgsl`.
 */
export function portion(amount: number, fraction: number, bits: number): number {
  const share = Math.floor((fraction + (bits & 0xffff)) / 65536);
  return Math.floor((amount * share + (bits >>> 16)) / 65536);
}
