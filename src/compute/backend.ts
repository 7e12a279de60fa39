/** The interface of the GPU and CPU backends, which allocate fields, transfer data and run passes. */

import type { Rect, Size } from '../core/grid.ts';
import type { RowAreas } from '../core/row-areas.ts';
import type {
  CounterSet,
  Field,
  FieldData,
  FieldFormat,
  FieldType,
  Region,
  StorageBuffer,
  TileActivity,
} from './field.ts';
import type { Pace } from './pace.ts';
import type { Call, Kernel, Pass } from './pass.ts';
import type { Profile } from './profile.ts';
import type { Traffic } from './traffic.ts';

/** A call in progress, which may be run a band at a time. */
export interface Dispatch {
  run(rect: Rect): void;
  /** Makes replaced fields show their new texels. Until then, readers see the old ones. */
  commit(): void;
  /**
   * Lets `work` change a rectangle of the fields that are being replaced, where no band to come reads what the bands so
   * far have. Where those bands have `passed` it, the work sees their new texels, and its result takes their place.
   */
  editBetweenBands(passed: Rect | undefined, work: () => Promise<void>): Promise<void>;
}

/** Holds fields and runs passes on them, in the order that they were asked for. */
export interface Backend {
  readonly kind: 'gpu' | 'cpu';
  /** The adapter's name, for people. */
  readonly adapter: string;
  /** True when the work runs on the processor, be it through a software driver or the twins. */
  readonly software: boolean;
  /** The most GPU memory held at once so far. */
  readonly peakGpuBytes: number;
  /** @internal */
  readonly traffic: Readonly<Traffic>;
  /** @internal */
  readonly pace: Pace;
  /** @internal A field of zeros. */
  createField<F extends FieldFormat>(type: FieldType<F>, width: number, height: number): Promise<Field<F>>;
  /** @internal */
  createCounterSet<Name extends string>(names: readonly Name[], rowAreas?: RowAreas): CounterSet<Name>;
  /** @internal Zeroed. Only a GPU has them. */
  createStorageBuffer?(count: number): Promise<StorageBuffer>;
  /** @internal With every tile awake. Only a GPU skips tiles, so the twins are a check on that too. */
  createActivity?(size: Size): TileActivity;
  /** @internal Frees the copy that a field keeps for `replace`, until it is next needed. */
  freeBackBuffer(field: Field): void;
  /** @internal */
  write<F extends FieldFormat>(field: Field<F>, data: FieldData<F>, rect?: Rect): Promise<void>;
  /** @internal */
  read<F extends FieldFormat>(field: Field<F>, rect?: Rect): Promise<FieldData<F>>;
  /** @internal As `read`, with as few round trips as their size allows. */
  readAll<F extends FieldFormat>(regions: readonly Region<F>[]): Promise<FieldData<F>[]>;
  /** @internal Compiles a pass ahead of its first call. */
  prepare(pass: Kernel | Pass): Promise<void>;
  /** @internal */
  begin(call: Call): Promise<Dispatch>;
  /** @internal Starts the work so far, and waits until there is room for more. */
  submit(onDone?: () => void): Promise<void>;
  /** @internal How long word of finished work takes to arrive. */
  measureLatencyMs(): Promise<number>;
  /** @internal Waits until all work so far is done. */
  finish(): Promise<void>;
  /** @internal Times each pass that runs until `work` is done. It is empty if the device has no clock. */
  profile(work: () => Promise<unknown>): Promise<Profile>;
  /** Frees the device, and all that is on it. */
  destroy(): void;
}
