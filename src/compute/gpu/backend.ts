import { bands, isWhole, type Rect, type Size, wholeRect } from '../../core/grid.ts';
import { clamp } from '../../core/math.ts';
import { type RowAreas, rowAreaTable } from '../../core/row-areas.ts';
import type { Backend, Dispatch } from '../backend.ts';
import {
  type CounterSet,
  checkAlive,
  type Deferred,
  destroyedError,
  type Field,
  type FieldData,
  type FieldFormat,
  type FieldType,
  type Region,
  type StorageBuffer,
  type TileActivity,
  unitsOf,
} from '../field.ts';
import { Pace } from '../pace.ts';
import type { Call, Kernel, Pass } from '../pass.ts';
import type { Profile } from '../profile.ts';
import type { Traffic } from '../traffic.ts';
import { activityBytes, GpuActivity } from './activity.ts';
import { SHADERS, type ShaderSources } from './composer.ts';
import { counterSetBytes, sumCounterSet } from './counters.ts';
import {
  createPlanes,
  type FieldTextures,
  type GpuField,
  HALVED_FORMAT,
  readRegions,
  writePlanes,
} from './field-textures.ts';
import { type Allocation, GpuMemory } from './memory.ts';
import { compileProgram, type Program, type Storage } from './program.ts';
import { CommandRecorder, UNIFORM_SLOT_BYTES } from './recorder.ts';

interface GpuCounterSet<Name extends string = string> extends CounterSet<Name> {
  /** The counters, and then any areas of rows. */
  readonly buffers: readonly Allocation<GPUBuffer>[];
}

interface GpuStorageBuffer extends StorageBuffer {
  /** One buffer, or two when a binding cannot hold them all. */
  readonly parts: readonly Allocation<GPUBuffer>[];
}

/** The textures that hold a field now. A `replace` changes them, so do not keep them across steps. */
export function texturesOf(field: Field): GPUTexture[] {
  return (field as GpuField).planes.map(({ resource }) => resource);
}

/** Two strips then take half a byte a cell. */
function stripRowsOf({ height }: Size): number {
  return 32 * Math.ceil(height / 2048);
}

function isHalved(field: Field): boolean {
  return (field as GpuField).planes.length > 1;
}

function wake(field: Field, changed: Rect): void {
  (field as GpuField).activity?.wake(field.type.coarse ? undefined : changed);
}

/** A call that skips watches its fields from then on. Any other wakes what it writes, in a spare too. */
function noteChanges({ pass, fields, rect, skipping }: Call): void {
  for (const [name, [access]] of Object.entries(pass.fields)) {
    if (skipping) (fields[name] as GpuField).activity = skipping.activity as GpuActivity;
    else if (access !== 'read') wake(fields[name], rect);
    if (!skipping && access === 'replace') wake(fields[name], wholeRect(rect));
  }
}

/** Runs each pass's shader. */
export class GpuBackend implements Backend {
  readonly kind = 'gpu';
  readonly memory: GpuMemory;
  readonly recorder: CommandRecorder;
  /** WebGPU's default limit on a storage binding, 128 MiB. */
  wordsPerBinding = 2 ** 25;
  /** The cells that a thread does, in a pass that has no columns of its own. */
  cellRows = 1;
  readonly pace = new Pace();
  private readonly programs = new Map<string, Promise<Program>>();
  private readonly groups = new Map<string, GPUBindGroup>();
  /** Bound for a call that skips nothing. */
  private readonly noActivity: Allocation<GPUBuffer>;
  /** Bound for a call whose counts are not wanted. */
  private readonly noCounts: Allocation<GPUBuffer>;

  constructor(
    readonly device: GPUDevice,
    readonly adapter: string,
    readonly software: boolean,
    private readonly sources: ShaderSources = SHADERS,
  ) {
    this.memory = new GpuMemory(device);
    this.recorder = new CommandRecorder(device, this.memory);
    this.noCounts = this.memory.buffer({ size: counterSetBytes(1, false), usage: GPUBufferUsage.STORAGE });
    this.noActivity = this.memory.buffer({ size: 4, usage: GPUBufferUsage.STORAGE });
  }

  get traffic(): Traffic {
    return this.memory.traffic;
  }

  get peakGpuBytes(): number {
    return this.memory.peakBytes;
  }

  async createField<F extends FieldFormat>(type: FieldType<F>, width: number, height: number): Promise<Field<F>> {
    const create = (halved: boolean): Promise<FieldTextures> =>
      createPlanes(this.memory, type.format, { width, height }, halved);
    const planes = await (type.format === HALVED_FORMAT ? create(false).catch(() => create(true)) : create(false));
    const field: GpuField<F> = {
      type,
      width,
      height,
      planes,
      destroyed: false,
      destroy: () => {
        field.destroyed = true;
        this.release(...field.planes, ...(field.spare ?? []));
      },
    };
    return field;
  }

  createCounterSet<Name extends string>(names: readonly Name[], rowAreas?: RowAreas): CounterSet<Name> {
    const { STORAGE, COPY_SRC, COPY_DST } = GPUBufferUsage;
    const size = counterSetBytes(names.length, rowAreas !== undefined);
    const buffers = [this.memory.buffer({ size, usage: STORAGE | COPY_SRC })];
    if (rowAreas) {
      const table = rowAreaTable(rowAreas);
      buffers.push(this.memory.buffer({ size: table.byteLength, usage: STORAGE | COPY_DST }));
      this.device.queue.writeBuffer(buffers[1].resource, 0, table);
      this.traffic.bytesWritten += table.byteLength;
    }
    let destroyed = false;
    const counterSet: GpuCounterSet<Name> = {
      names,
      rowAreas,
      get buffers() {
        if (destroyed) throw destroyedError();
        return buffers;
      },
      read: async () => unitsOf(await counterSet.readSums()),
      readSums: async () => counterSet.deferSums()(),
      deferSums: () => {
        const bytes = this.defer(counterSet.buffers[0], size);
        return async () => sumCounterSet(names, await bytes());
      },
      destroy: () => {
        destroyed = true;
        this.release(...buffers);
      },
    };
    return counterSet;
  }

  async createStorageBuffer(count: number): Promise<StorageBuffer> {
    const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
    const limit = this.wordsPerBinding;
    const words: GpuStorageBuffer = await this.memory.checked('its working memory', 4 * count, () => {
      const sizes = count > limit ? [limit, count - limit] : [count];
      const parts = sizes.map((size) => this.memory.buffer({ size: 4 * size, usage }));
      const defer = (first: number): Deferred<Uint32Array> => {
        const bytes = this.defer(parts[0], 4 * first);
        return async () => new Uint32Array(await bytes());
      };
      const clear = (first: number): void => {
        for (const [part, { resource }] of parts.entries())
          this.recorder.commands.clearBuffer(resource, 0, 4 * clamp(first - part * limit, 0, sizes[part]));
      };
      return { count, parts, defer, clear, destroy: () => this.release(...parts) };
    });
    return words;
  }

  createActivity(size: Size): TileActivity {
    const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST;
    const buffer = this.memory.buffer({ size: activityBytes(size), usage });
    return new GpuActivity(size, buffer, this.recorder, () => this.release(buffer));
  }

  freeBackBuffer(field: Field): void {
    this.release(...((field as GpuField).spare ?? []));
    (field as GpuField).spare = undefined;
  }

  async write<F extends FieldFormat>(field: Field<F>, data: FieldData<F>, rect = wholeRect(field)): Promise<void> {
    checkAlive(field);
    wake(field, rect);
    return writePlanes(this.device.queue, this.recorder, field as GpuField<F>, data, rect);
  }

  async read<F extends FieldFormat>(field: Field<F>, rect = wholeRect(field)): Promise<FieldData<F>> {
    return (await this.readAll([{ field, rect }]))[0];
  }

  readAll<F extends FieldFormat>(regions: readonly Region<F>[]): Promise<FieldData<F>[]> {
    return readRegions(this.recorder, regions);
  }

  async prepare(pass: Kernel | Pass): Promise<void> {
    const kernels = ('multiKernel' in pass && pass.multiKernel?.kernels) || [pass];
    await Promise.all(
      kernels.map((kernel) =>
        this.program(kernel, { splits: kernel.words?.map(() => 0) ?? [], halved: [], weighted: false }),
      ),
    );
  }

  async begin(call: Call): Promise<Dispatch> {
    const { pass, rect } = call;
    const words = pass.words?.map((name) => (call.words as Record<string, GpuStorageBuffer>)[name].parts) ?? [];
    const program = await this.program(pass, {
      splits: words.map((parts) => (parts.length > 1 ? this.wordsPerBinding : 0)),
      halved: Object.keys(pass.fields).filter((name) => isHalved(call.fields[name])),
      weighted: pass.counters !== undefined && call.counterSet?.rowAreas !== undefined,
    });
    const bound = Object.keys(pass.fields).map((name) => call.fields[name]);
    bound.forEach(checkAlive);
    const textures: Allocation<GPUTexture>[] = [];
    const replaced: [GpuField, FieldTextures][] = [];
    for (const slot of program.slots) {
      const field = call.fields[slot.field] as GpuField;
      if (!slot.next) {
        textures.push(...field.planes);
        continue;
      }
      const next = await this.spareOf(field, call.inStrips ? { ...rect, height: 2 * stripRowsOf(rect) } : rect);
      textures.push(...next);
      replaced.push([field, next]);
    }
    const buffers = [
      ...(pass.counters ? ((call.counterSet as GpuCounterSet | undefined)?.buffers ?? [this.noCounts]) : []),
      ...words.flat(),
    ];
    if (pass.skips) buffers.push((call.skipping?.activity as GpuActivity | undefined)?.buffer ?? this.noActivity);
    bound.forEach(checkAlive);
    noteChanges(call);
    const group = this.bindGroup(pass, program, textures, buffers);
    if (call.inStrips)
      return this.inStrips(call, replaced, (own, band) => this.recorder.dispatch(program, group, own, band));
    return {
      run: (band) => {
        bound.forEach(checkAlive);
        if (call.skipping) (call.skipping.activity as GpuActivity).allAwake = false;
        this.recorder.dispatch(program, group, call, band);
      },
      editBetweenBands: async (passed, work) => {
        const inNext = (area: Rect): Rect => ({ ...area, x: area.x - rect.x, y: area.y - rect.y });
        for (const [field, next] of replaced) {
          if (passed) this.copy(next, inNext(passed), field.planes, passed);
          field.spare = undefined;
        }
        await work();
        for (const [field, next] of replaced) {
          if (passed) this.copy(field.planes, passed, next, inNext(passed));
          this.freeBackBuffer(field);
          field.spare = next;
        }
      },
      commit: () => {
        for (const [field, next] of replaced) {
          if (isWhole(field, rect)) [field.planes, field.spare] = [next, field.planes];
          else this.copy(next, wholeRect(rect), field.planes, rect);
        }
      },
    };
  }

  submit(onDone?: () => void): Promise<void> {
    return this.recorder.submit(onDone);
  }

  measureLatencyMs(): Promise<number> {
    return this.recorder.measureLatencyMs();
  }

  finish(): Promise<void> {
    return this.recorder.finish();
  }

  profile(work: () => Promise<unknown>): Promise<Profile> {
    return this.recorder.profile(work);
  }

  destroy(): void {
    this.device.destroy();
  }

  /** The spares hold two strips by turns. Each is copied back once the next, which reads its last row, has been run. */
  private inStrips(
    call: Call,
    replaced: readonly (readonly [GpuField, FieldTextures])[],
    dispatch: (call: Call, band: Rect) => void,
  ): Dispatch {
    const rows = stripRowsOf(call.rect);
    let [top, held]: [number, Rect | undefined] = [0, undefined];
    const copyBack = (): void => {
      for (const [field, next] of replaced) if (held) this.copy(next, { ...held, x: 0, y: top }, field.planes, held);
    };
    return {
      run: (band) => {
        for (const name of Object.keys(call.pass.fields)) checkAlive(call.fields[name]);
        for (const strip of bands(band, rows * band.width)) {
          dispatch({ ...call, rect: { ...strip, y: strip.y - (rows - top) } }, strip);
          copyBack();
          [top, held] = [rows - top, strip];
        }
      },
      editBetweenBands: () =>
        Promise.reject(new Error(`${call.pass.name} is run in strips, so it cannot be interrupted.`)),
      commit: copyBack,
    };
  }

  private program(pass: Kernel, storage: Storage): Promise<Program> {
    const key = `${pass.name} ${storage.splits} ${storage.halved} ${storage.weighted} ${this.cellRows}`;
    const program =
      this.programs.get(key) ??
      this.recorder.waitFor(compileProgram(this.device, pass, this.sources, storage, this.cellRows));
    this.programs.set(key, program);
    return program;
  }

  private async spareOf(field: GpuField, { width, height }: Size): Promise<FieldTextures> {
    const held = field.spare?.[0].resource;
    if (field.spare && held && held.width >= width && held.height >= height) return field.spare;
    const size = { width: Math.max(width, held?.width ?? 0), height: Math.max(height, held?.height ?? 0) };
    if (held) this.freeBackBuffer(field);
    field.spare = await createPlanes(this.memory, field.type.format, size, isHalved(field));
    // A skipped tile counts on the spare to hold its texels already.
    wake(field, wholeRect(size));
    return field.spare;
  }

  private copy(from: FieldTextures, { x, y, width, height }: Rect, to: FieldTextures, corner: Rect): void {
    for (const [half, { resource }] of from.entries()) {
      const target = { texture: to[half].resource, origin: [corner.x, corner.y] };
      this.recorder.commands.copyTextureToTexture({ texture: resource, origin: [x, y] }, target, [width, height]);
    }
  }

  private defer({ resource }: Allocation<GPUBuffer>, size: number): Deferred<ArrayBuffer> {
    return this.recorder.readBacks.defer(size, (encoder, target, offset) =>
      encoder.copyBufferToBuffer(resource, 0, target, offset, size),
    );
  }

  private bindGroup(
    pass: Kernel,
    program: Program,
    textures: Allocation<GPUTexture>[],
    buffers: Allocation<GPUBuffer>[],
  ): GPUBindGroup {
    const key = `${pass.name} ${[...textures, ...buffers].map((held) => held.id)}`;
    const cached = this.groups.get(key);
    if (cached) return cached;
    const resources: GPUBindingResource[] = [
      { buffer: this.recorder.uniformBuffer, size: UNIFORM_SLOT_BYTES },
      ...textures.map((texture) => texture.resource.createView()),
      ...buffers.map(({ resource }) => ({ buffer: resource })),
    ];
    const entries = resources.map((resource, binding) => ({ binding, resource }));
    const group = this.device.createBindGroup({ layout: program.layout, entries });
    this.groups.set(key, group);
    return group;
  }

  /** Recorded commands may still name the resources, so those go first. */
  private release(...resources: Allocation<unknown>[]): void {
    this.recorder.flush();
    this.groups.clear();
    for (const resource of resources) resource.destroy();
  }
}
