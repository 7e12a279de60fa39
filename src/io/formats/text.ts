import { getBOMEncoding } from '@exodus/bytes/encoding-browser.js';
import { InputError, messageOf } from '../../core/errors.ts';

const CHUNK_BYTES = 1 << 22;

/** A long text would overflow a string, so it comes in chunks. Its byte-order mark gives its encoding. */
export function* textChunks(bytes: Uint8Array): Generator<string, undefined> {
  const decoder = new TextDecoder(getBOMEncoding(bytes) ?? undefined);
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES) {
    yield decoder.decode(bytes.subarray(at, at + CHUNK_BYTES), { stream: true });
  }
}

export function textOf(bytes: Uint8Array): string {
  return [...textChunks(bytes)].join('');
}

/** The start of a file as text, to tell its kind by. */
export function headOf(bytes: Uint8Array, length: number): string {
  return textOf(bytes.subarray(0, length));
}

/** `what` starts the message if it is not JSON. */
export function parseJson(bytes: Uint8Array, what: string): unknown {
  try {
    // Python writes NaN, which JSON lacks.
    return JSON.parse(textOf(bytes).replace(/\bNaN\b/g, 'null'));
  } catch (error) {
    throw new InputError(
      `${what} is not valid JSON: ${messageOf(error).replace(/\s+/g, ' ')}. JSON has no comments, trailing commas or decimal commas. Correct it, or export it again.`,
    );
  }
}

/** An object's members by their lower-case names. Anything else has none. */
export function membersOf(value: unknown): ReadonlyMap<string, unknown> {
  const entries = typeof value === 'object' && value !== null && !Array.isArray(value) ? Object.entries(value) : [];
  return new Map(entries.map(([key, member]) => [key.toLowerCase(), member ?? undefined]));
}
