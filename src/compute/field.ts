import { InputError } from '../core/errors.ts';
import type { Rect, Size } from '../core/grid.ts';
import type { RowAreas } from '../core/row-areas.ts';

export type FieldFormat = 'r32uint' | 'r32float' | 'rgba32uint' | 'rgba32float';

/** One number packed into a texel. */
export interface Lane {
  readonly word: number;
  readonly shift: number;
  readonly bits: number;
  readonly signed: boolean;
}

/** What a texel holds. Lanes let a comparison see packed numbers apart; without them each word is one number. */
export interface FieldType<F extends FieldFormat = FieldFormat> {
  readonly format: F;
  readonly lanes?: readonly Lane[];
  /** Set when it has far fewer texels than the map has cells: its size on a map. */
  readonly coarse?: (map: Size) => Size;
}

export const FLOATS: FieldType<'r32float'> = { format: 'r32float' };
export const UINTS: FieldType<'r32uint'> = { format: 'r32uint' };

export type FieldData<F extends FieldFormat = FieldFormat> = F extends `${string}float` ? Float32Array : Uint32Array;

/** A grid of texels that a backend holds: a texture on the GPU, a typed array on the CPU. */
export interface Field<F extends FieldFormat = FieldFormat> {
  readonly type: FieldType<F>;
  readonly width: number;
  readonly height: number;
  readonly destroyed: boolean;
  destroy(): void;
}

/** Some texels of a field. */
export interface Region<F extends FieldFormat = FieldFormat> {
  readonly field: Field<F>;
  readonly rect: Rect;
}

export function destroyedError(): InputError {
  return new InputError(
    'This drainage or terrain, or the terrain that it came from, has been destroyed. Make a new one.',
  );
}

/** A destroyed texture in a submission would fail the whole device, so backends refuse one before they record it. */
export function checkAlive(field: Field): void {
  if (field.destroyed) throw destroyedError();
}

/** Depths, added up over cells. */
export interface Sum {
  /** Exact. */
  readonly units: bigint;
  /** With each depth multiplied by its row's area, as a share of that at the map's centre. */
  readonly volume: bigint;
}

export function unitsOf<Name extends string>(sums: Record<Name, Sum>): Record<Name, bigint> {
  const entries = Object.entries<Sum>(sums).map(([name, { units }]) => [name, units]);
  return Object.fromEntries(entries);
}

/** A value that was taken at one moment, and is brought to the host when it is asked for or with an earlier read. */
export type Deferred<T> = () => Promise<T>;

/** Named 64-bit counters that passes add to. */
export interface CounterSet<Name extends string = string> {
  readonly names: readonly Name[];
  readonly rowAreas: RowAreas;
  read(): Promise<Record<Name, bigint>>;
  readSums(): Promise<Record<Name, Sum>>;
  deferSums(): Deferred<Record<Name, Sum>>;
  destroy(): void;
}

/** An array of atomic 32-bit words on the GPU, for kernels whose threads work together. Textures have no atomics. */
export interface StorageBuffer {
  readonly count: number;
  /** The first so many. */
  defer(count: number): Deferred<Uint32Array>;
  /** Zeroes the first so many. */
  clear(count: number): void;
  destroy(): void;
}

/**
 * When each tile of a grid was last stirred, so that passes can skip the tiles where nothing goes on. Once a call has
 * used it, whatever else changes one of that call's fields wakes the tiles there.
 */
export interface TileActivity {
  /** Wakes every tile. */
  wake(): void;
  destroy(): void;
}

export function wordsPerTexel(format: FieldFormat): number {
  return format.startsWith('rgba') ? 4 : 1;
}

export function bytesPerTexel(format: FieldFormat): number {
  return 4 * wordsPerTexel(format);
}

export function createFieldData<F extends FieldFormat>(format: F, texels: number): FieldData<F> {
  const words = texels * wordsPerTexel(format);
  return (format.endsWith('float') ? new Float32Array(words) : new Uint32Array(words)) as FieldData<F>;
}

/** The same bits, in the kind of array that a field takes. */
export function asFieldData({ type }: Field, words: Uint32Array): FieldData {
  return type.format.endsWith('float') ? new Float32Array(words.buffer, words.byteOffset, words.length) : words;
}
