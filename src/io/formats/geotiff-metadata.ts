/** What a GeoTIFF's tags say besides its pixels. */
import { InputError } from '../../core/errors.ts';
import type { Size } from '../../core/grid.ts';
import { PIXEL_IS_POINT } from './georeference.ts';
import { type Affine, damaged, isCellSize, type Pair, type Scaling } from './raster.ts';
import type { TiffTags } from './tiff-tags.ts';

/** The item of GDAL's metadata that holds a ground size given by a person, and then the step that it was given for. */
export const CELL_SIZE_ITEM = 'THALWEG_CELL_SIZE';

export function readAffine(tags: TiffTags, { height }: Size): Affine | undefined {
  const scale = tags.numbers('ModelPixelScale');
  const tiepoints = tags.numbers('ModelTiepoint');
  const matrix = tags.numbers('ModelTransformation');
  const inset = tags.geoKeys.GTRasterTypeGeoKey === PIXEL_IS_POINT ? 0.5 : 0;
  // Writers that give a negative y scale mean north-up, and GDAL reads them so. South-up files use the matrix.
  const [dx, dy] = [scale[0], -Math.abs(scale[1])];
  if (scale.length >= 2 && tiepoints.length >= 6) {
    const [column, row, , x, y] = tiepoints;
    return [x - column * dx - inset * dx, dx, 0, y - row * dy - inset * dy, 0, dy];
  }
  if (matrix.length === 16) {
    const [a, b, , x, c, d, , y] = matrix;
    return [x - inset * (a + b), a, b, y - inset * (c + d), c, d];
  }
  if (tiepoints.length > 6) {
    throw new InputError(
      'The grid is placed by control points. Resample it to a north-up grid, for example with gdalwarp.',
    );
  }
  if (scale.length >= 2 && tiepoints.length === 0) return [-inset * dx, dx, 0, -(height + inset) * dy, 0, dy];
  if (scale.length + matrix.length > 0) throw damaged('TIFF', 'its georeference is incomplete');
  return undefined;
}

/** Cast to the band's type, as the cells were. */
export function readNodata(tags: TiffTags, integer: boolean): number | undefined {
  const text = tags.text('GDAL_NODATA');
  if (!text) return undefined;
  if (/nan|ind/i.test(text)) return NaN;
  if (/inf/i.test(text)) return text.startsWith('-') ? -Infinity : Infinity;
  const nodata = Number(text.replace(',', '.'));
  if (Number.isNaN(nodata)) throw damaged('TIFF', `its nodata value, “${text.slice(0, 24)}”, is not a number`);
  return integer ? Math.trunc(nodata) : nodata;
}

/** The item of GDAL's XML tag that has all these attributes. */
function item(tags: TiffTags, ...attributes: string[]): string | undefined {
  const items = [...(tags.text('GDAL_METADATA') ?? '').matchAll(/<Item ([^<>]*)>([^<]*)</g)];
  return items.find(([, about]) => attributes.every((attribute) => about.includes(attribute)))?.[2].trim();
}

export function readScaling(tags: TiffTags): Scaling | undefined {
  const scale = Number(item(tags, 'sample="0"', 'role="scale"') ?? 1);
  const offset = Number(item(tags, 'sample="0"', 'role="offset"') ?? 0);
  if (scale === 0 || !Number.isFinite(scale + offset)) throw damaged('TIFF', 'its height scale or offset is not valid');
  return scale === 1 && offset === 0 ? undefined : { scale, offset };
}

export function readHeightUnit(tags: TiffTags): string | undefined {
  return item(tags, 'sample="0"', 'role="unittype"') || item(tags, 'sample="0"', 'name="units"') || undefined;
}

/** Other programs copy the item into a file that they resample, where it no longer holds. */
export function readGivenCellSize(tags: TiffTags, step: Pair | undefined): Pair | undefined {
  const [x, y, ...givenFor] = item(tags, `name="${CELL_SIZE_ITEM}"`)?.split(' ').map(Number) ?? [];
  const sizeM = [x, y];
  return isCellSize(sizeM) && step?.every((side, i) => Math.abs(givenFor[i] / side - 1) < 1e-9) ? sizeM : undefined;
}
