import type { Size } from '../core/grid.ts';
import type { Backend } from './backend.ts';
import { destroyedError, type Field, type FieldFormat, type FieldType } from './field.ts';

/** Makes fields of one size and frees them together, so that working memory is never leaked by a failure. */
export class Scope {
  private readonly owned = new Set<{ destroy(): void }>();
  private destroyed = false;

  constructor(
    private readonly backend: Backend,
    private readonly size: Size,
  ) {}

  async field<F extends FieldFormat>(type: FieldType<F>): Promise<Field<F>> {
    const { width, height } = type.coarse?.(this.size) ?? this.size;
    return this.own(await this.backend.createField(type, width, height));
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

  /** Frees some early, to keep the peak down. */
  free(...resources: { destroy(): void }[]): void {
    for (const resource of resources) this.keep(resource).destroy();
  }

  destroy(): void {
    this.destroyed = true;
    this.free(...this.owned);
  }
}

export async function scoped<T>(backend: Backend, size: Size, work: (scope: Scope) => Promise<T>): Promise<T> {
  const scope = new Scope(backend, size);
  try {
    return await work(scope);
  } finally {
    scope.destroy();
  }
}
