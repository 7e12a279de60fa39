import { InputError } from '../../core/errors.ts';

export function damagedProject(cause: string): InputError {
  return new InputError(`The project is cut short or damaged: ${cause}. Open an earlier copy of it.`);
}
