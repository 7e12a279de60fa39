import { shown } from '../../core/arguments.ts';
import { InputError } from '../../core/errors.ts';
import { type Grid, georeferenceOf, MAX_SIDE, type Rect, type Size } from '../../core/grid.ts';
import { resampledGrid } from '../../domain/resample.ts';
import type { Target } from './targets.ts';

/** A side may shrink by this much rather than nearly double: 1024 becomes 1009, and not 2017. */
const KEPT_SHARE = 0.95;
/** Cells whose sides differ by less are square. */
const SQUARE_TOLERANCE = 1e-3;
const MAX_TILES = 1024;
const CORNERS = { align: 'corners' } as const;

export interface Tile extends Rect {
  /** Counted from the north-west. */
  readonly column: number;
  readonly row: number;
}

export interface Layout {
  /** The map at its new size. Tiles may reach beyond it to the east and south, where its edge is repeated. */
  readonly grid: Grid;
  /** Of all the tiles together. */
  readonly size: Size;
  readonly tiles: readonly Tile[];
  /** Set if these are only some of the tiles: the last of them all. */
  readonly last?: Tile;
}

/** From the first sample to the last. */
export function spanM({ width, height, cellSizeM }: Grid): [x: number, y: number] {
  return [Math.max(width - 1, 1) * cellSizeM[0], Math.max(height - 1, 1) * cellSizeM[1]];
}

/** Samples that two neighbouring tiles both have. */
function sharedSamples({ separateTiles }: Target): number {
  return separateTiles ? 0 : 1;
}

/** The least side that the target allows, in one file or in whole tiles, of at least `side`. */
function sideFor(side: number, sides: readonly number[], tileSize: number | undefined, shared: number): number {
  if (tileSize) return Math.max(1, Math.ceil((side - shared) / (tileSize - shared))) * (tileSize - shared) + shared;
  return sides.find((each) => each >= side) ?? sides[sides.length - 1];
}

function withSquareCells(grid: Grid, longSide: number): Grid {
  const span = spanM(grid);
  const cellM = Math.max(...span) / (longSide - 1);
  const [width, height] = span.map((sideM) => Math.max(2, Math.round(sideM / cellM) + 1));
  return { ...resampledGrid(grid, { width, height }, CORNERS), cellSizeM: [cellM, cellM] };
}

function resized(grid: Grid, target: Target, tileSize: number | undefined): Omit<Layout, 'tiles'> {
  const { sides, squareCells } = target;
  const longest = Math.max(grid.width, grid.height);
  if (!sides) {
    const [x, y] = grid.cellSizeM;
    if (!squareCells || Math.abs(x / y - 1) < SQUARE_TOLERANCE) return { grid, size: grid };
    const square = withSquareCells(grid, Math.min(MAX_SIDE, Math.round(Math.max(...spanM(grid)) / Math.min(x, y)) + 1));
    return { grid: square, size: square };
  }
  const allowed = (side: number): number => sideFor(side, sides, tileSize, sharedSamples(target));
  if (squareCells) {
    const square = withSquareCells(grid, allowed(KEPT_SHARE * longest));
    return { grid: square, size: { width: allowed(square.width), height: allowed(square.height) } };
  }
  const [width, height] = (tileSize ? [grid.width, grid.height] : [longest, longest]).map((side) =>
    allowed(KEPT_SHARE * side),
  );
  const [x, y] = spanM(grid);
  const cellSizeM = [x / (width - 1), y / (height - 1)] as const;
  return { grid: { ...resampledGrid(grid, { width, height }, CORNERS), cellSizeM }, size: { width, height } };
}

export function checkTileSize({ label, sides, untiled }: Target, tileSize: number): void {
  if (untiled) throw new InputError(`${label} takes one heightmap. Leave the tile size out.`);
  if (sides && !sides.includes(tileSize)) {
    throw new InputError(`${label} takes no tiles of ${shown(tileSize)} samples. Choose from: ${sides.join(', ')}.`);
  }
  if (!Number.isInteger(tileSize) || tileSize < 2) {
    throw new InputError(`A tile cannot have ${shown(tileSize)} samples a side: it needs a whole number, 2 or more.`);
  }
}

export function layOut(source: Grid, target: Target, askedTileSize?: number): Layout {
  const largest = target.sides?.at(-1) ?? Infinity;
  const tooLarge = !target.untiled && KEPT_SHARE * Math.max(source.width, source.height) > largest;
  const tileSize = askedTileSize ?? (tooLarge ? largest : undefined);
  const { grid, size } = resized(source, target, tileSize);
  const shared = sharedSamples(target);
  const stride = (tileSize ?? Math.max(size.width, size.height, 2)) - shared;
  const [columns, rows] = countTiles(size, stride, shared);
  if (columns * rows > MAX_TILES) {
    throw new InputError(
      `Tiles of ${shown(tileSize)} samples would make ${columns * rows} files a layer, and the most is ${MAX_TILES}. Choose larger tiles.`,
    );
  }
  return { grid, size: { width: size.width, height: size.height }, tiles: tilesOf(size, stride, shared) };
}

export function tilesOf(size: Size, stride: number, shared: number): Tile[] {
  const [columns, rows] = countTiles(size, stride, shared);
  return Array.from({ length: columns * rows }, (_, i): Tile => {
    const [column, row] = [i % columns, Math.floor(i / columns)];
    const [x, y] = [column * stride, row * stride];
    const [width, height] = [size.width - x, size.height - y].map((rest) => Math.min(rest, stride + shared));
    return { column, row, x, y, width, height };
  });
}

export function countTiles({ width, height }: Size, stride: number, shared: number): number[] {
  return [width, height].map((side) => Math.max(1, Math.ceil((side - shared) / stride)));
}

/** A tile in its place. */
export function gridOfTile({ grid, tiles, last }: Layout, { x, y, width, height }: Tile): Grid {
  if (tiles.length === 1 && !last) return { ...grid, width, height };
  const place = georeferenceOf(grid);
  const origin = [place.origin[0] + x * place.step[0], place.origin[1] - y * place.step[1]] as const;
  return { width, height, cellSizeM: grid.cellSizeM, georeference: { ...place, origin } };
}
