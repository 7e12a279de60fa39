import type { Backend, Dispatch } from '../core/backend.ts';
import {
  bytesPerTexel,
  createFieldData,
  type Field,
  type FieldData,
  type FieldFormat,
  type FieldType,
  type Tally,
  type Words,
} from '../core/field.ts';
import { bands, isWhole, wholeRect } from '../core/grid.ts';
import type { Call, Kernel, Pass } from '../core/pass.ts';
import { SHADERS, type ShaderSources } from './composer.ts';
import { GpuMemory, type Held } from './memory.ts';
import { compileProgram, type Program } from './program.ts';
import { Recorder, UNIFORM_SLOT_BYTES } from './recorder.ts';
import { sumTally, tallyBytes } from './tally.ts';

/** Uploads and read-backs go in strips of about this size, far below the buffer limit. */
const STRIP_BYTES = 16 << 20;
const ROW_ALIGNMENT_BYTES = 256;

interface GpuField<F extends FieldFormat = FieldFormat> extends Field<F> {
  texture: Held<GPUTexture>;
  /** Where a `replace` writes. */
  spare?: Held<GPUTexture>;
}

interface GpuTally<Name extends string = string> extends Tally<Name> {
  readonly buffer: Held<GPUBuffer>;
}

interface GpuWords extends Words {
  /** One buffer, or two when a binding cannot hold them all. */
  readonly parts: readonly Held<GPUBuffer>[];
}

/** The texture that holds a field now. A `replace` changes it, so do not keep it across steps. */
export function textureOf(field: Field): GPUTexture {
  return (field as GpuField).texture.resource;
}

/** Runs each pass's shader. */
export class GpuBackend implements Backend {
  readonly kind = 'gpu';
  readonly memory: GpuMemory;
  readonly recorder: Recorder;
  /** WebGPU's default limit on a storage binding, 128 MiB. */
  wordsPerBinding = 2 ** 25;
  private readonly programs = new Map<string, Promise<Program>>();
  private readonly groups = new Map<string, GPUBindGroup>();

  constructor(
    readonly device: GPUDevice,
    readonly adapter: string,
    readonly software: boolean,
    private readonly sources: ShaderSources = SHADERS,
  ) {
    this.memory = new GpuMemory(device);
    this.recorder = new Recorder(device, this.memory);
  }

  get peakGpuBytes(): number {
    return this.memory.peakBytes;
  }

  async createField<F extends FieldFormat>(type: FieldType<F>, width: number, height: number): Promise<Field<F>> {
    const field: GpuField<F> = {
      type,
      width,
      height,
      texture: await this.createTexture(type.format, width, height),
      destroy: () => this.release(field.texture, field.spare),
    };
    return field;
  }

  createTally<Name extends string>(names: readonly Name[]): Tally<Name> {
    const size = tallyBytes(names.length);
    const buffer = this.memory.buffer({ size, usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC });
    const tally: GpuTally<Name> = {
      names,
      buffer,
      read: async () => sumTally(names, await this.download(buffer, size)),
      destroy: () => this.release(buffer),
    };
    return tally;
  }

  async createWords(count: number): Promise<Words> {
    const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC;
    const limit = this.wordsPerBinding;
    const words: GpuWords = await this.memory.checked('its working memory', 4 * count, () => {
      const sizes = count > limit ? [limit, count - limit] : [count];
      const parts = sizes.map((size) => this.memory.buffer({ size: 4 * size, usage }));
      const read = async (first: number): Promise<Uint32Array> =>
        new Uint32Array(await this.download(parts[0], 4 * first));
      return { parts, read, destroy: () => this.release(...parts) };
    });
    return words;
  }

  trim(field: Field): void {
    this.release((field as GpuField).spare);
    (field as GpuField).spare = undefined;
  }

  async write<F extends FieldFormat>(field: Field<F>, data: FieldData<F>, rect = wholeRect(field)): Promise<void> {
    const texelBytes = bytesPerTexel(field.type.format);
    const bytesPerRow = rect.width * texelBytes;
    for (const strip of bands(rect, STRIP_BYTES / texelBytes)) {
      this.recorder.flush();
      const offset = data.byteOffset + (strip.y - rect.y) * bytesPerRow;
      this.device.queue.writeTexture(
        { texture: textureOf(field), origin: [strip.x, strip.y] },
        new Uint8Array(data.buffer as ArrayBuffer, offset, strip.height * bytesPerRow),
        { bytesPerRow },
        [strip.width, strip.height],
      );
      await this.recorder.submit();
    }
  }

  async read<F extends FieldFormat>(field: Field<F>, rect = wholeRect(field)): Promise<FieldData<F>> {
    const data = createFieldData(field.type.format, rect.width * rect.height);
    const bytes = new Uint8Array(data.buffer);
    const texelBytes = bytesPerTexel(field.type.format);
    const rowBytes = rect.width * texelBytes;
    const bytesPerRow = Math.ceil(rowBytes / ROW_ALIGNMENT_BYTES) * ROW_ALIGNMENT_BYTES;
    for (const { x, y, width, height } of bands(rect, STRIP_BYTES / texelBytes)) {
      const padded = await this.recorder.download(bytesPerRow * height, (encoder, buffer) =>
        encoder.copyTextureToBuffer({ texture: textureOf(field), origin: [x, y] }, { buffer, bytesPerRow }, [
          width,
          height,
        ]),
      );
      for (let row = 0; row < height; row++) {
        bytes.set(new Uint8Array(padded, row * bytesPerRow, rowBytes), (y - rect.y + row) * rowBytes);
      }
    }
    return data;
  }

  async prepare(pass: Kernel | Pass): Promise<void> {
    const kernels = ('whole' in pass && pass.whole?.kernels) || [pass];
    await Promise.all(kernels.map((kernel) => this.program(kernel, kernel.words?.map(() => 0) ?? [])));
  }

  async begin(call: Call): Promise<Dispatch> {
    const { pass, rect } = call;
    const words = pass.words?.map((name) => (call.words as Record<string, GpuWords>)[name].parts) ?? [];
    const program = await this.program(
      pass,
      words.map((parts) => (parts.length > 1 ? this.wordsPerBinding : 0)),
    );
    const textures: Held<GPUTexture>[] = [];
    const commits: (() => void)[] = [];
    for (const slot of program.slots) {
      const field = call.fields[slot.field] as GpuField;
      if (!slot.next) {
        textures.push(field.texture);
        continue;
      }
      const whole = isWhole(field, rect);
      const next = field.spare ?? (await this.createTexture(field.type.format, rect.width, rect.height));
      if (whole) field.spare = next;
      textures.push(next);
      commits.push(() => {
        if (whole) [field.texture, field.spare] = [next, field.texture];
        else {
          const to = { texture: field.texture.resource, origin: [rect.x, rect.y] };
          this.recorder.commands.copyTextureToTexture({ texture: next.resource }, to, [rect.width, rect.height]);
          if (next !== field.spare) this.release(next);
        }
      });
    }
    const buffers = [...(pass.counters ? [(call.tally as GpuTally).buffer] : []), ...words.flat()];
    const group = this.bindGroup(pass, program, textures, buffers);
    return {
      run: (band) => this.recorder.dispatch(program, group, call, band),
      commit: () => {
        for (const commit of commits) commit();
      },
    };
  }

  submit(): Promise<void> {
    return this.recorder.submit();
  }

  finish(): Promise<void> {
    return this.recorder.finish();
  }

  destroy(): void {
    this.device.destroy();
  }

  private program(pass: Kernel, splits: readonly number[]): Promise<Program> {
    const key = `${pass.name} ${splits}`;
    const program = this.programs.get(key) ?? compileProgram(this.device, pass, this.sources, splits);
    this.programs.set(key, program);
    return program;
  }

  private download({ resource }: Held<GPUBuffer>, size: number): Promise<ArrayBuffer> {
    return this.recorder.download(size, (encoder, staging) =>
      encoder.copyBufferToBuffer(resource, 0, staging, 0, size),
    );
  }

  private createTexture(format: FieldFormat, width: number, height: number): Promise<Held<GPUTexture>> {
    const { TEXTURE_BINDING, STORAGE_BINDING, COPY_SRC, COPY_DST, RENDER_ATTACHMENT } = GPUTextureUsage;
    // Dawn zeroes a texture that it cannot render to from a buffer of the same size, which at 8192² is past the limit.
    const usage = TEXTURE_BINDING | STORAGE_BINDING | COPY_SRC | COPY_DST | RENDER_ATTACHMENT;
    return this.memory.checked(`a map of ${width}×${height} cells`, width * height * bytesPerTexel(format), () =>
      this.memory.texture({ format, size: [width, height], usage }),
    );
  }

  private bindGroup(
    pass: Kernel,
    program: Program,
    textures: Held<GPUTexture>[],
    buffers: Held<GPUBuffer>[],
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
  private release(...resources: (Held<unknown> | undefined)[]): void {
    this.recorder.flush();
    this.groups.clear();
    for (const resource of resources) resource?.destroy();
  }
}
