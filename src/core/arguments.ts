/** Checks for the arguments of programs that have no types to guide them. */
import { InputError } from './errors.ts';

/** `wanted` ends a sentence that begins "saveProject takes". */
export function checkArgument(holds: unknown, caller: string, wanted: string): asserts holds {
  if (!holds) throw new InputError(`${caller} takes ${wanted}.`);
}

export function checkOptionNames(caller: string, options: unknown, known: readonly string[]): void {
  checkArgument(options && typeof options === 'object', caller, `its options as an object, with ${known.join(', ')}`);
  const unknown = Object.keys(options).find((name) => !known.includes(name));
  if (unknown) throw new InputError(`${caller} has no option "${unknown}". Choose from: ${known.join(', ')}.`);
}

/** A value for a message, with a string in quotes so that "5" is not taken for 5. */
export function shown(value: unknown): string {
  return typeof value === 'string' ? JSON.stringify(value) : String(value);
}
