/** Heights as text, a row to a line. Every float32 reads back as itself. */

import type { Grid } from '../../core/grid.ts';
import { georeferenceOf } from '../../core/grid.ts';
import type { Heightmap } from '../../core/heightmap.ts';
import { looksLikeDegrees, UNIT_METRE } from './georeference.ts';
import { georeferenceJson } from './georeference-schema.ts';
import { CELL_SIZE_ITEM } from './geotiff-metadata.ts';
import { chooseNodata, givenCellSizeText } from './geotiff-write.ts';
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

const LOCAL_METRES = 'LOCAL_CS["Local metres",UNIT["Meter",1.0]]';

/** Whether an ESRI grid needs a .prj to read back in its place and at its size. */
export function needsPrj(grid: Grid): boolean {
  const place = georeferenceOf(grid);
  const unit = place.geoKeys?.ProjLinearUnitsGeoKey ?? UNIT_METRE;
  return place.frame !== 'local' || unit !== UNIT_METRE || looksLikeDegrees(place, grid.width, grid.height);
}

export async function* streamPrj(grid: Grid): Pieces {
  const place = georeferenceOf(grid);
  const inMetres = place.frame === 'local' && (place.geoKeys?.ProjLinearUnitsGeoKey ?? UNIT_METRE) === UNIT_METRE;
  yield inMetres ? utf8(LOCAL_METRES) : await (await import('./wkt.ts')).prjOf(place);
}

/** GDAL's side file for what an ESRI grid and its .prj cannot say, if there is any such thing. */
export function auxXmlOf(grid: Grid): Uint8Array | undefined {
  const given = givenCellSizeText(grid);
  const { VerticalUnitsGeoKey, ProjLinearUnitsGeoKey } = grid.georeference?.geoKeys ?? {};
  const unitInDoubt = VerticalUnitsGeoKey === UNIT_METRE && ProjLinearUnitsGeoKey !== UNIT_METRE;
  if (!given && !unitInDoubt) return undefined;
  const metadata = given ? `<Metadata><MDI key="${CELL_SIZE_ITEM}">${given}</MDI></Metadata>` : '';
  return utf8(`<PAMDataset>${metadata}<PAMRasterBand band="1"><UnitType>m</UnitType></PAMRasterBand></PAMDataset>\n`);
}

/** `heights` is one flat list, north row first, with null in voids. */
export function* streamJson(map: Heightmap): Pieces {
  const { width, height, cellSizeM } = map.grid;
  const head = { width, height, cellSize: cellSizeM, georeference: georeferenceJson(map.grid.georeference) };
  yield utf8(`${JSON.stringify(head).slice(0, -1)},"heights":[\n`);
  for (let y = 0; y < height; y++) {
    yield utf8(lineOf(heightRow(map, y), ',', 'null') + (y < height - 1 ? ',\n' : '\n]}\n'));
  }
}
