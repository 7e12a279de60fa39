import type { Backend } from '../../compute/backend.ts';
import { type Field, wordsPerTexel } from '../../compute/field.ts';
import type { Scope } from '../../compute/scope.ts';
import { MAX_SIDE, type Size } from '../../core/grid.ts';
import type { MapFields } from '../../domain/cells.ts';
import { paintLayout } from '../../domain/paint.ts';

/** The paint's and the mask's fields on the backend, which grow with their tiles. */
export class PaintFields {
  /** A pass that is under way may still be reading these. */
  private outgrown: Field[] = [];

  constructor(
    private readonly map: Size,
    private readonly fields: MapFields,
    private readonly scope: Scope,
  ) {}

  async write(backend: Backend, name: 'paint' | 'mask', values: Float32Array): Promise<void> {
    const { width, tilesAt } = paintLayout(this.map);
    const old: Field<'r32float' | 'rgba32float'> = this.fields[name];
    const rowWords = width * wordsPerTexel(old.type.format);
    const rows = values.length / rowWords;
    let field = old;
    if (rows > old.height) {
      field = this.scope.own(await backend.createField(old.type, width, Math.min(Math.ceil(1.3 * rows), MAX_SIDE)));
      // Passes that skip tiles at rest are watching the old one.
      await backend.write(old, values.subarray(0, rowWords), { x: 0, y: 0, width, height: 1 });
      this.outgrown.push(old);
    }
    await backend.write(field, values, { x: 0, y: 0, width, height: rows });
    const unnumbered = Math.min(Math.ceil(tilesAt / width), field.height) - rows;
    if (unnumbered > 0)
      await backend.write(field, new Float32Array(unnumbered * rowWords), { x: 0, y: rows, width, height: unnumbered });
    Object.assign(this.fields, { [name]: field });
  }

  /** It must be called between steps. */
  freeOutgrown(): void {
    this.scope.free(...this.outgrown.splice(0));
  }
}
