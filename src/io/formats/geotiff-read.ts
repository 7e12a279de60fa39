import type { Rect } from '../../core/grid.ts';
import { placeByAffine } from './affine.ts';
import { readAffine, readGivenCellSize, readHeightUnit, readNodata, readScaling } from './geotiff-metadata.ts';
import {
  ALREADY_METRES,
  colourPicture,
  damaged,
  type Pair,
  type Raster,
  startsWith,
  transparencyWarnings,
} from './raster.ts';
import { bandRows, readLayout, type TiffLayout } from './tiff-pixels.ts';
import { readTiffTags, type TiffTags } from './tiff-tags.ts';

const PHOTOMETRIC_GREY = [0, 1];
const PHOTOMETRIC_RGB = 2;
/** Premultiplied and straight. */
const EXTRA_SAMPLE_ALPHA = [1, 2];

/** Classic TIFF and BigTIFF, in both byte orders. */
export function isTiff(bytes: Uint8Array): boolean {
  return ['II*\0', 'MM\0*', 'II+\0', 'MM\0+'].some((signature) => startsWith(bytes, signature));
}

export async function readTiff(bytes: Uint8Array): Promise<Raster> {
  const tags = await readTiffTags(bytes);
  const layout = await readLayout(tags, bytes.length);
  const { width, height } = layout;
  const { codes } = layout.type;
  const { geoKeys } = tags;
  const affine = readAffine(tags, layout);
  const place = affine && placeByAffine(affine, layout, geoKeys);
  const scaling = readScaling(tags);
  const heightUnit = readHeightUnit(tags);
  const plain = !place && !scaling && !heightUnit;
  const sizeM = readGivenCellSize(tags, place?.georeference?.step);
  const warnings: string[] = [];
  const raster: Raster = {
    format: place ? 'GeoTIFF' : 'TIFF',
    width,
    height,
    rows: (window) => heightRows(bytes, tags, layout, window, warnings),
    ...place,
    geoKeys,
    unitless: plain && !codes,
    codes,
    // An unsigned TIFF from a paint or terrain program is a picture, like a PNG.
    toMetres: plain && codes?.[0] === 0 ? undefined : (scaling ?? ALREADY_METRES),
    heightUnit,
    nodata: readNodata(tags, codes !== undefined),
    warnings,
  };
  const masked = tags.mask ? await withMask(raster, bytes, tags.mask) : raster;
  return sizeM ? withGivenCellSize(masked, sizeM) : masked;
}

export function withGivenCellSize(raster: Raster, sizeM: Pair): Raster {
  const georeference = raster.georeference && { ...raster.georeference, cellSizeGiven: true };
  return { ...raster, georeference, cell: { sizeM, stated: true } };
}

/** Makes a void of each cell that is 0 in a mask, which is an image of the TIFF `bytes`. */
export async function withMask(raster: Raster, bytes: Uint8Array, mask: TiffTags): Promise<Raster> {
  const layout = await readLayout(mask, bytes.length, true);
  if (layout.width !== raster.width || layout.height !== raster.height) {
    throw damaged(
      'TIFF',
      `its mask has ${layout.width}×${layout.height} cells, and not ${raster.width}×${raster.height}`,
    );
  }
  function* rows(window: Rect): Generator<Float32Array> {
    const marks = bandRows(bytes, layout, 0, window);
    for (const row of raster.rows(window)) {
      const mark: Float32Array = marks.next().value;
      for (let x = 0; x < row.length; x++) if (!(mark[x] > 0)) row[x] = NaN;
      yield row;
    }
  }
  return { ...raster, rows };
}

function* heightRows(
  bytes: Uint8Array,
  tags: TiffTags,
  layout: TiffLayout,
  window: Rect,
  warnings: string[],
): Generator<Float32Array> {
  const [photometric = PHOTOMETRIC_GREY[1]] = tags.numbers('PhotometricInterpretation');
  const rgb = photometric === PHOTOMETRIC_RGB && layout.bands >= 3;
  if (!rgb && !PHOTOMETRIC_GREY.includes(photometric)) throw colourPicture('TIFF');
  const greyBands = rgb ? 3 : 1;
  const hasAlpha = layout.bands > greyBands && EXTRA_SAMPLE_ALPHA.includes(tags.numbers('ExtraSamples')[0]);
  if (layout.bands > greyBands && !hasAlpha) {
    warnings.push(`The file has ${layout.bands} bands, and the first was read as heights.`);
  }

  const twins = rgb ? [1, 2].map((band) => bandRows(bytes, layout, band, window)) : [];
  const alphas = hasAlpha ? bandRows(bytes, layout, greyBands, window) : undefined;
  let transparentCells = 0;
  for (const row of bandRows(bytes, layout, 0, window)) {
    for (const twin of twins) {
      const other: Float32Array = twin.next().value;
      if (!other.every((value, x) => Object.is(value, row[x]))) throw colourPicture('TIFF');
    }
    const alpha: Float32Array | undefined = alphas?.next().value;
    for (let x = 0; alpha && x < row.length; x++) {
      if (alpha[x] !== 0) continue;
      row[x] = NaN;
      transparentCells++;
    }
    yield row;
  }
  warnings.push(...transparencyWarnings(transparentCells));
}
