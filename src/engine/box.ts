/** A box in a map's own coordinates, and the cells that fill it. */
import { shown } from '../core/arguments.ts';
import { InputError } from '../core/errors.ts';
import { type Grid, georeferenceOf, type Rect, rowCellSizeM, type Size } from '../core/grid.ts';

/** In the coordinates of the map's GeoTIFFs. */
export type Box = readonly [west: number, south: number, east: number, north: number];

/** A box may pass the map's edge by this share of a cell, as figures that have been rounded do. */
const SLACK_CELLS = 0.01;

export function boxOf(grid: Grid, { x, y, width, height }: Rect): Box {
  const { origin, step } = georeferenceOf(grid);
  return [
    origin[0] + x * step[0],
    origin[1] - (y + height) * step[1],
    origin[0] + (x + width) * step[0],
    origin[1] - y * step[1],
  ];
}

/** In the map's cells, which need not be whole. On a map that wraps it may cross the seam. */
export function cellsIn(grid: Grid, box: Box, wrap: boolean): Rect {
  if (!Array.isArray(box) || box.length !== 4 || !box.every(Number.isFinite))
    throw new InputError(`A region cannot be ${shown(box)}: it needs four numbers, west, south, east and north.`);
  const { origin, step } = georeferenceOf(grid);
  const [west, south, east, north] = box;
  const span = (east - west) / step[0];
  const [x, y] = [(west - origin[0]) / step[0], (origin[1] - north) / step[1]];
  const [width, height] = [wrap && span < 0 ? span + grid.width : span, (north - south) / step[1]];
  if (!(width > 0 && height > 0))
    throw new InputError(
      `The region ${box.join(',')} is empty: west must be less than east, and south less than north.`,
    );
  const beyond = Math.max(
    -y,
    y + height - grid.height,
    ...(wrap ? [width - grid.width] : [-x, x + width - grid.width]),
  );
  if (beyond <= SLACK_CELLS) return { x: wrap ? x - grid.width * Math.floor(x / grid.width) : x, y, width, height };
  const whole = boxOf(grid, { x: 0, y: 0, width: grid.width, height: grid.height }).map((own) =>
    Number(own.toPrecision(10)),
  );
  throw new InputError(
    `The region ${box.join(',')} is not within the map, whose x runs from ${whole[0]} to ${whole[2]}, and y from ${whole[1]} to ${whole[3]}.`,
  );
}

/** The grid of so many cells over part of a map. */
export function gridOver(grid: Grid, cells: Rect, { width, height }: Size): Grid {
  const place = georeferenceOf(grid);
  const [west, , , north] = boxOf(grid, cells);
  const [east, south] = [cells.width / width, cells.height / height];
  const sidesM = rowCellSizeM(grid, cells.y + cells.height / 2 - 0.5);
  return {
    width,
    height,
    cellSizeM: [sidesM[0] * east, sidesM[1] * south],
    georeference: { ...place, origin: [west, north], step: [place.step[0] * east, place.step[1] * south] },
  };
}

/** A side that is left out keeps the shape of the map's cells. With neither, the longer side is the map's. */
export function sizeOver(grid: Grid, cells: Rect, { width, height }: Partial<Size> = {}): Size {
  const longest = Math.max(grid.width, grid.height) / Math.max(cells.width, cells.height);
  const times = width !== undefined ? width / cells.width : height !== undefined ? height / cells.height : longest;
  return { width: width ?? Math.round(times * cells.width), height: height ?? Math.round(times * cells.height) };
}
