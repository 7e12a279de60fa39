/** A worker's way to the page's GPU backend. Commands gather here, and go to its `BackendHost` when one needs an answer. */
import { bands, type Rect, wholeRect } from '../../core/grid.ts';
import type { RowAreas } from '../../core/row-areas.ts';
import type { Backend, Dispatch } from '../backend.ts';
import {
  bytesPerTexel,
  type CounterSet,
  createFieldData,
  type Deferred,
  type Field,
  type FieldData,
  type FieldFormat,
  type FieldType,
  type Region,
  type StorageBuffer,
  type Sum,
  unitsOf,
  wordsPerTexel,
} from '../field.ts';
import { Pace } from '../pace.ts';
import type { Call, Kernel, Pass } from '../pass.ts';
import { Profile } from '../profile.ts';
import { noTraffic } from '../traffic.ts';
import type { Command, PlainType } from './host.ts';

/** The page copies each transfer in one task, so a large one goes in parts. */
const PART_BYTES = 4 << 20;

function plain({ format, coarse }: FieldType): PlainType {
  return { format, coarse: coarse !== undefined };
}

export class RemoteBackend implements Backend {
  readonly kind = 'gpu';
  /** The host's backend counts these. */
  readonly peakGpuBytes = 0;
  readonly traffic = noTraffic();
  readonly pace = new Pace();
  private readonly ids = new WeakMap<object, number>();
  private nextId = 0;
  private commands: Command[] = [];
  private inFlight: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly execute: (commands: readonly Command[]) => Promise<unknown>,
    readonly adapter: string,
    readonly software: boolean,
  ) {}

  async createField<F extends FieldFormat>(type: FieldType<F>, width: number, height: number): Promise<Field<F>> {
    const field = this.hold({ type, width, height });
    await this.ask(['field', this.idOf(field), plain(type), width, height]);
    return field;
  }

  createCounterSet<Name extends string>(names: readonly Name[], rowAreas?: RowAreas): CounterSet<Name> {
    const deferSums = (): Deferred<Record<Name, Sum>> => this.defer(counterSet);
    const readSums = (): Promise<Record<Name, Sum>> => deferSums()();
    const counterSet = this.hold({ names, rowAreas, deferSums, readSums, read: () => readSums().then(unitsOf) });
    this.commands.push(['counters', this.idOf(counterSet), names, rowAreas]);
    return counterSet;
  }

  async createStorageBuffer(count: number): Promise<StorageBuffer> {
    const words: StorageBuffer = this.hold({
      count,
      defer: (first: number) => this.defer<Uint32Array>(words, first),
      clear: (first: number) => void this.commands.push(['clear', this.idOf(words), first]),
    });
    await this.ask(['words', this.idOf(words), count]);
    return words;
  }

  freeBackBuffer(field: Field): void {
    this.commands.push(['freeBackBuffer', this.idOf(field)]);
  }

  async write<F extends FieldFormat>(field: Field<F>, data: FieldData<F>, rect = wholeRect(field)): Promise<void> {
    const rowWords = rect.width * wordsPerTexel(field.type.format);
    for (const band of bands(rect, PART_BYTES / bytesPerTexel(field.type.format))) {
      const first = (band.y - rect.y) * rowWords;
      await this.ask(['write', this.idOf(field), data.slice(first, first + band.height * rowWords), band]);
    }
  }

  async read<F extends FieldFormat>(field: Field<F>, rect = wholeRect(field)): Promise<FieldData<F>> {
    const { format } = field.type;
    const data = createFieldData(format, rect.width * rect.height);
    for (const band of bands(rect, PART_BYTES / bytesPerTexel(format))) {
      const [part] = await this.readAll([{ field, rect: band }]);
      data.set(part, (band.y - rect.y) * rect.width * wordsPerTexel(format));
    }
    return data;
  }

  readAll<F extends FieldFormat>(regions: readonly Region<F>[]): Promise<FieldData<F>[]> {
    return this.ask(['read', regions.map(({ field, rect }): [number, Rect] => [this.idOf(field), rect])]);
  }

  async prepare(pass: Kernel | Pass): Promise<void> {
    const kernels = ('multiKernel' in pass && pass.multiKernel?.kernels) || [pass];
    await Promise.all(kernels.map((kernel) => this.ask(['prepare', this.kernelId(kernel)])));
  }

  async begin({ pass, fields, words, counterSet, p, rect, width, height, repeats, inStrips }: Call): Promise<Dispatch> {
    const idsOf = (names: readonly string[], held: Readonly<Record<string, object>> = {}): Record<string, number> =>
      Object.fromEntries(names.map((name) => [name, this.idOf(held[name])]));
    const id = this.nextId++;
    const call = {
      pass: this.kernelId(pass),
      fields: idsOf(Object.keys(pass.fields), fields),
      words: idsOf(pass.words ?? [], words),
      counterSet: counterSet && this.idOf(counterSet),
      p: Object.fromEntries(Object.keys(pass.uniforms).map((name) => [name, p[name]])),
    };
    this.commands.push(['begin', id, { ...call, rect, width, height, repeats, inStrips }]);
    return {
      run: (band) => void this.commands.push(['run', id, band]),
      commit: () => void this.commands.push(['commit', id]),
      editBetweenBands: () => Promise.reject(new Error('A worker’s passes cannot be interrupted.')),
    };
  }

  async submit(onDone?: () => void): Promise<void> {
    const previous = this.inFlight;
    this.inFlight = this.finish().then(onDone);
    // The next submission hears of a failure.
    this.inFlight.catch(() => undefined);
    await previous;
  }

  measureLatencyMs(): Promise<number> {
    return this.ask(['latency']);
  }

  finish(): Promise<void> {
    return this.ask(['finish']);
  }

  /** The passes are timed where they run. */
  profile(work: () => Promise<unknown>): Promise<Profile> {
    return work().then(() => new Profile());
  }

  /** The host frees what is left when it is closed. */
  destroy(): void {
    this.commands = [];
  }

  private ask<T>(command: Command): Promise<T> {
    return this.execute([...this.commands.splice(0), command]) as Promise<T>;
  }

  private idOf(held: object): number {
    return this.ids.get(held) as number;
  }

  private hold<T extends object>(members: T): T & { destroyed: boolean; destroy(): void } {
    const id = this.nextId++;
    const destroy = (): void => {
      held.destroyed = true;
      this.commands.push(['destroy', id]);
    };
    const held = { ...members, destroyed: false, destroy };
    this.ids.set(held, id);
    return held;
  }

  private defer<T>(source: object, count?: number): Deferred<T> {
    const id = this.nextId++;
    this.commands.push(['defer', id, this.idOf(source), count]);
    return () => this.ask(['collect', id]);
  }

  private kernelId(pass: Kernel): number {
    if (this.ids.has(pass)) return this.idOf(pass);
    const { twin: _, tolerance: __, multiKernel: ___, fields, ...kernel } = pass as Pass;
    const bindings = Object.entries(fields).map(([name, [access, type]]) => [name, [access, plain(type)]]);
    this.ids.set(pass, this.nextId++);
    this.commands.push(['kernel', this.idOf(pass), { ...kernel, fields: Object.fromEntries(bindings) }]);
    return this.idOf(pass);
  }
}
