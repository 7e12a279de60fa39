import { InputError } from '../core/errors.ts';
import { clamp } from '../core/math.ts';

interface Described {
  /** The name in the panel. */
  readonly label: string;
  /** One line. */
  readonly help: string;
}

/** What a default may follow. */
export interface MapScale {
  readonly cellSizeM: number;
  /** The side of a square with the map's area. */
  readonly extentM: number;
  /** From the lowest land to the highest. */
  readonly reliefM: number;
}

/** For tables whose defaults follow no map. */
const ANY_SCALE: MapScale = { cellSizeM: 30, extentM: 30_000, reliefM: 2000 };

export interface NumberParameter extends Described {
  /** Empty for a pure number. */
  readonly unit: string;
  readonly min: number;
  readonly max: number;
  /** A value, or a rule that gives one from the map. */
  readonly default: number | ((scale: MapScale) => number);
  readonly integer?: boolean;
  /** The range spans powers of ten, so a slider should give the small values room. */
  readonly wide?: boolean;
}

export interface SwitchParameter extends Described {
  readonly default: boolean;
}

export interface ChoiceParameter<Choice extends string = string> extends Described {
  readonly choices: readonly Choice[];
  readonly default: Choice;
}

export type Parameter = NumberParameter | SwitchParameter | ChoiceParameter;

/** One table for each subject feeds the panel, `--set`, validation and the docs. */
export type ParameterTable = Readonly<Record<string, Parameter>>;

export type Values<T extends ParameterTable> = {
  -readonly [K in keyof T]: T[K] extends NumberParameter
    ? number
    : T[K] extends ChoiceParameter<infer Choice>
      ? Choice
      : boolean;
};

type Value = number | boolean | string;

export function defaultOf(parameter: Parameter, scale: MapScale): Value {
  if (!('min' in parameter) || typeof parameter.default === 'number') return parameter.default as Value;
  // Two digits keep a scaled default readable.
  return clamp(Number(parameter.default(scale).toPrecision(2)), parameter.min, parameter.max);
}

export function defaults<T extends ParameterTable>(table: T, known: Partial<MapScale> = {}): Values<T> {
  const scale = { ...ANY_SCALE, ...known };
  const entries = Object.entries(table).map(([name, parameter]) => [name, defaultOf(parameter, scale)]);
  return Object.fromEntries(entries) as Values<T>;
}

/** What a parameter may be, in words. */
export function rangeOf(parameter: Parameter): string {
  if ('choices' in parameter) return parameter.choices.join(' or ');
  if (!('min' in parameter)) return 'true or false';
  const { integer, min, max, unit } = parameter;
  return `${integer ? 'a whole number' : 'a number'} from ${min} to ${max}${unit ? ` ${unit}` : ''}`;
}

function allows(parameter: Parameter, value: unknown): boolean {
  if ('choices' in parameter) return parameter.choices.includes(value as string);
  if (!('min' in parameter)) return typeof value === 'boolean';
  if (typeof value !== 'number' || (parameter.integer && !Number.isInteger(value))) return false;
  return value >= parameter.min && value <= parameter.max;
}

export function checkValue(name: string, parameter: Parameter, value: unknown): void {
  if (allows(parameter, value)) return;
  const shown = typeof value === 'string' ? JSON.stringify(value) : String(value);
  throw new InputError(`${name} cannot be ${shown}: it must be ${rangeOf(parameter)}.`);
}

function parameterNamed(table: ParameterTable, name: string): Parameter {
  if (Object.hasOwn(table, name)) return table[name];
  throw new InputError(`There is no parameter ${JSON.stringify(name)}. Choose from: ${Object.keys(table).join(', ')}.`);
}

/** The values with the changes made. If any change is wrong it throws, and none is made. */
export function withChanges<T extends ParameterTable>(
  table: T,
  values: Values<T>,
  changes: Partial<Values<T>>,
): Values<T> {
  const given = Object.entries(changes).filter(([, value]) => value !== undefined);
  for (const [name, value] of given) checkValue(name, parameterNamed(table, name), value);
  return { ...values, ...Object.fromEntries(given) };
}

/** Those of the values that a table describes. */
export function pick<T extends ParameterTable>(table: T, values: object): Partial<Values<T>> {
  return Object.fromEntries(Object.entries(values).filter(([name]) => name in table)) as Partial<Values<T>>;
}

/** The number that a person typed, or else the text itself, for `checkValue` to quote. */
export function numberOrText(text: string): number | string {
  return /^\s*[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?\s*$/i.test(text) ? Number(text) : text;
}

const SWITCH_WORDS: ReadonlyMap<string, boolean> = new Map([
  ['true', true],
  ['on', true],
  ['1', true],
  ['false', false],
  ['off', false],
  ['0', false],
]);

/** Reads `name=value` texts. */
export function parseAssignments<T extends ParameterTable>(table: T, texts: readonly string[]): Partial<Values<T>> {
  const changes: Record<string, Value> = {};
  for (const assignment of texts) {
    const split = assignment.indexOf('=');
    if (split < 0) throw new InputError(`${JSON.stringify(assignment)} sets nothing: write it as name=value.`);
    const name = assignment.slice(0, split).trim();
    const text = assignment.slice(split + 1).trim();
    const parameter = parameterNamed(table, name);
    if ('min' in parameter) changes[name] = numberOrText(text);
    else if ('choices' in parameter) changes[name] = text;
    else changes[name] = SWITCH_WORDS.get(text.toLowerCase()) ?? text;
    checkValue(name, parameter, changes[name]);
  }
  return changes as Partial<Values<T>>;
}
