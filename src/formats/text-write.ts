/** Heights as text, a row to a line. Every float32 reads back as itself. */
import type { Heightmap } from '../core/heightmap.ts';
import { georeferenceOf } from './georeference.ts';
import { chooseNodata } from './geotiff-write.ts';
import { heightRow, type Pieces, utf8 } from './pieces.ts';

/** The float32 with as few decimals as tell it from its neighbours. */
function shortened(value: number): number {
  for (let scale = 1; scale <= 1e12; scale *= 10) {
    const rounded = Math.round(value * scale) / scale;
    if (Math.fround(rounded) === value) return rounded;
  }
  return value;
}

function lineOf(row: Float32Array, separator: string, voidText: string): string {
  const words = new Array<string>(row.length);
  for (let x = 0; x < row.length; x++) words[x] = Number.isNaN(row[x]) ? voidText : String(shortened(row[x]));
  return words.join(separator);
}

/** ESRI's grid, in the map's own coordinates. Cells that are not square take GDAL's `dx` and `dy`. */
export function* streamAscii(map: Heightmap): Pieces {
  const { grid, heights } = map;
  const { origin, step, nodata: kept } = georeferenceOf(grid);
  const nodata = chooseNodata(heights, kept);
  const marker = String(nodata).toLowerCase();
  const header = {
    ncols: grid.width,
    nrows: grid.height,
    xllcorner: origin[0],
    yllcorner: Number((origin[1] - grid.height * step[1]).toPrecision(15)),
    ...(step[0] === step[1] ? { cellsize: step[0] } : { dx: step[0], dy: step[1] }),
    ...(nodata !== undefined && { NODATA_value: marker }),
  };
  for (const [key, value] of Object.entries(header)) yield utf8(`${key} ${value}\n`);
  for (let y = 0; y < grid.height; y++) yield utf8(`${lineOf(heightRow(map, y), ' ', marker)}\n`);
}

/** `heights` is one flat list, north row first, with null in voids. */
export function* streamJson(map: Heightmap): Pieces {
  const { width, height, cellSizeM } = map.grid;
  yield utf8(`{"width":${width},"height":${height},"cellSize":${JSON.stringify(cellSizeM)},"heights":[\n`);
  for (let y = 0; y < height; y++) {
    yield utf8(lineOf(heightRow(map, y), ',', 'null') + (y < height - 1 ? ',\n' : '\n]}\n'));
  }
}
