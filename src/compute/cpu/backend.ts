import { bands, isWhole, type Rect, wholeRect } from '../../core/grid.ts';
import type { RowAreas } from '../../core/row-areas.ts';
import type { Backend, Dispatch } from '../backend.ts';
import {
  type CounterSet,
  checkAlive,
  createFieldData,
  type Deferred,
  type Field,
  type FieldData,
  type FieldFormat,
  type FieldType,
  type Region,
  type Sum,
  unitsOf,
  wordsPerTexel,
} from '../field.ts';
import { Pace } from '../pace.ts';
import type { Call, Pass } from '../pass.ts';
import { Profile } from '../profile.ts';
import { noTraffic } from '../traffic.ts';

class CpuField<F extends FieldFormat = FieldFormat> implements Field<F> {
  data: FieldData;
  /** Where a `replace` writes. */
  spare?: FieldData;
  destroyed = false;

  constructor(
    readonly type: FieldType<F>,
    readonly width: number,
    readonly height: number,
  ) {
    this.data = createFieldData(type.format, width * height);
  }

  /** Calls `copy` with each row's first word in the field and in a packed array of the rectangle alone. */
  eachRow(rect: Rect, copy: (inField: number, inRect: number, words: number) => void): void {
    checkAlive(this);
    const perTexel = wordsPerTexel(this.type.format);
    const words = rect.width * perTexel;
    for (let row = 0; row < rect.height; row++) {
      copy(((rect.y + row) * this.width + rect.x) * perTexel, row * words, words);
    }
  }

  destroy(): void {
    this.destroyed = true;
    this.data = createFieldData(this.type.format, 0);
    this.spare = undefined;
  }
}

/** Doubles count exactly up to 2⁵³, so a running sum moves to a bigint well before that. */
const FLUSH_ABOVE = 2 ** 52;

class CpuCounterSet<Name extends string = string> implements CounterSet<Name> {
  readonly count: Record<Name, (amount: number) => void>;
  /** Of the row that is being counted. */
  area = 1;
  private readonly recent: Float64Array;
  private readonly earlier: bigint[];
  private readonly volumes: Float64Array;

  constructor(
    readonly names: readonly Name[],
    readonly rowAreas: RowAreas,
  ) {
    this.recent = new Float64Array(names.length);
    this.volumes = new Float64Array(names.length);
    this.earlier = names.map(() => 0n);
    this.count = this.byName((index) => (amount: number): void => {
      this.recent[index] += amount;
      if (rowAreas) this.volumes[index] += amount * this.area;
      if (this.recent[index] < FLUSH_ABOVE) return;
      this.earlier[index] += BigInt(this.recent[index]);
      this.recent[index] = 0;
    });
  }

  async read(): Promise<Record<Name, bigint>> {
    return unitsOf(await this.readSums());
  }

  readSums(): Promise<Record<Name, Sum>> {
    return this.deferSums()();
  }

  deferSums(): Deferred<Record<Name, Sum>> {
    const sums = this.byName((index) => {
      const units = this.earlier[index] + BigInt(this.recent[index]);
      return { units, volume: this.rowAreas ? BigInt(Math.round(this.volumes[index])) : units };
    });
    return async () => sums;
  }

  destroy(): void {}

  private byName<T>(value: (index: number) => T): Record<Name, T> {
    return Object.fromEntries(this.names.map((name, index) => [name, value(index)])) as Record<Name, T>;
  }
}

/** Runs each pass's twin, on one thread. */
export class CpuBackend implements Backend {
  readonly kind = 'cpu';
  readonly adapter = 'CPU backend';
  readonly software = true;
  readonly peakGpuBytes = 0;
  readonly traffic = noTraffic();
  readonly pace = new Pace();
  private recording?: Profile;

  async createField<F extends FieldFormat>(type: FieldType<F>, width: number, height: number): Promise<Field<F>> {
    return new CpuField(type, width, height);
  }

  createCounterSet<Name extends string>(names: readonly Name[], rowAreas?: RowAreas): CounterSet<Name> {
    return new CpuCounterSet(names, rowAreas);
  }

  freeBackBuffer(field: Field): void {
    (field as CpuField).spare = undefined;
  }

  async write<F extends FieldFormat>(field: Field<F>, data: FieldData<F>, rect = wholeRect(field)): Promise<void> {
    const target = field as CpuField<F>;
    target.eachRow(rect, (inField, inRect, words) => target.data.set(data.subarray(inRect, inRect + words), inField));
  }

  async read<F extends FieldFormat>(field: Field<F>, rect = wholeRect(field)): Promise<FieldData<F>> {
    const source = field as CpuField<F>;
    const data = createFieldData(field.type.format, rect.width * rect.height);
    source.eachRow(rect, (inField, inRect, words) => data.set(source.data.subarray(inField, inField + words), inRect));
    return data;
  }

  readAll<F extends FieldFormat>(regions: readonly Region<F>[]): Promise<FieldData<F>[]> {
    return Promise.all(regions.map(({ field, rect }) => this.read(field, rect)));
  }

  async prepare(): Promise<void> {}

  async begin({ pass, fields, p, counterSet, rect, width, height }: Call): Promise<Dispatch> {
    if (!('twin' in pass)) throw new Error(`${pass.name} has no CPU twin.`);
    const arrays: Record<string, FieldData> = {};
    const replaced: [CpuField, FieldData][] = [];
    for (const [name, [access]] of Object.entries(pass.fields)) {
      const field = fields[name] as CpuField;
      arrays[name] = field.data;
      if (access !== 'replace') continue;
      field.spare ??= createFieldData(field.type.format, field.width * field.height);
      arrays[`${name}Next`] = field.spare;
      replaced.push([field, field.spare]);
    }
    const counting = pass.counters && ((counterSet ?? this.createCounterSet(pass.counters)) as CpuCounterSet);
    const { count, rowAreas } = counting ?? {};
    return {
      run: (band) => {
        for (const name of Object.keys(pass.fields)) checkAlive(fields[name]);
        const start = performance.now();
        for (const rect of rowAreas ? bands(band, 1) : [band]) {
          if (counting && rowAreas) counting.area = rowAreas[rect.y];
          pass.twin({ ...arrays, p, width, height, rect, count, rowAreas } as Parameters<Pass['twin']>[0]);
        }
        this.recording?.add(pass, band.width * band.height, performance.now() - start);
      },
      editBetweenBands: async (passed, work) => {
        const copy = (field: CpuField, from: FieldData, to: FieldData): void =>
          passed && field.eachRow(passed, (first, _, words) => to.set(from.subarray(first, first + words), first));
        for (const [field, next] of replaced) {
          copy(field, next, field.data);
          field.spare = undefined;
        }
        await work();
        for (const [field, next] of replaced) {
          copy(field, field.data, next);
          field.spare = next;
        }
      },
      commit: () => {
        for (const [field, next] of replaced) {
          if (isWhole(field, rect)) [field.data, field.spare] = [next, field.data];
          else field.eachRow(rect, (first, _, words) => field.data.set(next.subarray(first, first + words), first));
        }
      },
    };
  }

  /** The work is done already; this only lets input and drawing have a turn. */
  submit(onDone?: () => void): Promise<void> {
    onDone?.();
    return new Promise((resolve) => setTimeout(resolve));
  }

  async measureLatencyMs(): Promise<number> {
    return 0;
  }

  async finish(): Promise<void> {}

  async profile(work: () => Promise<unknown>): Promise<Profile> {
    const profile = new Profile();
    this.recording = profile;
    await work().finally(() => {
      this.recording = undefined;
    });
    return profile;
  }

  destroy(): void {}
}
