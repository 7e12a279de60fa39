/** Joins adjacent tiles into one raster. Cells that no tile has are voids. */
import { InputError } from '../../core/errors.ts';
import { type Georeference, type Rect, sharedRect } from '../../core/grid.ts';
import { fileWindow } from './gather.ts';
import { statedUnitM } from './height-units.ts';
import { ALREADY_METRES, checkFileSides, type Raster, type Scaling } from './raster.ts';

export interface NamedRaster {
  readonly name: string;
  readonly raster: Raster;
}

interface Tile extends NamedRaster, Rect {
  /** From its values to those of the whole. */
  readonly scaling: Scaling;
}

/** A tile's cells may lie this far, in cells, from those of the first. */
const MAX_OFFSET_CELLS = 0.1;
const OPEN_ONE = 'Open one at a time';
const WARP = `${OPEN_ONE}, or merge them with gdalwarp.`;

/** What tells one coordinate system from another, whatever each writer calls it. */
function systemOf({ frame, geoKeys = {} }: Georeference): string {
  const code = frame === 'degrees' ? undefined : geoKeys.ProjectedCSTypeGeoKey;
  const parameters = Object.entries(geoKeys).filter(([name]) => frame !== 'degrees' && name.startsWith('Proj'));
  return JSON.stringify([frame, code && code !== 32767 ? code : parameters]);
}

function placeOf({ name, raster }: NamedRaster): Georeference {
  if (raster.georeference) return raster.georeference;
  throw new InputError(`${name} does not say where it lies, so it cannot be joined to other tiles. ${OPEN_ONE}.`);
}

/** In the first tile's cells. */
function rectOf(tile: NamedRaster, first: NamedRaster): Rect {
  const [from, own] = [placeOf(first), placeOf(tile)];
  const both = `${first.name} and ${tile.name}`;
  const { width, height } = tile.raster;
  if (systemOf(from) !== systemOf(own)) throw new InputError(`${both} have different coordinate systems. ${WARP}`);
  if ([width, height].some((side, i) => !(Math.abs(own.step[i] / from.step[i] - 1) * side < MAX_OFFSET_CELLS))) {
    throw new InputError(`${both} have cells of different sizes. ${WARP}`);
  }
  const turns = from.frame === 'degrees' ? Math.round((own.origin[0] - from.origin[0]) / 360) : 0;
  const [x, y] = [own.origin[0] - from.origin[0], from.origin[1] - own.origin[1]];
  // Across the date line, the nearer way round is the one in which the tiles touch.
  const wrapped = Math.abs(x) > Math.max(width, first.raster.width) * from.step[0] * 1.01 ? x - 360 * turns : x;
  const offset = [wrapped / from.step[0], y / from.step[1]];
  if (offset.some((cells) => !(Math.abs(cells - Math.round(cells)) < MAX_OFFSET_CELLS))) {
    throw new InputError(`The cells of ${both} do not line up. ${WARP}`);
  }
  return { x: Math.round(offset[0]), y: Math.round(offset[1]), width, height };
}

function checkAdjacent(tiles: readonly Tile[]): void {
  const joined = new Set([tiles[0]]);
  for (const tile of joined) {
    const around = { x: tile.x - 1, y: tile.y - 1, width: tile.width + 2, height: tile.height + 2 };
    for (const other of tiles) {
      const shared = other === tile ? undefined : sharedRect(tile, other);
      if (shared && [tile, other].every(({ width, height }) => width === shared.width && height === shared.height)) {
        throw new InputError(
          `${tile.name} and ${other.name} cover the same ground. ${OPEN_ONE}, after unpacking any archive.`,
        );
      }
      if (sharedRect(around, other)) joined.add(other);
    }
  }
  const apart = tiles.find((tile) => !joined.has(tile));
  if (apart)
    throw new InputError(`${apart.name} does not adjoin ${tiles[0].name}. ${OPEN_ONE}, or add the tiles between.`);
}

/** Part of a tile, north row first and west to east. */
function* tileRows({ raster, x, y }: Tile, part: Rect): Generator<Float32Array, undefined> {
  let rows = raster.rows(fileWindow(raster, { ...part, x: part.x - x, y: part.y - y }));
  if (raster.southUp) rows = Array.from(rows, (row) => row.slice()).reverse();
  for (const row of rows) yield raster.eastFirst ? row.toReversed() : row;
}

function* joinedRows(tiles: readonly Tile[], window: Rect, given: number | undefined): Generator<Float32Array> {
  const parts = tiles.flatMap((tile) => {
    const part = sharedRect(tile, window);
    return part ? [{ tile, part, rows: tileRows(tile, part) }] : [];
  });
  const row = new Float32Array(window.width);
  for (let y = window.y; y < window.y + window.height; y++) {
    row.fill(NaN);
    for (const { tile, part, rows } of parts) {
      if (y < part.y || y >= part.y + part.height) continue;
      const values = rows.next().value ?? [];
      const { scale, offset } = tile.scaling;
      const [declared, marker] = [Math.fround(tile.raster.nodata ?? NaN), Math.fround(given ?? NaN)];
      for (let x = 0, at = part.x - window.x; x < values.length; x++, at++) {
        const value = values[x];
        if (Number.isNaN(row[at]) && value !== declared && value !== marker) row[at] = value * scale + offset;
      }
      // Some formats show damage only at their end.
      if (y === part.y + part.height - 1) rows.next();
    }
    yield row;
  }
}

/** `nodata` is the caller's marker. */
export async function mosaic(rasters: readonly NamedRaster[], nodata: number | undefined): Promise<Raster> {
  const first = rasters[0].raster;
  const units = await Promise.all(rasters.map(({ raster }) => statedUnitM(raster)));
  const kindOf = ({ raster }: NamedRaster, i: number): string =>
    JSON.stringify([raster.toMetres, raster.codes, units[i]]);
  const alike = new Set(rasters.map(kindOf)).size === 1;
  const placed = rasters.map((tile, i): Tile => {
    const { toMetres } = tile.raster;
    if (!alike && !toMetres) {
      throw new InputError(`${tile.name} gives no height range, and the other tiles differ from it. ${OPEN_ONE}.`);
    }
    const unit = (units[i] ?? 1) / (units[0] ?? 1);
    const scaling =
      alike || !toMetres ? ALREADY_METRES : { scale: toMetres.scale * unit, offset: toMetres.offset * unit };
    return { ...tile, ...rectOf(tile, rasters[0]), scaling };
  });
  checkAdjacent(placed);
  const [west, north] = [Math.min(...placed.map(({ x }) => x)), Math.min(...placed.map(({ y }) => y))];
  const tiles = placed.map((tile) => ({ ...tile, x: tile.x - west, y: tile.y - north }));
  const width = Math.max(...tiles.map((tile) => tile.x + tile.width));
  const height = Math.max(...tiles.map((tile) => tile.y + tile.height));
  checkFileSides(width, height);

  const place = placeOf(rasters[0]);
  const { origin, step, frame, cellSizeGiven } = place;
  const cellsVary = (frame === 'degrees' || frame === 'mercator') && !cellSizeGiven;
  return {
    ...first,
    ...(!alike && { toMetres: ALREADY_METRES, codes: undefined }),
    format: `${[...new Set(rasters.map(({ raster }) => raster.format))].join(' and ')}, ${tiles.length} tiles`,
    width,
    height,
    rows: (window) => joinedRows(tiles, window, nodata),
    southUp: false,
    eastFirst: false,
    georeference: { ...place, origin: [origin[0] + west * step[0], origin[1] - north * step[1]] },
    cell: cellsVary ? undefined : first.cell,
    get warnings(): string[] {
      return rasters.flatMap(({ raster }) => raster.warnings);
    },
  };
}
