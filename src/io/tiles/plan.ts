/** Settles the size, the tiles and the layers of a tiled world, from its map's grid alone. */
import { shown } from '../../core/arguments.ts';
import { InputError } from '../../core/errors.ts';
import { checkCellSize, type Grid, MAX_SIDE, type Size, wholeRect } from '../../core/grid.ts';
import { type Box, cellsIn, gridOver, sizeOver } from '../../engine/box.ts';
import { checkZoom, type Window, windowOver } from '../../generation/regions/lattice.ts';
import type { ExportLayer } from '../export/layers.ts';
import { countTiles, type Layout, type Tile, tilesOf } from '../export/layout.ts';
import { checkChoice, type ExportChoice } from '../export/plan.ts';
import { type TargetName, targetOf } from '../export/targets.ts';

export const MAX_WORLD_TILES = 4096;
const LEAST_TILE_SIDE = 32;
/** Each tile has its own file of these. */
const TILED: readonly ExportLayer[] = [
  'height',
  'map',
  'normal',
  'splat',
  'materials',
  'flow',
  'slope',
  'curvature',
  'snow',
  'water',
  'biomes',
  'rivers',
  'water-surface',
  'flow-map',
  'splines',
  'scatter',
];
/** These are the map's own, in one file. */
export const UNTILED: readonly ExportLayer[] = ['lakes', 'sites'];
export const TILE_LAYERS: readonly ExportLayer[] = [...TILED, ...UNTILED];
/** Their tiles are meshes, which must share the vertices of their edges. */
const SHARING: readonly (TargetName | undefined)[] = ['unity', 'blender'];

export interface TileOrder extends ExportChoice, Partial<Size> {
  readonly tileSize: number;
  readonly layers?: readonly ExportLayer[];
  readonly region?: Box;
}

export interface TilePlan {
  readonly choice: ExportChoice;
  readonly layers: readonly ExportLayer[];
  readonly layout: Layout;
  /** The world's cells on the map. */
  readonly window: Window;
  /** The samples that two neighbours both have. */
  readonly shared: number;
}

export function tileLayersOf(target: TargetName | undefined): ExportLayer[] {
  return target ? targetOf(target).layers.filter((layer) => TILE_LAYERS.includes(layer)) : ['height', 'rivers'];
}

function checkOrder({ tileSize, width, height, layers = [] }: TileOrder): void {
  if (!(tileSize >= LEAST_TILE_SIDE && tileSize <= MAX_SIDE + 1))
    throw new InputError(
      `A tile cannot have ${shown(tileSize)} samples a side: it must have ${LEAST_TILE_SIDE} to ${MAX_SIDE + 1}.`,
    );
  for (const side of [width, height])
    if (side !== undefined && !(Number.isInteger(side) && side >= 2))
      throw new InputError(`A world cannot have ${shown(side)} samples a side: it needs a whole number, 2 or more.`);
  const other = layers.find((layer) => !TILE_LAYERS.includes(layer));
  if (other)
    throw new InputError(
      `The layer ${JSON.stringify(other)} is not made in tiles. Choose from: ${TILE_LAYERS.join(', ')}.`,
    );
}

/** A target with allowed sides takes the nearest whole number of tiles. */
export function planTiles(map: Grid, wrap: boolean, order: TileOrder): TilePlan {
  const { target, tileSize, rangeM, region, layers = tileLayersOf(target) } = order;
  const choice = checkChoice({ target, tileSize, rangeM, format: order.format ?? (target ? undefined : 'tif') });
  checkOrder(order);
  const { sides, squareCells } = targetOf(target);
  const shared = Number(SHARING.includes(target));
  const stride = tileSize - shared;
  const cells = region ? cellsIn(map, region, wrap) : wholeRect(map);
  const asked = sizeOver(map, cells, order);
  const whole = (side: number, round = Math.round): number => Math.max(round(side / stride), 1) * stride + shared;
  const width = sides || shared ? whole(asked.width) : asked.width;
  const [eastM, southM] = gridOver(map, cells, { width: 1, height: 1 }).cellSizeM;
  const height = squareCells
    ? Math.max(Math.round((width * southM) / eastM), 2)
    : shared
      ? whole(asked.height)
      : asked.height;
  // Shared samples lie on the map's very edges.
  const [east, south] = [cells.width / (width - shared), cells.height / (height - shared)].map((step) => shared * step);
  const box = {
    x: cells.x - east / 2,
    y: cells.y - south / 2,
    width: cells.width + east,
    height: cells.height + south,
  };
  const window = windowOver(box, { width, height });
  checkZoom(map, window);
  const grid = gridOver(map, box, { width, height });
  for (const sideM of grid.cellSizeM) checkCellSize(sideM);
  const size = { width, height: sides ? whole(height - shared, Math.ceil) : height };
  const [columns, rows] = countTiles(size, stride, shared);
  if (columns * rows > MAX_WORLD_TILES)
    throw new InputError(
      `Tiles of ${tileSize} samples would be ${columns * rows}, and the most is ${MAX_WORLD_TILES}. Choose larger tiles.`,
    );
  return { choice, layers, window, shared, layout: { grid, size, tiles: tilesOf(size, stride, shared) } };
}

/** By its column and row, from the north-west. */
export function tileAt({ layout: { tiles } }: TilePlan, [column, row]: readonly number[]): Tile {
  const [tile, last] = [tiles.find((own) => own.column === column && own.row === row), tiles[tiles.length - 1]];
  if (tile) return tile;
  throw new InputError(
    `There is no tile ${column},${row}: they run from 0,0 in the north-west to ${last.column},${last.row}.`,
  );
}
