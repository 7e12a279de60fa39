import { type Rect, unionRect } from '../../core/grid.ts';
import { clamp } from '../../core/math.ts';
import { eachSliced } from '../../core/time-slicer.ts';
import { MAX_GROUND, MAX_WATER, VOID } from '../../domain/cells.ts';
import { type Flow, type Flows, minus, NOTHING } from '../../domain/flows.ts';
import type { Difference } from '../cell-differences.ts';
import { RowSum } from '../ledger.ts';
import type { MapState } from '../state.ts';

const TILE = 64;
/** Enough for a tile's number at any size. */
const TILES_A_ROW = 256;

/** What edits have added to the ground and the water, by tile, and to the ledger. */
export class TileDeltas {
  bytes = 0;
  /** The tools' flows before the edits, and after them. */
  flows: readonly Partial<Flows>[] = [{}, {}];
  /** For the ground's word and the water's. A change in the water, with its sign, takes more than 32 bits. */
  private readonly tiles = [new Map<number, Int32Array | Float64Array>(), new Map<number, Int32Array | Float64Array>()];

  /** Makes the edits again, or with −1 takes them back. Returns the cells that they span. */
  async apply({ backend, fields, grid, accounts }: MapState, sign: 1 | -1): Promise<Rect | undefined> {
    const rows = new Map<number, Rect>();
    for (const number of this.tiles.flatMap((tiles) => [...tiles.keys()])) {
      const [x, y] = [TILE * (number % TILES_A_ROW), TILE * Math.floor(number / TILES_A_ROW)];
      const rect = { x, y, width: Math.min(TILE, grid.width - x), height: Math.min(TILE, grid.height - y) };
      rows.set(y, unionRect(rows.get(y) ?? rect, rect));
    }
    for (const rect of rows.values()) {
      const old = await backend.read(fields.cells, rect);
      const next = old.slice();
      const [groundKept, waterKept] = [0, 1].map(() => new RowSum(accounts.rowAreas));
      for (let x = rect.x; x < rect.x + rect.width; x++) {
        const [ground, water] = this.tiles.map((tiles) =>
          tiles.get((rect.y / TILE) * TILES_A_ROW + Math.floor(x / TILE)),
        );
        for (let y = 0; y < rect.height; y++) {
          const [word, own] = [4 * (y * rect.width + x - rect.x), y * TILE + (x % TILE)];
          if (ground && (old[word] | 0) !== VOID) {
            const wanted = (old[word] | 0) + sign * ground[own];
            next[word] = clamp(wanted, -MAX_GROUND, MAX_GROUND);
            groundKept.add(rect.y + y, (next[word] | 0) - wanted);
          }
          // Water that has run off within its step cannot be taken back.
          if (water) {
            const wanted = old[word + 1] + sign * water[own];
            next[word + 1] = clamp(wanted, 0, Math.max(MAX_WATER, old[word + 1]));
            waterKept.add(rect.y + y, next[word + 1] - wanted);
          }
        }
      }
      accounts.book({ groundUndone: groundKept.sum, waterUndone: waterKept.sum });
      await backend.write(fields.cells, next, rect);
    }
    const [from, to] = sign > 0 ? this.flows : this.flows.toReversed();
    const names = Object.keys(from) as Flow[];
    accounts.book(Object.fromEntries(names.map((name) => [name, minus(to[name] ?? NOTHING, from[name] ?? NOTHING)])));
    return rows.size > 0 ? [...rows.values()].reduce(unionRect) : undefined;
  }

  add({ rect, word, unit, values }: Difference): Promise<void> {
    const tiles = this.tiles[word];
    const across = Math.ceil((rect.x + rect.width) / TILE) - Math.floor(rect.x / TILE);
    // A piece is the part of one row that lies in one tile.
    return eachSliced(across * rect.height, (piece) => {
      const [row, column] = [Math.floor(piece / across), Math.floor(rect.x / TILE) + (piece % across)];
      const y = rect.y + row;
      const number = Math.floor(y / TILE) * TILES_A_ROW + column;
      let tile = tiles.get(number);
      for (let x = Math.max(rect.x, TILE * column); x < Math.min(rect.x + rect.width, TILE * (column + 1)); x++) {
        const added = values[row * rect.width + x - rect.x];
        if (added === 0) continue;
        if (!tile) {
          tile = new (word === 0 ? Int32Array : Float64Array)(TILE * TILE);
          tiles.set(number, tile);
          this.bytes += tile.byteLength;
        }
        tile[(y % TILE) * TILE + (x % TILE)] += unit * added;
      }
    });
  }
}
