import { type Field, type FieldType, FLOATS } from '../core/field.ts';
import type { Size } from '../core/grid.ts';
import { mix } from '../core/math.ts';
import { type Call, call } from '../core/pass.ts';
import type { Scheduler } from '../core/scheduler.ts';
import { type Scope, scoped } from '../core/scope.ts';
import { VOID_HEIGHT } from '../drainage/routes.ts';
import type { Land } from './land.ts';
import { between, distance, nearestShare, type Place, simplify } from './line.ts';
import { Patch, Relief, rectOfTile, TILE, TILES, tilesOn } from './tiles.ts';
import { rise, STROKES, STROKES_A_ROW, type Trough, valley } from './valley.ts';

const TILES_A_ROW = 64;
const TILES_A_BATCH = 64 * TILES_A_ROW;
/** As shares of the map's side. */
const STEEPENING = 1 / 150;
const SPURS = 1 / 110;
const KEPT = 0.42;
/** A stroke may stray this many cells from the line that it stands for. */
const STRAY_CELLS = 0.12;

/** A point on the line of a valley or a bank. */
export interface Station {
  readonly place: Place;
  readonly bedM: number;
  /** The half-width of the floor. */
  readonly floorM: number;
  /** Of the sides, where they start. */
  readonly slope: number;
}

/** Its ends, its beds there, its floor and its slope. */
type Stroke = readonly number[];

export interface Packed {
  readonly ground: Field<'r32float'>;
  readonly tiles: Field<'rgba32float'>;
}

/** Changes a land's heights by passes on a backend, and keeps account of the change. */
export class Earthworks {
  /** All that has changed so far. */
  readonly total = new Patch();
  private bounds?: Relief;

  constructor(
    readonly scheduler: Scheduler,
    readonly land: Land,
    readonly signal?: AbortSignal,
  ) {}

  get relief(): Relief {
    this.bounds ??= new Relief(this.land.grid, this.land.heights);
    return this.bounds;
  }

  /** A side slope of at least `least` that does not bite into the hillsides around a place. */
  sideSlope(place: Place, least: number): number {
    const { land } = this;
    const reach = Math.max(STEEPENING * land.scale.extentM, 1.5 * land.cellM);
    const here = Math.max(land.heightAt(place), land.seaM);
    let slope = least;
    for (let k = 0; k < 8; k++) {
      const [east, south] = [Math.cos((k * Math.PI) / 4), Math.sin((k * Math.PI) / 4)];
      const up = (land.heightAt([place[0] + reach * east, place[1] + reach * south]) - here) / reach;
      if (1.1 * up > slope) slope = 1.1 * up;
    }
    return slope;
  }

  /** Lowers the ground into a valley along each line. */
  cut(lines: readonly (readonly Station[])[]): Promise<Patch> {
    return this.follow(lines, 1);
  }

  /** Raises the ground into a bank along each line. */
  pile(lines: readonly (readonly Station[])[]): Promise<Patch> {
    return this.follow(lines, -1);
  }

  /** Takes a change back. */
  undo({ tiles }: Patch): void {
    const { grid, heights } = this.land;
    for (const [tile, changes] of tiles) {
      const { x, y } = rectOfTile(grid, tile);
      for (const [own, changeM] of changes.entries()) {
        const cell = (y + Math.floor(own / TILE)) * grid.width + x + (own % TILE);
        if (changeM !== 0) this.set(cell, heights[cell] - changeM);
      }
    }
  }

  set(cell: number, heightM: number, patch?: Patch): void {
    const { grid, heights } = this.land;
    const [x, y] = [cell % grid.width, Math.floor(cell / grid.width)];
    const tile = Math.floor(y / TILE) * Math.ceil(grid.width / TILE) + Math.floor(x / TILE);
    const before = heights[cell];
    heights[cell] = heightM;
    this.bounds?.widen(tile, heights[cell], heights[cell]);
    this.total.add(tile, (y % TILE) * TILE + (x % TILE), heights[cell] - before);
    patch?.add(tile, (y % TILE) * TILE + (x % TILE), heights[cell] - before);
  }

  async upload(scope: Scope, type: FieldType<'rgba32float'>, size: Size, data: Float32Array): Promise<Packed['tiles']> {
    const { backend } = this.scheduler;
    const field = scope.own(await backend.createField(type, size.width, size.height));
    await backend.write(field, data);
    return field;
  }

  /** Runs a pass on some tiles, a batch at a time. `table` is the batch's `TILES`, whose last two lanes `plan` may fill. */
  async rework(
    tiles: readonly number[],
    plan: (scope: Scope, batch: readonly number[], table: Float32Array) => Promise<(packed: Packed) => Call>,
  ): Promise<Patch> {
    const { backend } = this.scheduler;
    const { grid, heights } = this.land;
    const patch = new Patch();
    for (let first = 0; first < tiles.length; first += TILES_A_BATCH) {
      const batch = tiles.slice(first, first + TILES_A_BATCH);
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
      eachCell((cell, packed) => {
        if (after[packed] !== before[packed]) this.set(cell, after[packed], patch);
      });
    }
    return patch;
  }

  private follow(lines: readonly (readonly Station[])[], way: 1 | -1): Promise<Patch> {
    const { grid, scale, sheet, cellM } = this.land;
    const [east, south] = grid.cellSizeM;
    const p = {
      cellSizeM: grid.cellSizeM,
      coreM: 0.53 * Math.hypot(east, south) + STRAY_CELLS * cellM,
      steepeningM: Math.max(STEEPENING * scale.extentM, 2 * cellM),
      spurM: Math.max(SPURS * scale.extentM, 5 * cellM),
      way,
      kept: way > 0 ? KEPT : 0,
    };
    const strokesIn = new Map<number, Stroke[]>();
    for (const own of lines.flatMap((line) => this.strokesOf(line))) {
      for (const turns of sheet.wrap ? [-1, 0, 1] : [0]) {
        const stroke = own.map((value, word) => (word === 0 || word === 2 ? value + turns * grid.width * east : value));
        for (const tile of this.tilesUnder(stroke, p)) {
          if (!strokesIn.get(tile)?.push(stroke)) strokesIn.set(tile, [stroke]);
        }
      }
    }
    return this.rework([...strokesIn.keys()], async (scope, batch, table) => {
      const lists = batch.map((tile) => strokesIn.get(tile) as Stroke[]);
      const rows = Math.ceil(lists.reduce((sum, list) => sum + list.length, 0) / STROKES_A_ROW);
      const data = new Float32Array(8 * STROKES_A_ROW * rows);
      let count = 0;
      for (const [slot, list] of lists.entries()) {
        const corner = this.land.toPlace(table.subarray(4 * slot));
        table.set([count, list.length], 4 * slot + 2);
        for (const stroke of list) {
          for (let word = 0; word < 8; word++)
            data[8 * count + word] = stroke[word] - (word < 4 ? corner[word & 1] : 0);
          count++;
        }
      }
      const strokes = await this.upload(scope, STROKES, { width: 2 * STROKES_A_ROW, height: rows }, data);
      return (packed) => call(valley, { fields: { ...packed, strokes }, p });
    });
  }

  private strokesOf(line: readonly Station[]): Stroke[] {
    const { cellM, leastDropM } = this.land;
    const kept = simplify(line.length, (point, first, last) => {
      const [own, a, b] = [line[point], line[first], line[last]];
      const along = nearestShare(own.place, a.place, b.place);
      const fallM = Math.abs(a.bedM - b.bedM) / (last - first);
      return Math.max(
        distance(own.place, between(a.place, b.place, along)) / (STRAY_CELLS * cellM),
        Math.abs(own.bedM - mix(a.bedM, b.bedM, along)) / (0.5 * fallM + leastDropM),
        Math.abs(own.floorM - a.floorM) / (0.4 * cellM + 0.05 * own.floorM),
        Math.abs(own.slope / a.slope - 1) / 0.3,
      );
    });
    return kept.slice(1).map((last, i) => {
      const [a, b] = [line[kept[i]], line[last]];
      return [...a.place, ...b.place, a.bedM, b.bedM, (a.floorM + b.floorM) / 2, (a.slope + b.slope) / 2];
    });
  }

  private tilesUnder([x0, y0, x1, y1, bed0, bed1, floorM, slope]: Stroke, p: Trough): number[] {
    const [east, south] = this.land.grid.cellSizeM;
    const [left, right, top, bottom] = [Math.min(x0, x1), Math.max(x0, x1), Math.min(y0, y1), Math.max(y0, y1)];
    const deepest = Math.min(p.way * bed0, p.way * bed1);
    return this.relief.find((x, y, side, low, high) => {
      const gapX = Math.max((x + 0.5) * east - right, left - (x + side - 0.5) * east, 0);
      const gapY = Math.max((y + 0.5) * south - bottom, top - (y + side - 0.5) * south, 0);
      return deepest + rise(p, Math.sqrt(gapX * gapX + gapY * gapY), floorM, slope, -1) < (p.way > 0 ? high : -low);
    });
  }
}
