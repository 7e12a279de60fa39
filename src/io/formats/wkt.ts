/** Coordinate systems between GeoTIFF keys and the text of a .prj file. GDAL converts them, by way of a small GeoTIFF. */
import { InputError } from '../../core/errors.ts';
import type { Georeference } from '../../core/grid.ts';
import { Gdal, loadGdal } from './gdal.ts';
import type { GeoKeys } from './georeference.ts';
import { writeGeoTiff } from './geotiff-write.ts';
import { utf8 } from './pieces.ts';
import type { InputFile } from './raster.ts';
import { readTiffTags } from './tiff-tags.ts';

async function oneCellTiff(georeference: Georeference): Promise<InputFile> {
  const grid = { width: 1, height: 1, cellSizeM: [1, 1] as const, georeference };
  return { name: 'cell.tif', bytes: await writeGeoTiff(grid, new Uint8Array(1)) };
}

/** `text` is WKT, or ArcInfo's older list of keywords. */
export async function geoKeysOf(text: string): Promise<GeoKeys> {
  const lines = text.trim().replace(/\r\n?/g, '\n');
  const keywords = /^projection\s+\w/im.test(lines);
  if (!keywords && !/^\w+\s*\[/.test(lines)) throw new InputError('it does not hold a coordinate system');
  // Only the driver for ESRI grids reads the keywords, and only the option reads every dialect of WKT.
  const cell = { name: 'cell.asc', bytes: utf8('ncols 1\nnrows 1\nxllcorner 1\nyllcorner 1\ncellsize 1\n0\n') };
  const prj = {
    name: keywords ? 'cell.prj' : 'system.wkt',
    bytes: utf8(keywords ? lines : lines.replace(/\n\s*/g, '')),
  };
  const args = ['-of', 'GTiff', ...(keywords ? [] : ['-a_srs', Gdal.pathOf(prj.name)])];
  const gdal = await loadGdal();
  // A system that the standard keys cannot spell goes into one of them as text, as ArcGIS does it.
  for (const flavour of ['STANDARD', 'ESRI_PE']) {
    const tiff = gdal.open([cell, prj], ['AAIGrid'], (dataset) =>
      dataset.translate([...args, '-co', `GEOTIFF_KEYS_FLAVOR=${flavour}`]),
    );
    const { geoKeys } = await readTiffTags(tiff);
    if (Object.keys(geoKeys).length > 0) return geoKeys;
  }
  throw new InputError('its coordinate system is not a known one');
}

export async function wktOf(georeference: Georeference): Promise<string> {
  return (await loadGdal()).open([await oneCellTiff(georeference)], ['GTiff'], ({ wkt }) => wkt);
}

/** In ESRI's dialect. */
export async function prjOf(georeference: Georeference): Promise<Uint8Array> {
  const cell = await oneCellTiff(georeference);
  return (await loadGdal()).open([cell], ['GTiff'], (dataset) => dataset.translate(['-of', 'AAIGrid'], 'prj'));
}
