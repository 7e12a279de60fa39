/** What a step east and a step south add to the number that is scrambled. */
export const X_STEP = 0x9e3779b1 | 0;
export const Y_STEP = 0x85ebca77 | 0;

/** Signed, which engines keep in a register. */
export function scramble(number: number): number {
  let h = Math.imul(number ^ (number >>> 16), 0x7feb352d);
  h = Math.imul(h ^ (h >>> 15), 0x846ca68b);
  return h ^ (h >>> 16);
}

/** 32 well-mixed bits for a cell and a seed. The twin of `shaders/core/hash.wgsl`. */
export function hash(x: number, y: number, seed: number): number {
  return scramble((Math.imul(x, X_STEP) + Math.imul(y, Y_STEP) + seed) | 0) >>> 0;
}

/** A number between 0 and 1 from one byte of a hash. Added before rounding down, it rounds without bias. */
export function dither(bits: number, byte: number): number {
  return (((bits >>> (8 * byte)) & 0xff) + 0.5) / 256;
}

/** Any text is a seed, and a number is the same seed as its digits. */
export function seedFrom(seed: string | number): number {
  let h = 0;
  for (const character of String(seed)) h = hash(character.codePointAt(0) ?? 0, 1, h);
  return h;
}

/** A seeded stream of numbers from 0 to 1. Each `purpose` has its own, so that drawing more for one changes no other. */
export function randomStream(seed: number, purpose: number): () => number {
  let drawn = 0;
  return () => hash(drawn++, purpose, seed) / 2 ** 32;
}
