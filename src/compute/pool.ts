import type { Backend } from './backend.ts';
import type { Field, FieldFormat, FieldType, StorageBuffer } from './field.ts';

/** A list's length changes from one use to the next, so its buffer is this many times as long, and no shorter than the rest. */
const [GROWTH, LEAST_SHARE_OF_CELLS, LEAST_WORDS] = [2, 1 / 64, 2048];
/** A buffer is not used for a request that is this many times smaller, or a large one would have to be made again. */
const MAX_WASTE = 8;

type Resource = Field | StorageBuffer;

/** Keeps working memory from one round of a job to the next, so that only the first allocates. */
export class Pool {
  private readonly made = new WeakSet<object>();
  private readonly fields = new Set<Field>();
  private readonly buffers = new Set<StorageBuffer>();
  private destroyed = false;

  constructor(private readonly backend: Backend) {}

  /** Its texels are whatever its last user left. */
  async field<F extends FieldFormat>(type: FieldType<F>, width: number, height: number): Promise<Field<F>> {
    for (const field of this.fields) {
      if (field.type.format !== type.format || field.width !== width || field.height !== height) continue;
      this.fields.delete(field);
      return field as Field<F>;
    }
    return this.note(await this.backend.createField(type, width, height));
  }

  /** At least `count` words, and those zeroed. Fewer than the map has `cells` are a list. */
  async words(count: number, cells: number): Promise<StorageBuffer> {
    const wanted =
      count < cells ? Math.ceil(Math.max(GROWTH * count, LEAST_SHARE_OF_CELLS * cells, LEAST_WORDS)) : count;
    const fitting = [...this.buffers].filter(
      (own) => own.count >= count && own.count <= Math.max(MAX_WASTE * count, wanted),
    );
    const [best] = fitting.sort((a, b) => a.count - b.count);
    if (!best) {
      return this.note((await this.backend.createStorageBuffer?.(wanted)) as StorageBuffer);
    }
    this.buffers.delete(best);
    best.clear(count);
    return best;
  }

  /** Keeps a resource if it came from here, and else destroys it. */
  release(resource: { destroy(): void }): void {
    if (this.destroyed || !this.made.has(resource)) resource.destroy();
    else if ('type' in resource) this.fields.add(resource as Field);
    else this.buffers.add(resource as StorageBuffer);
  }

  /** What is in use is destroyed when it is released. */
  destroy(): void {
    this.destroyed = true;
    for (const idle of [this.fields, this.buffers]) {
      for (const resource of idle) resource.destroy();
      idle.clear();
    }
  }

  private note<T extends Resource>(resource: T): T {
    this.made.add(resource);
    return resource;
  }
}
