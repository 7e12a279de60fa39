/** Copies a map's cells on the backend in one moment, so that they can be read back while the map goes on changing. */
import type { Backend } from '../compute/backend.ts';
import { type Field, FLOATS, UINTS } from '../compute/field.ts';
import { call, definePass, eachCell } from '../compute/pass.ts';
import { sample } from '../compute/sample.ts';
import { Scheduler } from '../compute/scheduler.ts';
import { Scope } from '../compute/scope.ts';
import { isOutOfMemory } from '../core/errors.ts';
import type { Rect } from '../core/grid.ts';
import { addCellWord } from './cell-differences.ts';

export const copyWords = definePass({
  name: 'engine/copy-words',
  fields: { copy: ['write', UINTS], source: ['read', UINTS] },
  uniforms: {},
  tolerance: 0,
  twin({ copy, source, width, rect }) {
    eachCell(rect, width, (index) => {
      copy[index] = source[index];
    });
  },
});

/** One word of the cells, with only some of its bits, or else one of the processes' layers. */
export type CopiedPart = { readonly word: number; readonly bits?: number } | { readonly layer: Field };

export interface CellCopy {
  /** Settles when `read` has been given every strip of every part. */
  readonly done: Promise<void>;
}

export interface CopyOrder {
  /** Bands of one rectangle, from the north. */
  readonly strips: readonly Rect[];
  readonly parts: readonly CopiedPart[];
  /** It may keep the words. The next strip waits for it. */
  read(part: number, strip: number, words: Uint32Array<ArrayBuffer>): unknown;
}

export class CellCopier {
  private readonly reading = new Set<Promise<unknown>>();
  private readonly scheduler: Scheduler;

  constructor(
    private readonly backend: Backend,
    private readonly owner: Scope,
    private readonly cells: Field<'rgba32uint'>,
  ) {
    this.scheduler = new Scheduler(backend);
  }

  /** Whether a copy is taking up memory. */
  get busy(): boolean {
    return this.reading.size > 0;
  }

  async idle(): Promise<void> {
    while (this.busy) await Promise.all(this.reading);
  }

  /** The map must stand still until this resolves. Where there is no room for a copy, that is when all has been read. */
  async copy(order: CopyOrder): Promise<CellCopy> {
    const { strips, parts, read } = order;
    if (strips.length === 0) return { done: Promise.resolve() };
    const [first, last] = [strips[0], strips[strips.length - 1]];
    const rect = { ...first, height: last.y + last.height - first.y };
    const scope = this.owner.own(new Scope(this.backend, rect));
    let fields: Field[];
    try {
      fields = await Promise.all(parts.map((part) => this.copyPart(scope, part, rect)));
    } catch (error) {
      this.owner.free(scope);
      if (!isOutOfMemory(error)) throw error;
      return { done: Promise.resolve(await this.readInPlace(order)) };
    }
    const readAll = async (): Promise<void> => {
      for (const [part, field] of fields.entries()) {
        const [x, y] = 'layer' in parts[part] ? [0, 0] : [rect.x, rect.y];
        for (const [index, strip] of strips.entries()) {
          const { buffer } = await this.backend.read(field, { ...strip, x: strip.x - x, y: strip.y - y });
          await read(part, index, new Uint32Array(buffer as ArrayBuffer));
        }
        scope.free(field);
      }
    };
    const done = readAll().finally(() => this.owner.free(scope));
    const ended: Promise<unknown> = done.catch(() => undefined).then(() => this.reading.delete(ended));
    this.reading.add(ended);
    return { done };
  }

  private async copyPart(scope: Scope, part: CopiedPart, rect: Rect): Promise<Field> {
    const { backend, scheduler, cells } = this;
    if ('word' in part) {
      const sums = await scope.field(UINTS);
      const p = {
        word: part.word,
        bits: part.bits ?? 0xffffffff,
        shift: 0,
        sign: 1,
        corner: [rect.x, rect.y],
        mapWidth: cells.width,
      };
      await scheduler.run(call(addCellWord, { fields: { sums, cells }, p }));
      return sums;
    }
    const { type, width, height } = part.layer;
    const [copy, source] = [scope.own(await backend.createField(type, width, height)), part.layer] as never[];
    await scheduler.run(
      type.format === FLOATS.format
        ? call(sample, { fields: { samples: copy, source }, p: { sourceSize: [width, height] }, rect })
        : call(copyWords, { fields: { copy, source }, p: {}, rect }),
    );
    return copy;
  }

  private async readInPlace({ strips, parts, read }: CopyOrder): Promise<void> {
    for (const [index, strip] of strips.entries()) {
      const cells = await this.backend.read(this.cells, strip);
      for (const [number, part] of parts.entries()) {
        const words =
          'layer' in part
            ? new Uint32Array((await this.backend.read(part.layer, strip)).buffer as ArrayBuffer)
            : new Uint32Array(cells.length / 4).map((_, cell) => cells[4 * cell + part.word] & (part.bits ?? -1));
        await read(number, index, words);
      }
    }
  }
}
