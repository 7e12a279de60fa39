/** The tiles in which a painted field has a value for each cell. `domain/paint.ts` describes how they are laid out. */
import { eachCell } from '../../compute/pass.ts';
import { MAX_SIDE, type Rect, type Size, sharedRect, wholeRect } from '../../core/grid.ts';
import { ownTexelOf, PAINT_TILE, paintLayout, paintSampler } from '../../domain/paint.ts';

const TILE_TEXELS = PAINT_TILE ** 2;
/** Of one field, so that those of three fit one texture. Beyond it, new paint has only the coarse grid. */
const MOST_TILES = 1200;

function mostTilesOn(map: Size): number {
  const { width, tilesAt } = paintLayout(map);
  return Math.min(Math.floor((width * MAX_SIDE - tilesAt) / TILE_TEXELS / 3), MOST_TILES);
}

/** The length of whole rows that hold so many tiles. */
function texelsFor(map: Size, tiles: number): number {
  const { width, tilesAt } = paintLayout(map);
  return width * Math.ceil((tilesAt + tiles * TILE_TEXELS) / width);
}

function numbersOf(values: Float32Array, map: Size): Float32Array {
  const { numbersAt, tilesAt } = paintLayout(map);
  return values.subarray(numbersAt, tilesAt);
}

export function tilesIn(values: Float32Array, map: Size): number[] {
  const numbers = numbersOf(values, map);
  return [...numbers.keys()].filter((tile) => numbers[tile] > 0);
}

export function tilesUnder({ x, y, width, height }: Rect, map: Size): number[] {
  const [left, top] = [x, y].map((cell) => Math.floor(cell / PAINT_TILE));
  const [right, bottom] = [x + width, y + height].map((cell) => Math.ceil(cell / PAINT_TILE));
  const tiles: number[] = [];
  eachCell(
    { x: left, y: top, width: right - left, height: bottom - top },
    paintLayout(map).tilesAcross,
    (tile) => void tiles.push(tile),
  );
  return tiles;
}

export function rectOfPaintTile(tile: number, map: Size): Rect {
  const { tilesAcross } = paintLayout(map);
  const [x, y] = [PAINT_TILE * (tile % tilesAcross), PAINT_TILE * Math.floor(tile / tilesAcross)];
  return sharedRect({ x, y, width: PAINT_TILE, height: PAINT_TILE }, wholeRect(map)) as Rect;
}

/** Whether it is whole rows, whose numbers name tiles that are there. */
export function isSound(values: Float32Array, map: Size): boolean {
  const { width, numbersAt, tilesAt } = paintLayout(map);
  const room = Math.min((values.length - tilesAt) / TILE_TEXELS, mostTilesOn(map));
  const tiled = values.length % width === 0 && values.length <= width * MAX_SIDE && room >= 0;
  const named = numbersOf(values, map).every((number) => Number.isInteger(number) && number >= 0 && number <= room);
  return values.every(Number.isFinite) && (values.length === numbersAt || (tiled && named));
}

/** A field that has these tiles too, with the values that its coarse grid gave them. It is the same array if there was room. */
export function withTiles(values: Float32Array, map: Size, wanted: readonly number[]): Float32Array {
  const layout = paintLayout(map);
  const numbers = numbersOf(values, map);
  const count = numbers.reduce((a, b) => Math.max(a, b), 0);
  const added = wanted.filter((tile) => !numbers[tile]);
  if (added.length === 0 || count + added.length > mostTilesOn(map)) return values;
  let own = values;
  if (values.length < texelsFor(map, count + added.length)) {
    own = new Float32Array(texelsFor(map, Math.min(Math.ceil(1.5 * (count + added.length)), mostTilesOn(map))));
    own.set(values);
  }
  const coarseAt = paintSampler(values.subarray(0, layout.numbersAt), map, 0, 1);
  for (const [index, tile] of added.entries()) {
    own[layout.numbersAt + tile] = count + index + 1;
    eachCell(rectOfPaintTile(tile, map), map.width, (_, x, y) => {
      own[ownTexelOf(own, 1, layout, x, y)] = coarseAt(x, y);
    });
  }
  return own;
}

/** Four lanes on the coarse grid, with room and numbers for these tiles. */
export function tiledTexels(map: Size, tiles: readonly number[]): Float32Array<ArrayBuffer> {
  const { numbersAt } = paintLayout(map);
  const texels = new Float32Array(4 * (tiles.length > 0 ? texelsFor(map, tiles.length) : numbersAt));
  for (const [index, tile] of tiles.entries()) texels[4 * (numbersAt + tile)] = index + 1;
  return texels;
}
