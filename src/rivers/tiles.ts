/**
 * Earthworks touch little of a map, so only the tiles that they reach go to the backend, packed side by side in one
 * small field. Their cost then follows the rivers and the coast, and not the map.
 */
import type { FieldType } from '../core/field.ts';
import type { Rect, Size } from '../core/grid.ts';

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

  add(tile: number, cell: number, changeM: number): void {
    const changes = this.tiles.get(tile) ?? new Float32Array(TILE * TILE);
    changes[cell] += changeM;
    this.tiles.set(tile, changes);
  }

  overlaps(other: Patch): boolean {
    return [...this.tiles.keys()].some((tile) => other.tiles.has(tile));
  }
}

/** Some cells of the map, and bounds on their ground. */
export interface Square {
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
export class Relief {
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
  sift<T>(items: readonly T[], keep: (items: readonly T[], square: Square) => readonly T[]): Map<number, readonly T[]> {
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
