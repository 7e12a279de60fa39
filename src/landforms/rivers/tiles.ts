/**
 * Earthworks touch little of a map, so only the tiles that they reach go to the backend, packed side by side in one
 * small field. Their cost then follows the rivers and the coast, and not the map.
 */
import type { FieldType } from '../../compute/field.ts';
import { type Rect, type Size, sharedRect } from '../../core/grid.ts';

export const TILE = 16;

export function tilesOn({ width, height }: Size): Size {
  return { width: Math.ceil(width / TILE), height: Math.ceil(height / TILE) };
}

/** For each packed tile: the column and row of its first cell on the map, then the first of its strokes and how many. */
export const TILES: FieldType<'rgba32float'> = { format: 'rgba32float', coarse: tilesOn };

export function rectOfTile(map: Size, tile: number): Rect {
  const across = tilesOn(map).width;
  const [x, y] = [TILE * (tile % across), TILE * Math.floor(tile / across)];
  return { x, y, width: Math.min(TILE, map.width - x), height: Math.min(TILE, map.height - y) };
}

/** For the twins: the first word of the texel of `TILES` that describes a packed cell. */
export function tileWord(packed: Size, x: number, y: number): number {
  return 4 * (Math.floor(y / TILE) * Math.ceil(packed.width / TILE) + Math.floor(x / TILE));
}

/** How far the ground has moved, in metres, in each tile where it has. */
export class Patch {
  readonly tiles = new Map<number, Float32Array>();
  /** The heights at which it left the cells that it moved. */
  readonly beds = new Map<number, Float32Array>();

  add(tile: number, cell: number, changeM: number, bedM?: number): void {
    const cellsOf = (tiles: Map<number, Float32Array>): Float32Array =>
      tiles.get(tile) ?? (tiles.set(tile, new Float32Array(TILE * TILE)).get(tile) as Float32Array);
    cellsOf(this.tiles)[cell] += changeM;
    if (bedM !== undefined) cellsOf(this.beds)[cell] = bedM;
  }

  /** Visits each cell that it moved, with its place on the map and in the tile's arrays. */
  eachCell(
    map: Size,
    visit: (x: number, y: number, own: number, changes: Float32Array, beds: Float32Array) => void,
  ): void {
    for (const [tile, changes] of this.tiles) {
      const [{ x, y }, beds] = [rectOfTile(map, tile), this.beds.get(tile) as Float32Array];
      for (let own = 0; own < changes.length; own++) {
        if (changes[own] !== 0) visit(x + (own % TILE), y + Math.floor(own / TILE), own, changes, beds);
      }
    }
  }

  /** As it is once an edit has moved the ground within `rect`: the ground before it is moved in the same way. */
  reshaped(map: Size, rect: Rect, riseM: (heightM: number, x: number, y: number) => number): Patch {
    const touched = new Patch();
    for (const [tile, changes] of this.tiles) {
      if (!sharedRect(rect, rectOfTile(map, tile))) continue;
      touched.tiles.set(tile, changes.slice());
      touched.beds.set(tile, (this.beds.get(tile) as Float32Array).slice());
    }
    if (touched.tiles.size === 0) return this;
    touched.eachCell(map, (x, y, own, changes, beds) => {
      const rise = riseM(beds[own], x, y);
      changes[own] += rise - riseM(beds[own] - changes[own], x, y);
      beds[own] += rise;
    });
    return Object.assign(new Patch(), {
      tiles: new Map([...this.tiles, ...touched.tiles]),
      beds: new Map([...this.beds, ...touched.beds]),
    });
  }

  overlaps(other: Patch): boolean {
    return [...this.tiles.keys()].some((tile) => other.tiles.has(tile));
  }
}

/** Some cells of the map, and bounds on their ground. */
export interface BoundedBlock {
  readonly x: number;
  readonly y: number;
  readonly side: number;
  readonly lowM: number;
  readonly highM: number;
}

interface Level extends Size {
  readonly lows: Float32Array;
  readonly highs: Float32Array;
}

/** Bounds on the ground of each tile, and of each block of four, and so on, to find the tiles that a stroke reaches. */
export class HeightBounds {
  private readonly levels: Level[] = [];

  constructor(map: Size, heights: Float32Array) {
    for (let { width, height } = tilesOn(map); ; [width, height] = [(width + 1) >> 1, (height + 1) >> 1]) {
      const [lows, highs] = [Infinity, -Infinity].map((none) => new Float32Array(width * height).fill(none));
      this.levels.push({ width, height, lows, highs });
      if (width * height === 1) break;
    }
    for (let tile = 0; tile < this.levels[0].lows.length; tile++) {
      const { x, y, width, height } = rectOfTile(map, tile);
      let low = Infinity;
      let high = -Infinity;
      for (let row = y; row < y + height; row++) {
        for (let cell = row * map.width + x, end = cell + width; cell < end; cell++) {
          if (heights[cell] < low) low = heights[cell];
          if (heights[cell] > high) high = heights[cell];
        }
      }
      this.widen(tile, low, high);
    }
  }

  widen(tile: number, low: number, high: number): void {
    let x = tile % this.levels[0].width;
    let y = Math.floor(tile / this.levels[0].width);
    for (const { width, lows, highs } of this.levels) {
      const block = y * width + x;
      if (low >= lows[block] && high <= highs[block]) return;
      lows[block] = Math.min(lows[block], low);
      highs[block] = Math.max(highs[block], high);
      x >>= 1;
      y >>= 1;
    }
  }

  /** Hands items down from the whole map to its tiles. `keep` gives those that matter within a square, of any size. */
  sift<T>(
    items: readonly T[],
    keep: (items: readonly T[], square: BoundedBlock) => readonly T[],
  ): Map<number, readonly T[]> {
    const found = new Map<number, readonly T[]>();
    const visit = (level: number, x: number, y: number, handed: readonly T[]): void => {
      const { width, height, lows, highs } = this.levels[level];
      const side = TILE << level;
      if (x >= width || y >= height) return;
      const kept = keep(handed, {
        x: x * side,
        y: y * side,
        side,
        lowM: lows[y * width + x],
        highM: highs[y * width + x],
      });
      if (kept.length === 0) return;
      if (level === 0) found.set(y * width + x, kept);
      else for (let k = 0; k < 4; k++) visit(level - 1, 2 * x + (k & 1), 2 * y + (k >> 1), kept);
    };
    visit(this.levels.length - 1, 0, 0, items);
    return found;
  }
}
