import type { Size } from '../core/grid.ts';
import type { Backend } from './backend.ts';
import {
  destroyedError,
  type Field,
  type FieldData,
  type FieldFormat,
  type FieldType,
  wordsPerTexel,
} from './field.ts';
import type { Pool } from './pool.ts';

/** Makes fields of one size and frees them together, so that working memory is never leaked by a failure. */
export class Scope {
  private readonly owned = new Set<{ destroy(): void }>();
  private destroyed = false;

  constructor(
    private readonly backend: Backend,
    private readonly size: Size,
    /** With this, a new field is not zeroed. */
    readonly pool?: Pool,
  ) {}

  async field<F extends FieldFormat>(type: FieldType<F>): Promise<Field<F>> {
    const { width, height } = type.coarse?.(this.size) ?? this.size;
    return this.own(await (this.pool?.field(type, width, height) ?? this.backend.createField(type, width, height)));
  }

  /** A field of its own size, which holds `data` in rows of `width` texels. */
  async filled<F extends FieldFormat>(type: FieldType<F>, width: number, data: FieldData<F>): Promise<Field<F>> {
    const height = data.length / wordsPerTexel(type.format) / width;
    const field = this.own(await this.backend.createField(type, width, height));
    await this.backend.write(field, data);
    return field;
  }

  own<T extends { destroy(): void }>(resource: T): T {
    if (this.destroyed) {
      resource.destroy();
      throw destroyedError();
    }
    this.owned.add(resource);
    return resource;
  }

  /** Hands a resource over to the caller. */
  keep<T extends { destroy(): void }>(resource: T): T {
    this.owned.delete(resource);
    return resource;
  }

  /** Frees whatever `work` adds to the scope and does not `keep`. */
  async lend<T>(work: () => Promise<T>): Promise<T> {
    const before = new Set(this.owned);
    try {
      return await work();
    } finally {
      this.free(...[...this.owned].filter((resource) => !before.has(resource)));
    }
  }

  /** Gives `work` a scope of its own, of the same size, for as long as it runs. */
  temporarily<T>(work: (scope: Scope) => Promise<T>): Promise<T> {
    if (this.destroyed) return Promise.reject(destroyedError());
    return scoped(this.backend, this.size, work, this.pool);
  }

  /** Frees some early, to keep the peak down. */
  free(...resources: { destroy(): void }[]): void {
    for (const resource of resources) {
      if (this.owned.delete(resource) && this.pool) this.pool.release(resource);
      else resource.destroy();
    }
  }

  destroy(): void {
    this.destroyed = true;
    this.free(...this.owned);
  }
}

export async function scoped<T>(
  backend: Backend,
  size: Size,
  work: (scope: Scope) => Promise<T>,
  pool?: Pool,
): Promise<T> {
  const scope = new Scope(backend, size, pool);
  try {
    return await work(scope);
  } finally {
    scope.destroy();
  }
}
