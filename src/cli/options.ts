import { type Command, InvalidArgumentError, Option } from 'commander';
import { numberOrText } from '../api/parameters.ts';
import { InputError } from '../core/errors.ts';
import { checkSize, type Size } from '../core/grid.ts';
import type { BackendChoice } from './backend.ts';

export interface CommonOptions {
  readonly json?: boolean;
  readonly backend?: BackendChoice;
}

export function addCommonOptions(command: Command): Command {
  return command
    .option('--json', 'print the result as one JSON object')
    .addOption(new Option('--backend <kind>', 'where to compute (default: the best there is)').choices(['gpu', 'cpu']));
}

export function parseNumber(text: string): number {
  const value = numberOrText(text);
  if (typeof value !== 'number' || !Number.isFinite(value)) throw new InvalidArgumentError('It must be a number.');
  return value;
}

/** An unset shell variable gives an empty one, which would mean the current folder. */
export function parsePath(text: string): string {
  if (text.trim() === '') throw new InvalidArgumentError('It must be a path. Write . for the current folder.');
  return text;
}

export function parseCount(text: string): number {
  const value = numberOrText(text);
  if (typeof value === 'number' && Number.isSafeInteger(value) && value >= 0) return value;
  throw new InvalidArgumentError('It must be a whole number, 0 or more.');
}

export function parseRange(text: string): [number, number] {
  const [min, max, ...rest] = text.split(':').map(numberOrText);
  if (typeof min === 'number' && typeof max === 'number' && min < max && rest.length === 0) return [min, max];
  throw new InvalidArgumentError('It must be MIN:MAX in metres, with MIN below MAX, such as 0:1200.');
}

/** The height is left out when only one side is given. */
export function parseSides(text: string): { width: number; height?: number } {
  const match = /^(\d+)(?:[x×](\d+))?$/i.exec(text);
  if (!match) throw new InvalidArgumentError('It must be N or WxH, such as 2048 or 2048x1024.');
  return { width: Number(match[1]), height: match[2] ? Number(match[2]) : undefined };
}

/** `form` names each number, with commas between. */
export function parseNumbers(form: string): (text: string) => number[] {
  return (text) => {
    const values = text.split(',').map(numberOrText);
    if (values.length === form.split(',').length && values.every(Number.isFinite)) return values as number[];
    throw new InvalidArgumentError(`It must be ${form}, as numbers.`);
  };
}

export function parseSize(text: string): Size {
  const { width, height = width } = parseSides(text);
  checkSize(width, height);
  return { width, height };
}

export function collect(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, text];
}

/** The names asked for, each once, or else all of them. */
export function chooseFrom<Name extends string>(
  kind: string,
  known: readonly Name[],
  asked?: readonly string[],
): Name[] {
  const names = (asked?.length ? asked : known).map((name) => name.trim());
  const unknown = names.find((name) => !known.includes(name as Name));
  if (unknown === undefined) return [...new Set(names)] as Name[];
  throw new InputError(`There is no ${kind} ${JSON.stringify(unknown)} here. Choose from: ${known.join(', ')}.`);
}
