import { type Field, type FieldType, FLOATS } from '../../compute/field.ts';
import { type Call, call } from '../../compute/pass.ts';
import type { Scheduler } from '../../compute/scheduler.ts';
import { type Scope, scoped } from '../../compute/scope.ts';
import type { Size } from '../../core/grid.ts';
import { VOID_HEIGHT } from '../../drainage/routes.ts';
import type { Land } from './land.ts';
import { hollowAt, isPit } from './pits.ts';
import { HeightBounds, type Patch, rectOfTile, TILE, TILES, tilesOn } from './tiles.ts';
import { STROKE_WORDS, STROKES, STROKES_A_ROW, valley } from './valley.ts';
import { type CrossSection, strokesOver, troughOf, type ValleySegment, valleySegmentsOf } from './valley-segments.ts';

const TILES_A_ROW = 64;
const TILES_A_BATCH = 64 * TILES_A_ROW;
const STROKES_A_BATCH = 512 * STROKES_A_ROW;

export interface PackedTiles {
  readonly ground: Field<'r32float'>;
  readonly tiles: Field<'rgba32float'>;
}

/** Makes ready the call for a batch of tiles. `table` is its `TILES`, whose last two lanes it may fill. */
type PrepareTileCall = (
  scope: Scope,
  batch: readonly number[],
  table: Float32Array,
) => Promise<(packed: PackedTiles) => Call>;

function* batchesOf(tiles: readonly number[], strokesIn: (tile: number) => number): Generator<number[]> {
  for (let first = 0, end = 1, strokes = 0; end <= tiles.length; end++) {
    strokes += strokesIn(tiles[end - 1]);
    if (end < tiles.length && end - first < TILES_A_BATCH && strokes < STROKES_A_BATCH) continue;
    yield tiles.slice(first, end);
    [first, strokes] = [end, 0];
  }
}

/** Changes a land's heights by passes on a backend, and keeps account of the change. */
export class Earthworks {
  /** No ground is lowered past this. */
  bottomM = -Infinity;
  private bounds?: HeightBounds;

  constructor(
    readonly scheduler: Scheduler,
    readonly land: Land,
    readonly signal?: AbortSignal,
    /** Gathers all that changes. */
    private readonly total?: Patch,
  ) {}

  get changed(): boolean {
    return !this.total || [...this.total.tiles.values()].some((changes) => changes.some((change) => change !== 0));
  }

  get relief(): HeightBounds {
    this.bounds ??= new HeightBounds(this.land.grid, this.land.heights);
    return this.bounds;
  }

  /** Lowers the ground into a valley along each line, and notes the change in `patch`. */
  cut(lines: readonly (readonly CrossSection[])[], patch?: Patch): Promise<void> {
    return this.follow(lines, 1, patch);
  }

  /** Raises the ground into a bank along each line. */
  pile(lines: readonly (readonly CrossSection[])[]): Promise<void> {
    return this.follow(lines, -1);
  }

  /**
   * Takes a change back, less however far the ground has moved since, either way. So a valley that has been filled or
   * worn away gives nothing back, and no cell passes the height that it had before.
   */
  undo(patch: Patch): void {
    const { grid, heights, leastDropM } = this.land;
    patch.eachCell(grid, (x, y, own, changes, beds) => {
      const cell = y * grid.width + x;
      const sinceM = Math.max(Math.abs(heights[cell] - beds[own]) - leastDropM, 0);
      const backM = Math.abs(changes[own]) - sinceM;
      if (backM > 0) this.set(cell, heights[cell] - Math.sign(changes[own]) * backM);
    });
  }

  set(cell: number, heightM: number, patch?: Patch): void {
    const { grid, heights } = this.land;
    const [x, y] = [cell % grid.width, Math.floor(cell / grid.width)];
    const tile = Math.floor(y / TILE) * Math.ceil(grid.width / TILE) + Math.floor(x / TILE);
    const before = heights[cell];
    heights[cell] = Math.max(heightM, Math.min(this.bottomM, before));
    this.bounds?.widen(tile, heights[cell], heights[cell]);
    this.total?.add(tile, (y % TILE) * TILE + (x % TILE), heights[cell] - before, heights[cell]);
    patch?.add(tile, (y % TILE) * TILE + (x % TILE), heights[cell] - before, heights[cell]);
  }

  async upload(
    scope: Scope,
    type: FieldType<'rgba32float'>,
    size: Size,
    data: Float32Array,
  ): Promise<PackedTiles['tiles']> {
    const { backend } = this.scheduler;
    const field = scope.own(await backend.createField(type, size.width, size.height));
    await backend.write(field, data);
    return field;
  }

  /** Runs a pass on some tiles, a batch at a time. Any well that it leaves is filled level. */
  async rework(
    tiles: readonly number[],
    plan: PrepareTileCall,
    strokesIn: (tile: number) => number = () => 0,
    patch?: Patch,
  ): Promise<void> {
    const { backend } = this.scheduler;
    const { grid, heights } = this.land;
    /** Each cell that was a well when its batch was done, with the height up to which it may be filled. */
    const wells = new Map<number, number>();
    for (const batch of batchesOf(tiles, strokesIn)) {
      const across = Math.min(batch.length, TILES_A_ROW);
      const size = { width: TILE * across, height: TILE * Math.ceil(batch.length / across) };
      const eachCell = (visit: (cell: number, packed: number) => void): void => {
        for (const [slot, tile] of batch.entries()) {
          const { x, y, width, height } = rectOfTile(grid, tile);
          const corner = TILE * (Math.floor(slot / across) * size.width + (slot % across));
          for (let row = 0; row < height; row++) {
            for (let i = 0; i < width; i++) visit((y + row) * grid.width + x + i, corner + row * size.width + i);
          }
        }
      };
      const before = new Float32Array(size.width * size.height).fill(VOID_HEIGHT);
      eachCell((cell, packed) => {
        if (!Number.isNaN(heights[cell])) before[packed] = heights[cell];
      });
      const table = new Float32Array((4 * before.length) / TILE ** 2);
      for (const [slot, tile] of batch.entries()) {
        const { x, y } = rectOfTile(grid, tile);
        table.set([x, y], 4 * slot);
      }
      const after = await scoped(backend, size, async (scope) => {
        const callOn = await plan(scope, batch, table);
        const packed = {
          ground: await scope.field(FLOATS),
          tiles: await this.upload(scope, TILES, tilesOn(size), table),
        };
        await backend.write(packed.ground, before);
        await this.scheduler.run(callOn(packed), { signal: this.signal });
        return backend.read(packed.ground);
      });
      let damM = -Infinity;
      eachCell((cell, packed) => {
        if (after[packed] !== before[packed]) this.set(cell, after[packed], patch);
        if (after[packed] > before[packed]) damM = Math.max(damM, after[packed]);
      });
      eachCell((cell, packed) => {
        const lowered = after[packed] < before[packed];
        if ((lowered || after[packed] <= damM) && isPit(this.land, cell))
          wells.set(cell, lowered ? before[packed] : Infinity);
      });
    }
    for (const [well, highestM] of wells) this.fillWell(well, highestM, patch);
  }

  /** Fills a well until it spills. If that is above `highestM` it lies in a lake, and is only levelled with its bed. */
  fillWell(well: number, highestM: number, patch?: Patch): void {
    const { cells, levelM } = hollowAt(this.land, well, highestM);
    for (const cell of cells) this.set(cell, levelM, patch);
    if (!isPit(this.land, well)) return;
    const lowest = this.land.lowestNear(this.land.centreOf(well), 1, (cell) => cell !== well);
    this.set(well, this.land.heights[lowest], patch);
  }

  private follow(lines: readonly (readonly CrossSection[])[], way: 1 | -1, patch?: Patch): Promise<void> {
    const { grid, raster } = this.land;
    const [east] = grid.cellSizeM;
    const p = troughOf(this.land, way);
    const shifted = (own: ValleySegment, turns: number): ValleySegment =>
      own.map((value, word) => (word === 0 || word === 2 ? value + turns * grid.width * east : value));
    const all = lines
      .flatMap((line) => valleySegmentsOf(this.land, line, p))
      .flatMap((own) => (raster.wrap ? [shifted(own, -1), own, shifted(own, 1)] : [own]));
    const strokesIn = this.relief.sift(all, (handed, square) => strokesOver(handed, square, p));
    const plan: PrepareTileCall = async (scope, batch, table) => {
      const lists = batch.map((tile) => strokesIn.get(tile) as ValleySegment[]);
      const rows = Math.ceil(lists.reduce((sum, list) => sum + list.length, 0) / STROKES_A_ROW);
      const data = new Float32Array(STROKE_WORDS * STROKES_A_ROW * rows);
      let count = 0;
      for (const [slot, list] of lists.entries()) {
        const corner = this.land.toPlace(table.subarray(4 * slot));
        table.set([count, list.length], 4 * slot + 2);
        for (const stroke of list) {
          for (let word = 0; word < stroke.length; word++)
            data[STROKE_WORDS * count + word] = stroke[word] - (word < 4 ? corner[word & 1] : 0);
          count++;
        }
      }
      const strokes = await this.upload(scope, STROKES, { width: 3 * STROKES_A_ROW, height: rows }, data);
      return (packed) => call(valley, { fields: { ...packed, strokes }, p });
    };
    return this.rework([...strokesIn.keys()], plan, (tile) => strokesIn.get(tile)?.length ?? 0, patch);
  }
}
