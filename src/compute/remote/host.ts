/** Does on a GPU backend what a worker's `RemoteBackend` asks of it, so that a job's own script can run off the page's thread. */
import type { Rect } from '../../core/grid.ts';
import { Queue } from '../../core/queue.ts';
import type { RowAreas } from '../../core/row-areas.ts';
import { yieldIfDue } from '../../core/time-slicer.ts';
import type { Backend, Dispatch } from '../backend.ts';
import {
  type CounterSet,
  type Deferred,
  destroyedError,
  type Field,
  type FieldData,
  type FieldFormat,
  type FieldType,
  type StorageBuffer,
} from '../field.ts';
import type { Call, Kernel } from '../pass.ts';

/** A field's type as plain data. The backend asks only whether it is coarse. */
export interface PlainType {
  readonly format: FieldFormat;
  readonly coarse: boolean;
}

export interface PlainKernel extends Omit<Kernel, 'fields'> {
  readonly fields: Readonly<Record<string, readonly [Kernel['fields'][string][0], PlainType]>>;
}

/** With the numbers of its resources in their place. */
export interface PlainCall extends Pick<Call, 'p' | 'rect' | 'width' | 'height' | 'repeats' | 'inStrips'> {
  readonly pass: number;
  readonly fields: Readonly<Record<string, number>>;
  readonly words?: Readonly<Record<string, number>>;
  readonly counterSet?: number;
}

type CommandName = Exclude<keyof Commands, 'held'>;
export type Command = { [Name in CommandName]: readonly [Name, ...Parameters<Commands[Name]>] }[CommandName];

/** Later commands may use what these make, so they wait. None waits for the device's answer to another. */
const MAKERS: readonly string[] = ['field', 'words', 'begin', 'write'];

function typeOf({ format, coarse }: PlainType): FieldType {
  return coarse ? { format, coarse: (size) => size } : { format };
}

/** Each thing that a command makes has a number, which the worker chooses. */
class Commands {
  readonly held = new Map<number, unknown>();

  constructor(private readonly backend: Backend) {}

  kernel(id: number, { fields, ...kernel }: PlainKernel): void {
    const bindings = Object.entries(fields).map(([name, [access, type]]) => [name, [access, typeOf(type)]]);
    this.held.set(id, { ...kernel, fields: Object.fromEntries(bindings) });
  }

  async field(id: number, type: PlainType, width: number, height: number): Promise<void> {
    this.held.set(id, await this.backend.createField(typeOf(type), width, height));
  }

  async words(id: number, count: number): Promise<void> {
    this.held.set(id, await this.backend.createStorageBuffer?.(count));
  }

  counters(id: number, names: readonly string[], rowAreas: RowAreas): void {
    this.held.set(id, this.backend.createCounterSet(names, rowAreas));
  }

  destroy(id: number): void {
    (this.held.get(id) as Partial<Field> | undefined)?.destroy?.();
    this.held.delete(id);
  }

  clear(id: number, count: number): void {
    this.get<StorageBuffer>(id).clear(count);
  }

  /** Of words if there is a count, and else of counters. */
  defer(id: number, source: number, count?: number): void {
    this.held.set(
      id,
      count === undefined ? this.get<CounterSet>(source).deferSums() : this.get<StorageBuffer>(source).defer(count),
    );
  }

  collect(id: number): Promise<unknown> {
    return this.get<Deferred<unknown>>(id)();
  }

  freeBackBuffer(id: number): void {
    this.backend.freeBackBuffer(this.get(id));
  }

  write(id: number, data: FieldData, rect?: Rect): Promise<void> {
    return this.backend.write(this.get<Field>(id), data, rect);
  }

  read(regions: readonly (readonly [field: number, rect: Rect])[]): Promise<FieldData[]> {
    return this.backend.readAll(regions.map(([id, rect]) => ({ field: this.get<Field>(id), rect })));
  }

  prepare(id: number): Promise<void> {
    return this.backend.prepare(this.get(id));
  }

  async begin(id: number, { pass, fields, words = {}, counterSet, ...rest }: PlainCall): Promise<void> {
    const named = <T>(ids: Readonly<Record<string, number>>): Record<string, T> =>
      Object.fromEntries(Object.entries(ids).map(([name, own]) => [name, this.get<T>(own)]));
    const counters = counterSet === undefined ? undefined : this.get<CounterSet>(counterSet);
    const call = {
      ...rest,
      pass: this.get<Kernel>(pass),
      fields: named<Field>(fields),
      words: named<StorageBuffer>(words),
      counterSet: counters,
    };
    this.held.set(id, await this.backend.begin(call));
  }

  run(id: number, band: Rect): void {
    this.get<Dispatch>(id).run(band);
  }

  commit(id: number): void {
    this.get<Dispatch>(id).commit();
    this.held.delete(id);
  }

  finish(): Promise<void> {
    return this.backend.finish();
  }

  latency(): Promise<number> {
    return this.backend.measureLatencyMs();
  }

  private get<T>(id: number): T {
    if (!this.held.has(id)) throw destroyedError();
    return this.held.get(id) as T;
  }
}

export class BackendHost {
  /** An error loses its class on the way to a worker and back, so each is kept here by its message. */
  readonly errors = new Map<string, Error>();
  private readonly commands: Commands;
  private readonly queue = new Queue();
  private closed = false;

  constructor(backend: Backend) {
    this.commands = new Commands(backend);
  }

  /** Gives the answer to the last of them. */
  async execute(commands: readonly Command[]): Promise<unknown> {
    try {
      const { answer } = await this.queue.add(() => this.start(commands));
      return await answer;
    } catch (error) {
      if (error instanceof Error) this.errors.set(error.message, error);
      throw error;
    }
  }

  /** Frees all that the worker still holds, and refuses what it asks from now on. */
  close(): Promise<void> {
    this.closed = true;
    return this.queue.add(() => {
      for (const id of [...this.commands.held.keys()]) this.commands.destroy(id);
    });
  }

  private async start(commands: readonly Command[]): Promise<{ answer: unknown }> {
    let answer: unknown;
    for (const [name, ...args] of commands) {
      if (this.closed) throw destroyedError();
      answer = (this.commands[name] as (...args: unknown[]) => unknown)(...args);
      if (!MAKERS.includes(name)) continue;
      await answer;
      await yieldIfDue();
    }
    return { answer };
  }
}
