/** GDAL's virtual rasters, which let it open all of a world's tiles as one. */
import { georeferenceOf, type Size } from '../../core/grid.ts';
import type { Tile } from '../export/layout.ts';
import type { ExportPlan } from '../export/plan.ts';
import { HEIGHT_FORMATS } from '../export/targets.ts';
import { TOP_CODE } from '../formats/height-codes.ts';
import { utf8 } from '../formats/pieces.ts';

function typeOf({ format }: ExportPlan): string {
  return HEIGHT_FORMATS[format].coded ? 'UInt16' : 'Float32';
}

function datasetOf({ width, height }: Size, lines: readonly string[]): Uint8Array {
  return utf8(
    `${[`<VRTDataset rasterXSize="${width}" rasterYSize="${height}">`, ...lines, '</VRTDataset>'].join('\n')}\n`,
  );
}

/** Says how one RAW file is laid out. */
export function rawVrt(plan: ExportPlan, tile: Tile, name: string): Uint8Array {
  const bytes = HEIGHT_FORMATS[plan.format].coded ? 2 : 4;
  const [row, flipped] = [bytes * tile.width, plan.rowOrder === 'south-first'];
  return datasetOf(tile, [
    `<VRTRasterBand dataType="${typeOf(plan)}" band="1" subClass="VRTRawRasterBand">`,
    `<SourceFilename relativeToVRT="1">${name}</SourceFilename><ByteOrder>LSB</ByteOrder>`,
    `<ImageOffset>${flipped ? row * (tile.height - 1) : 0}</ImageOffset><PixelOffset>${bytes}</PixelOffset>`,
    `<LineOffset>${flipped ? -row : row}</LineOffset></VRTRasterBand>`,
  ]);
}

/** Of the heights, or else of a mask. The names are ours, and need no escaping. */
export async function mosaicVrt(
  plan: ExportPlan,
  nameOf: (tile: Tile) => string,
  heights: boolean,
  voids: boolean,
): Promise<Uint8Array> {
  const { grid, size, tiles } = plan.layout;
  const place = georeferenceOf(grid);
  const wkt = place.frame === 'local' ? '' : await (await import('../formats/wkt.ts')).wktOf(place);
  const [low, high] = plan.rangeM;
  const coded = HEIGHT_FORMATS[plan.format].coded;
  const sources = tiles.map((tile) => {
    const sides = `xSize="${tile.width}" ySize="${tile.height}"`;
    const rects = `<SrcRect xOff="0" yOff="0" ${sides}/><DstRect xOff="${tile.x}" yOff="${tile.y}" ${sides}/>`;
    return `<ComplexSource><SourceFilename relativeToVRT="1">${nameOf(tile)}</SourceFilename><SourceBand>1</SourceBand>${rects}${heights && voids && !coded ? '<UseMaskBand>true</UseMaskBand>' : ''}</ComplexSource>`;
  });
  return datasetOf(size, [
    ...(wkt ? [`<SRS><![CDATA[${wkt.replaceAll(']]>', ']] >')}]]></SRS>`] : []),
    `<GeoTransform>${[place.origin[0], place.step[0], 0, place.origin[1], 0, -place.step[1]].join(', ')}</GeoTransform>`,
    `<VRTRasterBand dataType="${heights ? typeOf(plan) : 'Byte'}" band="1">`,
    ...(heights && coded ? [`<Offset>${low}</Offset><Scale>${(high - low) / TOP_CODE}</Scale>`] : []),
    ...(heights && voids ? [`<NoDataValue>${coded ? 0 : 'nan'}</NoDataValue>`] : []),
    ...sources,
    '</VRTRasterBand>',
  ]);
}
