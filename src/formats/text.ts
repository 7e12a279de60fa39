import { InputError, messageOf } from '../core/errors.ts';
import { startsWith } from './raster.ts';

/** Windows editors add a byte-order mark, and PowerShell writes UTF-16. */
export function toUtf8(bytes: Uint8Array): Uint8Array {
  if (startsWith(bytes, '\xef\xbb\xbf')) return bytes.subarray(3);
  const bigEndian = startsWith(bytes, '\xfe\xff');
  if (!bigEndian && !startsWith(bytes, '\xff\xfe')) return bytes;
  const [high, low] = bigEndian ? [2, 3] : [3, 2];
  const narrow = new Uint8Array(Math.floor(bytes.length / 2) - 1);
  // Numbers and keys are ASCII, so any other character needs only to stay invalid.
  for (let i = 0; i < narrow.length; i++) narrow[i] = bytes[2 * i + high] === 0 ? bytes[2 * i + low] : 0xff;
  return narrow;
}

/** The start of a file as text, to tell its kind by. */
export function headOf(bytes: Uint8Array, length: number): string {
  return new TextDecoder().decode(toUtf8(bytes.subarray(0, length)));
}

/** `what` starts the message if it is not JSON. */
export function parseJson(bytes: Uint8Array, what: string): unknown {
  try {
    // Python writes NaN, which JSON lacks.
    return JSON.parse(new TextDecoder().decode(toUtf8(bytes)).replace(/\bNaN\b/g, 'null'));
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
