import type { Heightmap } from '../../core/heightmap.ts';
import { streamExr } from '../formats/exr-write.ts';
import { streamGeoTiff } from '../formats/geotiff-write.ts';
import { type Coding, codingOf } from '../formats/height-codes.ts';
import type { Pieces } from '../formats/pieces.ts';
import { streamHeightPng } from '../formats/png-write.ts';
import { streamRaw, writeSidecar } from '../formats/raw-write.ts';
import { auxXmlOf, needsPrj, streamAscii, streamJson, streamPrj } from '../formats/text-write.ts';
import { cutHeights, resizeHeights } from './cut.ts';
import { gridOfTile, type Tile } from './layout.ts';
import type { ExportPlan } from './plan.ts';
import { HEIGHT_FORMATS } from './targets.ts';
import type { ExportFile } from './zip.ts';

/** As Unreal finds tiles, or as Unity's batch import does, with Z running north. */
export function tileStem(stem: string, { layout, target }: ExportPlan, { column, row }: Tile): string {
  const { tiles, last = tiles[tiles.length - 1] } = layout;
  if (tiles.length === 1 && !layout.last) return stem;
  return target === 'unity' ? `${stem}_${column}_${last.row - row}` : `${stem}_x${column}_y${row}`;
}

/** Unity's importer lists only .raw files. */
export function extensionOf({ target, format }: ExportPlan): string {
  return target === 'unity' ? 'raw' : format;
}

function piecesOf(map: Heightmap, { format, rowOrder }: ExportPlan, coding?: Coding): Pieces {
  if (format === 'exr') return streamExr(map);
  if (format === 'tif') return streamGeoTiff(map.grid, map.heights);
  if (format === 'asc') return streamAscii(map);
  if (format === 'json') return streamJson(map);
  return format === 'png' && coding ? streamHeightPng(map, coding) : streamRaw(map, rowOrder, coding);
}

/** A file for each tile, each followed by its side files. */
export function* heightFiles(
  map: Heightmap,
  plan: ExportPlan,
  stem: string,
  extension?: string,
): Generator<ExportFile> {
  const { layout, format, rangeM, rowOrder } = plan;
  const heights = resizeHeights(map, layout);
  const coding = HEIGHT_FORMATS[format].coded ? codingOf(heights, rangeM) : undefined;
  for (const tile of layout.tiles) {
    const part = { grid: gridOfTile(layout, tile), heights: cutHeights(heights, layout.grid, tile) };
    const own = tileStem(stem, plan, tile);
    const name = `${own}.${extension ?? extensionOf(plan)}`;
    yield { name, pieces: piecesOf(part, plan, coding) };
    if (format === 'asc') {
      const aux = auxXmlOf(part.grid);
      if (needsPrj(part.grid)) yield { name: `${own}.prj`, pieces: streamPrj(part.grid) };
      if (aux) yield { name: `${name}.aux.xml`, pieces: [aux] };
    }
    if (format === 'r16' || format === 'r32') {
      yield { name: `${own}.json`, pieces: [writeSidecar(part.grid, rowOrder, coding)] };
    }
  }
}
