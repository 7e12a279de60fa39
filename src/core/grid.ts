import { InputError } from './errors.ts';
import { radians } from './math.ts';
import type { Surroundings } from './surroundings.ts';

const MERCATOR_RADIUS_M = 6_378_137;

export const MIN_SIDE = 8;
/** WebGPU's default limit on a texture's side. */
export const MAX_SIDE = 8192;
export const MIN_CELL_SIZE_M = 0.01;
export const MAX_CELL_SIZE_M = 1_000_000;

/** Where a grid lies, as its file stated it, so that an export lands in the same place. */
export interface Georeference {
  /** Map coordinates of the outer corner of the north-west cell. */
  readonly origin: readonly [x: number, y: number];
  /** A cell's sides in map units; both are positive. */
  readonly step: readonly [x: number, y: number];
  /** `degrees` and `mercator` cells change their ground size from row to row. */
  readonly frame: 'local' | 'projected' | 'mercator' | 'degrees';
  /** GeoTIFF keys by name: the coordinate system and whether a sample is a point or an area. */
  readonly geoKeys?: Readonly<Record<string, number | string | readonly number[]>>;
  /** The value that marked a void in the file. */
  readonly nodata?: number;
  /** A person gave the cells a ground size that the coordinates do not imply, so exports must state it. */
  readonly cellSizeGiven?: boolean;
}

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** Rows run from north to south, and columns from west to east. */
export interface Grid extends Size {
  /** A cell's sides on the ground, at the centre of the map. */
  readonly cellSizeM: readonly [x: number, y: number];
  readonly georeference?: Georeference;
  /** @internal Only a region has them. */
  readonly surroundings?: Surroundings;
}

/** A place on the map in cells: (0, 0) is the centre of the north-west cell. */
export type CellPoint = readonly [x: number, y: number];

export interface Rect extends Size {
  readonly x: number;
  readonly y: number;
}

export function checkSize(width: number, height: number): void {
  const fits = (side: number): boolean => Number.isInteger(side) && side >= MIN_SIDE && side <= MAX_SIDE;
  if (!fits(width) || !fits(height)) {
    throw new InputError(
      `A map of ${width}×${height} cells is out of range: each side must be a whole number from ${MIN_SIDE} to ${MAX_SIDE}.`,
    );
  }
}

export function checkCellSize(cellSizeM: number): void {
  if (!(cellSizeM >= MIN_CELL_SIZE_M && cellSizeM <= MAX_CELL_SIZE_M)) {
    throw new InputError(
      `A cell size of ${cellSizeM} m is out of range: it must be from ${MIN_CELL_SIZE_M} to ${MAX_CELL_SIZE_M} m.`,
    );
  }
}

export function checkGrid(grid: Grid): void {
  checkSize(grid.width, grid.height);
  for (const side of grid.cellSizeM) checkCellSize(side);
}

export function cellAreaM2(grid: Grid): number {
  return grid.cellSizeM[0] * grid.cellSizeM[1];
}

/** The side of a square with the cell's area: the length that defaults scale with. */
export function meanCellSizeM(grid: Grid): number {
  return Math.sqrt(cellAreaM2(grid));
}

/** A cell's sides on the ground in one row. In degrees they narrow towards the poles, and on Mercator's map they shrink. */
export function rowCellSizeM({ cellSizeM, georeference, height }: Grid, row: number): [x: number, y: number] {
  const [x, y] = cellSizeM;
  if (georeference?.frame !== 'degrees' && georeference?.frame !== 'mercator') return [x, y];
  const [here, centre] = [row + 0.5, height / 2].map((rows) => georeference.origin[1] - rows * georeference.step[1]);
  if (georeference.frame === 'degrees') {
    // A row on a pole keeps a sliver of width.
    const cosine = (latitude: number): number => Math.max(Math.cos(radians(latitude)), 1e-4);
    return [(x * cosine(here)) / cosine(centre), y];
  }
  const scale = Math.cosh(centre / MERCATOR_RADIUS_M) / Math.cosh(here / MERCATOR_RADIUS_M);
  return [x * scale, y * scale];
}

export function wholeRect(grid: Size): Rect {
  return { x: 0, y: 0, width: grid.width, height: grid.height };
}

export function isWhole(grid: Size, rect: Rect): boolean {
  return rect.width === grid.width && rect.height === grid.height;
}

/** The smallest rectangle that holds both. */
export function unionRect(a: Rect, b: Rect): Rect {
  const x = Math.min(a.x, b.x);
  const y = Math.min(a.y, b.y);
  return {
    x,
    y,
    width: Math.max(a.x + a.width, b.x + b.width) - x,
    height: Math.max(a.y + a.height, b.y + b.height) - y,
  };
}

/** The cells that both have, if there are any. */
export function sharedRect(a: Rect, b: Rect): Rect | undefined {
  const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
  const width = Math.min(a.x + a.width, b.x + b.width) - x;
  const height = Math.min(a.y + a.height, b.y + b.height) - y;
  return width > 0 && height > 0 ? { x, y, width, height } : undefined;
}

export function covers(outer: Rect, { x, y, width, height }: Rect): boolean {
  return x >= outer.x && y >= outer.y && x + width <= outer.x + outer.width && y + height <= outer.y + outer.height;
}

/** With so many more cells on each side, as far as the grid goes. */
export function grownRect(grid: Size, rect: Rect, cells: number): Rect {
  const [x, y] = [Math.max(rect.x - cells, 0), Math.max(rect.y - cells, 0)];
  return {
    x,
    y,
    width: Math.min(rect.x + rect.width + cells, grid.width) - x,
    height: Math.min(rect.y + rect.height + cells, grid.height) - y,
  };
}

/** Cuts a rectangle into bands of whole rows, each of at most `maxCells` cells but at least one row. */
export function* bands(rect: Rect, maxCells: number): Generator<Rect> {
  const rows = Math.max(1, Math.floor(maxCells / rect.width));
  const end = rect.y + rect.height;
  for (let y = rect.y; y < end; y += rows) yield { ...rect, y, height: Math.min(rows, end - y) };
}

export function checkSides(width: number, height: number): void {
  const fits = (side: number): boolean => Number.isInteger(side) && side >= 1 && side <= MAX_SIDE;
  if (!fits(width) || !fits(height)) {
    throw new InputError(
      `A grid of ${width}×${height} cells is out of range: each side must be a whole number from 1 to ${MAX_SIDE}. Crop or resample it.`,
    );
  }
}

export function checkValueCount(width: number, height: number, count: number, valuesPerCell = 1): void {
  checkSides(width, height);
  const expected = width * height * valuesPerCell;
  if (count !== expected) {
    throw new InputError(`A grid of ${width}×${height} cells needs ${expected} values, but ${count} were given.`);
  }
}

export function sameSize(a: Size, b: Size): boolean {
  return a.width === b.width && a.height === b.height;
}

/** On a large map, routing and the cells' second copy do not both fit, so they take turns. */
export function isLarge({ width, height }: Size): boolean {
  return width * height >= 2 ** 22;
}

/** A map that has none lies in metres east and north of its south-west corner. */
export function georeferenceOf(grid: Grid): Georeference {
  return grid.georeference ?? { origin: [0, grid.height * grid.cellSizeM[1]], step: grid.cellSizeM, frame: 'local' };
}
