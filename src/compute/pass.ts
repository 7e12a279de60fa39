import type { Rect } from '../core/grid.ts';
import type { RowAreas } from '../core/row-areas.ts';
import type { Checks } from './checks.ts';
import {
  bytesPerTexel,
  type CounterSet,
  type Field,
  type FieldData,
  type FieldType,
  type StorageBuffer,
  type TileActivity,
} from './field.ts';

/**
 * - `read`: any texel may be read, in WGSL with `read_name(at)`.
 * - `write`: each cell writes its own texel.
 * - `update`: each cell reads and writes its own texel only, in place. One-word formats only.
 * - `replace`: any texel may be read from `name`, and each cell writes its own to `nameNext`, in WGSL with
 *   `replace_name(at, texel)`. The new texels take
 *   effect when the whole pass is done.
 */
export type Access = 'read' | 'write' | 'update' | 'replace';
export type Bindings = Readonly<Record<string, readonly [Access, FieldType]>>;

export type UniformType = 'f32' | 'i32' | 'u32' | 'vec2f' | 'vec2i' | 'vec4f' | 'vec4i' | 'mat4x4f';
export type Uniforms = Readonly<Record<string, UniformType>>;
type UniformValue<T extends UniformType> = T extends 'f32' | 'i32' | 'u32' ? number : ArrayLike<number>;
export type UniformValues<U extends Uniforms> = { readonly [K in keyof U]: UniformValue<U[K]> };

/** The WGSL half of a pass. Its bindings, its uniform struct `p` and its entry point are derived from this. */
export interface Kernel<B extends Bindings = Bindings, U extends Uniforms = Uniforms, C extends string = string> {
  readonly name: string;
  /** The file under `shaders/`, without `.wgsl`, when it is not the pass's name. */
  readonly shader?: string;
  /** The names that are true in the shader's `#if` lines. */
  readonly defines?: readonly string[];
  /** WGSL `const` declarations, so that a number that both halves use is written once. */
  readonly constants?: Readonly<Record<string, number>>;
  readonly fields: B;
  readonly uniforms: U;
  /**
   * The counters of the counter set that the pass is called with. The shader adds with `count_name(amount)`, and a
   * kernel of columns says with `countInRow(y)` which row it has come to.
   */
  readonly counters?: readonly C[];
  /**
   * When set, a thread walks down this many rows with `column(x, firstRow, endRow)` and keeps the rows it has loaded.
   * Otherwise each cell is done by `cell(at)`.
   */
  readonly rowsPerThread?: number;
  /**
   * Set for a kernel of columns that may be called with `skipping`. Its shader tells `stir`, in
   * `shaders/compute/activity.wgsl`, what becomes of each cell.
   */
  readonly skips?: boolean;
  /** Set for a kernel that runs over a list with `item(index)`: about how many cells' work an item is. */
  readonly itemCost?: number;
  /** Is compiled one way on every device: with sampled inputs, and a cell a thread in workgroups of 16×16. */
  readonly yardstick?: boolean;
  /** The word arrays that it binds. Each gives it `load_name`, `store_name`, `add_name`, `min_name` and so on. */
  readonly words?: readonly string[];
}

/** A list is run as a rectangle of this width. */
export const LIST_WIDTH = 1024;

/** What a whole-grid algorithm uses to run its kernels. They bind its fields, uniforms and word arrays by name. */
export interface KernelRunner<B extends Bindings = Bindings, U extends Uniforms = Uniforms> {
  /** As the backend's. */
  readonly software: boolean;
  readonly p: UniformValues<U>;
  readonly width: number;
  readonly height: number;
  /** Zeroed words, which take the place of any with that name and last until the pass ends. */
  words(name: string, count: number): Promise<StorageBuffer>;
  /** Frees word arrays early, to keep the peak down. */
  free(...names: string[]): void;
  /** Runs over the grid, or over so many items, with more uniforms. */
  run(kernel: Kernel, uniforms?: Call['p'], items?: number): Promise<void>;
  /** Runs a kernel so many times over so many items, with each of the uniforms in rotation. Most turns may have no work. */
  repeat(kernel: Kernel, uniforms: readonly Call['p'][], items: number, turns: number): Promise<void>;
  /** What its loops and lists needed the last time that this scheduler ran it at this size. */
  readonly needs: Record<string, number | undefined>;
  /** If it is set, the algorithm adds to it what it would otherwise wait for. */
  readonly checks?: Checks;
  read<K extends keyof B & string>(field: K): Promise<FieldData<B[K][1]['format']>>;
}

/** The GPU side of a whole-grid algorithm. */
export interface MultiKernel<B extends Bindings = Bindings, U extends Uniforms = Uniforms> {
  readonly kernels: readonly Kernel[];
  runKernels(gpu: KernelRunner<B, U>): Promise<void>;
}

type Arrays<B extends Bindings> = { readonly [K in keyof B]: FieldData<B[K][1]['format']> } & {
  readonly [K in keyof B & string as B[K][0] extends 'replace' ? `${K}Next` : never]: FieldData<B[K][1]['format']>;
};

/** What a CPU twin is given: the same names that its shader sees. */
export type TwinContext<B extends Bindings, U extends Uniforms, C extends string> = Arrays<B> & {
  readonly p: UniformValues<U>;
  /** The size of the pass's first field. */
  readonly width: number;
  readonly height: number;
  readonly rect: Rect;
  readonly count: Readonly<Record<C, (amount: number) => void>>;
  /** The counter set's. */
  readonly rowAreas: RowAreas;
};

/** Is given a call's inputs, and the twin's result in the fields that the pass only writes. Fields may differ in unit. */
export type ToleranceRule<B extends Bindings, U extends Uniforms> = {
  rule(call: Arrays<B> & Pick<TwinContext<B, U, never>, 'p' | 'width' | 'height'>, field: string): number;
}['rule'];

export interface Pass<B extends Bindings = Bindings, U extends Uniforms = Uniforms, C extends string = string>
  extends Kernel<B, U, C> {
  /**
   * The largest difference allowed between GPU and twin in any lane of any cell, in the lane's own unit. Where it grows
   * with the values, it is a rule over the call, built from `rounding.ts`.
   */
  readonly tolerance: number | NoInfer<ToleranceRule<B, U>>;
  twin(context: TwinContext<B, U, C>): void;
  /**
   * Set for a whole-grid algorithm. On the GPU it is several kernels, run by `runKernels`. Its twin is the classic serial
   * algorithm, which makes that an independent check.
   */
  readonly multiKernel?: NoInfer<MultiKernel<B, U>>;
}

export function definePass<const B extends Bindings, const U extends Uniforms, const C extends string = never>(
  pass: Pass<B, U, C>,
): Pass<B, U, C> {
  return pass;
}

export interface Arguments<B extends Bindings, U extends Uniforms, C extends string> {
  readonly fields: { readonly [K in keyof B]: Field<B[K][1]['format']> };
  readonly p: UniformValues<U>;
  /** Without one, the counts are dropped. */
  readonly counterSet?: CounterSet<C>;
  /** The cells to run over; by default, all of the first field. */
  readonly rect?: Rect;
}

/** Lets a call over the whole grid leave out the tiles that the tick before left at rest. */
export interface TileSkipping {
  readonly activity: TileActivity;
  /** The present one, from 1. */
  readonly tick: number;
  /** Also runs the tiles that have changed since this tick. */
  readonly changedSince?: number;
}

/** A pass with its arguments, ready for either backend. */
export interface Call {
  readonly pass: Kernel | Pass;
  readonly fields: Readonly<Record<string, Field>>;
  readonly p: Readonly<Record<string, number | ArrayLike<number>>>;
  readonly counterSet?: CounterSet;
  readonly words?: Readonly<Record<string, StorageBuffer>>;
  readonly skipping?: TileSkipping;
  /** Set if this very object is dispatched many times, so that its uniforms are sent once. */
  readonly repeats?: boolean;
  /**
   * Set for a pass that reads no further than the next row. A GPU then replaces its fields a strip at a time, through a
   * small second copy, so nothing else may use them until it is done.
   */
  readonly inStrips?: boolean;
  readonly rect: Rect;
  readonly width: number;
  readonly height: number;
}

export function call<B extends Bindings, U extends Uniforms, C extends string>(
  pass: Kernel<B, U, C>,
  { fields, p, counterSet, rect }: NoInfer<Arguments<B, U, C>>,
): Call {
  const { width, height } = fields[Object.keys(pass.fields)[0]];
  return { pass, fields, p, counterSet, width, height, rect: rect ?? { x: 0, y: 0, width, height } };
}

/** Each texel that a dispatch reads or writes, counted once for each. */
export function bytesMovedPerCell(pass: Kernel): number {
  const fields = Object.values(pass.fields).filter(([, type]) => !type.coarse);
  return fields.reduce(
    (sum, [access, type]) => sum + bytesPerTexel(type.format) * (access === 'read' || access === 'write' ? 1 : 2),
    0,
  );
}

/** The loop of a twin that has no use for a faster one. */
export function eachCell(rect: Rect, width: number, cell: (index: number, x: number, y: number) => void): void {
  for (let y = rect.y; y < rect.y + rect.height; y++) {
    for (let x = rect.x; x < rect.x + rect.width; x++) cell(y * width + x, x, y);
  }
}
