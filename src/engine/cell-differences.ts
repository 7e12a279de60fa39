/** Adds up on the backend what edits do to the cells, so that a stroke needs no read-back until it ends. */
import type { Backend } from '../compute/backend.ts';
import { type Field, UINTS } from '../compute/field.ts';
import { call, definePass, eachCell } from '../compute/pass.ts';
import { Scheduler } from '../compute/scheduler.ts';
import { Scope } from '../compute/scope.ts';
import { type Rect, sharedRect, unionRect, wholeRect } from '../core/grid.ts';
import { CELLS } from '../domain/cells.ts';

/** The sums are kept in square blocks, and only where an edit has been. Each block under a dab costs two dispatches. */
const [BLOCK, LARGE_BLOCK] = [512, 1024];
const BLOCKS_A_ROW = 64;

/** Adds one word of each cell to a sum, or takes it away, modulo 2³². The sum's field starts at the cell `corner`. */
export const addCellWord = definePass({
  name: 'engine/add-cell-word',
  fields: { sums: ['update', UINTS], cells: ['read', CELLS] },
  /** The word is shifted right by `shift` and masked, so that a wide sum can be kept in two halves. */
  uniforms: { corner: 'vec2i', mapWidth: 'i32', word: 'u32', shift: 'u32', bits: 'u32', sign: 'i32' },
  tolerance: 0,
  twin({ sums, cells, p, width, rect }) {
    eachCell(rect, width, (index, x, y) => {
      const word = cells[4 * ((p.corner[1] + y) * p.mapWidth + p.corner[0] + x) + p.word];
      sums[index] += p.sign * ((word >>> p.shift) & p.bits);
    });
  },
});

/** The ground's difference fits a word. The water's, with its sign, does not. */
const LANES = {
  ground: { word: 0, shift: 0, bits: 0xffffffff },
  waterLow: { word: 1, shift: 0, bits: 0xffff },
  waterHigh: { word: 1, shift: 16, bits: 0xffff },
} as const;
type Lane = keyof typeof LANES;

interface Block {
  /** On the map. */
  readonly rect: Rect;
  readonly sums: Partial<Record<Lane, Field<'r32uint'>>>;
  touched: Rect;
}

/** What has been added to one word of the cells of a rectangle, and by how much each value is to be multiplied. */
export interface Difference {
  readonly rect: Rect;
  readonly word: number;
  readonly unit: number;
  readonly values: Int32Array;
}

export class CellDifferences {
  /** The memory that it holds on the backend. */
  bytes = 0;
  private readonly blocks = new Map<number, Block>();
  private readonly scope: Scope;
  private readonly scheduler: Scheduler;

  constructor(
    private readonly backend: Backend,
    private readonly cells: Field<'rgba32uint'>,
  ) {
    this.scope = new Scope(backend, cells);
    this.scheduler = new Scheduler(backend);
  }

  /** `work` must change nothing outside `rects`, which must not overlap, and no water unless `withWater`. */
  async track(rects: readonly Rect[], withWater: boolean, work: () => Promise<void>): Promise<void> {
    const lanes: Lane[] = withWater ? ['ground', 'waterLow', 'waterHigh'] : ['ground'];
    const parts = rects.flatMap((rect) => [...this.partsOf(rect)]);
    for (const { block } of parts) {
      for (const lane of lanes.filter((own) => !block.sums[own])) {
        block.sums[lane] = this.scope.own(await this.backend.createField(UINTS, block.rect.width, block.rect.height));
        this.bytes += 4 * block.rect.width * block.rect.height;
      }
    }
    const add = async (sign: number): Promise<void> => {
      for (const { block, rect } of parts) {
        for (const lane of lanes) {
          const fields = { sums: block.sums[lane] as Field<'r32uint'>, cells: this.cells };
          const p = { ...LANES[lane], corner: [block.rect.x, block.rect.y], mapWidth: this.cells.width, sign };
          await this.scheduler.run(call(addCellWord, { fields, p, rect: within(block, rect) }));
        }
      }
    };
    await add(-1);
    await work().finally(() => add(1));
  }

  /** Reads the sums back, and starts again from none. */
  async take(): Promise<Difference[]> {
    const wanted = [...this.blocks.values()].flatMap((block) =>
      Object.entries(block.sums).map(([lane, field]) => ({
        field,
        rect: within(block, block.touched),
        block,
        ...LANES[lane as Lane],
      })),
    );
    this.blocks.clear();
    this.bytes = 0;
    const sums = await this.backend.readAll(wanted);
    this.scope.free(...wanted.map(({ field }) => field));
    return wanted.map(({ block, word, shift }, index) => ({
      rect: block.touched,
      word,
      unit: 2 ** shift,
      values: new Int32Array(sums[index].buffer),
    }));
  }

  destroy(): void {
    this.scope.destroy();
  }

  private *partsOf(area: Rect): Generator<{ block: Block; rect: Rect }> {
    const side = Math.max(this.cells.width, this.cells.height) > 8 * BLOCK ? LARGE_BLOCK : BLOCK;
    for (let y = side * Math.floor(area.y / side); y < area.y + area.height; y += side) {
      for (let x = side * Math.floor(area.x / side); x < area.x + area.width; x += side) {
        const whole = sharedRect({ x, y, width: side, height: side }, wholeRect(this.cells)) as Rect;
        const [number, rect] = [(y * BLOCKS_A_ROW + x) / side, sharedRect(whole, area) as Rect];
        const block = this.blocks.get(number) ?? { rect: whole, sums: {}, touched: rect };
        block.touched = unionRect(block.touched, rect);
        this.blocks.set(number, block);
        yield { block, rect };
      }
    }
  }
}

function within({ rect: { x, y } }: Block, rect: Rect): Rect {
  return { ...rect, x: rect.x - x, y: rect.y - y };
}
