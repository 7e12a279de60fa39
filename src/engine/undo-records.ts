/** The two forms in which undo keeps a change to the cells on the host. Reverting either turns it into its own redo. */

import { asFieldData, type Field, type FieldData, wordsPerTexel } from '../compute/field.ts';
import { bands, type Rect, unionRect } from '../core/grid.ts';
import { clamp } from '../core/math.ts';
import { eachSliced } from '../core/time-slicer.ts';
import { MAX_GROUND, MAX_SOIL, MAX_WATER, toGround, VOID } from '../domain/cells.ts';
import type { Flows } from '../domain/flows.ts';
import { clearFlows } from '../processes/fields.ts';
import type { Clock } from '../processes/process.ts';
import type { Difference } from './cell-differences.ts';
import { RowSum } from './ledger.ts';
import type { MapState } from './state.ts';

const TILE = 64;
const STRIP_CELLS = 1 << 20;
/** Enough for a tile's number at any size. */
const TILES_A_ROW = 256;

export interface UndoRecord {
  readonly bytes: number;
  /** Returns the cells that it spans. */
  revert(state: MapState): Promise<Rect | undefined>;
}

/** Differences in the ground and the water, by tile. They are valid only until a later simulation step runs. */
export class TileDeltas implements UndoRecord {
  bytes = 0;
  /** For the ground's word and the water's. A change in the water, with its sign, takes more than 32 bits. */
  private readonly tiles = [new Map<number, Int32Array | Float64Array>(), new Map<number, Int32Array | Float64Array>()];

  /** `flows` are the tools' flows before the edits. */
  constructor(private flows: Partial<Flows>) {}

  async revert({ backend, fields, grid, accounts }: MapState): Promise<Rect | undefined> {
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
            const wanted = (old[word] | 0) - ground[own];
            next[word] = clamp(wanted, -MAX_GROUND, MAX_GROUND);
            groundKept.add(rect.y + y, (next[word] | 0) - wanted);
            ground[own] = -ground[own];
          }
          // Water that has run off within its step cannot be taken back.
          if (water) {
            const wanted = old[word + 1] - water[own];
            next[word + 1] = clamp(wanted, 0, Math.max(MAX_WATER, old[word + 1]));
            waterKept.add(rect.y + y, next[word + 1] - wanted);
            water[own] = -water[own];
          }
        }
      }
      accounts.book({ groundUndone: groundKept.sum, waterUndone: waterKept.sum });
      await backend.write(fields.cells, next, rect);
    }
    this.flows = await accounts.exchangeFlows(this.flows);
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

/** One word of each of a strip's texels, or the value that they all have. */
type Plane = Uint32Array | number;

function planesOf({ buffer }: FieldData, words: number): Plane[] {
  const texels = new Uint32Array(buffer);
  return Array.from({ length: words }, (_, word) => {
    let same = word;
    while (same < texels.length && texels[same] === texels[word]) same += words;
    if (same >= texels.length) return texels[word];
    const plane = new Uint32Array(texels.length / words);
    for (let texel = 0; texel < plane.length; texel++) plane[texel] = texels[words * texel + word];
    return plane;
  });
}

function texelsOf(planes: readonly Plane[], count: number): Uint32Array<ArrayBuffer> {
  const words = planes.length;
  const texels = new Uint32Array(words * count);
  for (const [word, plane] of planes.entries()) {
    for (let texel = 0; texel < count; texel++)
      texels[words * texel + word] = typeof plane === 'number' ? plane : plane[texel];
  }
  return texels;
}

/** The cells, and every layer that a process has added so far. */
function keptFields({ fields, layers }: MapState): [name: string, field: Field][] {
  return Object.entries({ cells: fields.cells, ...layers });
}

/** The cells and layers of a rectangle, the clock and the ledger. The water comes back at rest. */
export class CellSnapshot implements UndoRecord {
  /** By field and strip. A layer that is not here was all 0. */
  private readonly planes = new Map<string, Plane[]>();

  private constructor(
    readonly rect: Rect,
    private flows: Partial<Flows>,
    private clock: Clock,
    private soilDepthM: number,
  ) {}

  /** Undefined if it would take more than `mostBytes`. */
  static async take(state: MapState, rect: Rect, mostBytes: number): Promise<CellSnapshot | undefined> {
    const snapshot = new CellSnapshot(
      rect,
      await state.accounts.flows(),
      { ...state.clock },
      state.parameters.soilDepthM,
    );
    for (const strip of bands(rect, STRIP_CELLS)) {
      for (const [name, field] of keptFields(state)) await snapshot.keep(state, name, field, strip);
      if (snapshot.bytes > mostBytes) return undefined;
    }
    return snapshot;
  }

  get bytes(): number {
    return [...this.planes.values()]
      .flat()
      .reduce<number>((sum, plane) => sum + (typeof plane === 'number' ? 0 : plane.byteLength), 0);
  }

  equals({ clock, planes }: CellSnapshot): boolean {
    const [own, others] = [this.planes, planes].map((all) => [...all.values()].flat());
    const same = (a: Plane, b: Plane): boolean =>
      typeof a === 'number' || typeof b === 'number' ? a === b : a.every((word, cell) => word === b[cell]);
    return JSON.stringify(clock) === JSON.stringify(this.clock) && own.every((plane, i) => same(plane, others[i]));
  }

  async revert(state: MapState): Promise<Rect> {
    const { backend, fields, accounts, parameters } = state;
    // Parameters are not undone, so soil that one of them has added since stays.
    const addedSoil = toGround(parameters.soilDepthM) - toGround(this.soilDepthM);
    this.soilDepthM = parameters.soilDepthM;
    for (const strip of bands(this.rect, STRIP_CELLS)) {
      const count = strip.width * strip.height;
      for (const [name, field] of keptFields(state)) {
        const next = texelsOf(this.planes.get(`${name} ${strip.y}`) ?? [0], count);
        for (let word = 3; field === fields.cells && addedSoil !== 0 && word < next.length; word += 4) {
          next[word] = (next[word] & ~MAX_SOIL) | clamp((next[word] & MAX_SOIL) + addedSoil, 0, MAX_SOIL);
        }
        await this.keep(state, name, field, strip);
        await backend.write(field, asFieldData(field, next), strip);
      }
      await clearFlows(backend, fields, strip);
    }
    const { clock } = this;
    this.clock = { ...state.clock };
    Object.assign(state.clock, clock);
    this.flows = await accounts.exchangeFlows(this.flows);
    return this.rect;
  }

  private async keep({ backend }: MapState, name: string, field: Field, strip: Rect): Promise<void> {
    this.planes.set(`${name} ${strip.y}`, planesOf(await backend.read(field, strip), wordsPerTexel(field.type.format)));
  }
}
