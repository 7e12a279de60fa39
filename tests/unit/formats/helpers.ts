import { expect } from 'vitest';
import { InputError } from '../../../src/core/errors.ts';
import { type ReadOptions, readHeightmap } from '../../../src/io/formats/read.ts';

export async function heightsOf(bytes: Uint8Array, options?: ReadOptions) {
  return [...(await readHeightmap(bytes, options)).heights];
}

export async function expectRefusal(bytes: Uint8Array, message: RegExp, options?: ReadOptions) {
  const error = await readHeightmap(bytes, options).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
}

/** Integers below `limit` that jump about, so that predictors carry between bytes and compressors fill their tables. */
export function scattered(count: number, limit: number) {
  return Array.from({ length: count }, (_, i) => (Math.imul(i + 1, 0x9e3779b1) >>> 7) % limit);
}
