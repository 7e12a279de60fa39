/**
 * Adds what a raster's side files say. As in GDAL, an .aux.xml overrules the file itself, and a world file or a .prj
 * gives only what the file lacks.
 */

import { InputError } from '../../core/errors.ts';
import { frameOf, hasCoordinateSystem, placeByAffine } from './affine.ts';
import type { GeoKeys } from './georeference.ts';
import { readAffine, readGivenCellSize, readHeightUnit, readNodata, readScaling } from './geotiff-metadata.ts';
import { withGivenCellSize, withMask } from './geotiff-read.ts';
import { verticalUnitIn } from './height-units.ts';
import { joinPieces, utf8 } from './pieces.ts';
import { streamPng } from './png-write.ts';
import type { Affine, InputFile, Raster } from './raster.ts';
import { type SideKind, sideKindOf } from './side-names.ts';
import { textOf } from './text.ts';
import { readTiffTags } from './tiff-tags.ts';

const MAX_TEXT_BYTES = 2 ** 24;
/** Most .aux.xml files hold only statistics, which are not worth loading GDAL for. */
const AUX_ELEMENTS = /<(SRS|GeoTransform|GCPList|GeodataXform|NoDataValue|Scale|Offset|UnitType)\b|THALWEG_/;

function sideText({ bytes }: InputFile): string {
  if (bytes.length > MAX_TEXT_BYTES) throw new InputError(`it is over ${MAX_TEXT_BYTES / 2 ** 20} MB`);
  return textOf(bytes);
}

function withAffine(raster: Raster, affine: Affine): Raster {
  const place = placeByAffine(affine, raster, raster.georeference?.geoKeys ?? raster.geoKeys);
  return { ...raster, ...place, cell: undefined };
}

function withSystem(raster: Raster, geoKeys: GeoKeys): Raster {
  const { georeference } = raster;
  return { ...raster, geoKeys, georeference: georeference && { ...georeference, geoKeys, frame: frameOf(geoKeys) } };
}

/** A world file has six lines: the steps along a row, those down a column, and the centre of the first cell. */
function withWorldFile(raster: Raster, file: InputFile): Raster {
  if (raster.georeference) return raster;
  const words: string[] = sideText(file).match(/\S+/g) ?? [];
  const numbers = words.map((word) => Number(word.replace(',', '.')));
  const wrong = words.find((_, i) => !Number.isFinite(numbers[i]));
  if (wrong !== undefined) throw new InputError(`“${wrong.slice(0, 24)}” is not a number`);
  if (numbers.length !== 6) throw new InputError(`it holds ${numbers.length} numbers, and a world file has six`);
  const [a, c, b, d, x, y] = numbers;
  return withAffine(raster, [x - (a + b) / 2, a, b, y - (c + d) / 2, c, d]);
}

async function withPrj(raster: Raster, file: InputFile): Promise<Raster> {
  if (!raster.georeference || raster.cell?.stated || hasCoordinateSystem(raster.georeference.geoKeys)) return raster;
  const text = sideText(file);
  if (text.trim() === '') return raster;
  const { geoKeysOf } = await import('./wkt.ts');
  const inFeet = /^\s*zunits\s+feet/im.test(text);
  return {
    ...withSystem(raster, await geoKeysOf(text)),
    heightUnit: raster.heightUnit ?? (inFeet ? 'ft' : verticalUnitIn(text)),
  };
}

/** GDAL reads it beside a picture of one pixel, and writes what it found into a GeoTIFF. */
async function withAuxXml(raster: Raster, file: InputFile): Promise<Raster> {
  const text = sideText(file);
  if (!AUX_ELEMENTS.test(text)) return raster;
  if (!/<\/PAMDataset>\s*$/.test(text)) throw new InputError('it is cut short');
  const { loadGdal } = await import('./gdal.ts');
  const files = [
    {
      name: 'pixel.png',
      bytes: await joinPieces(streamPng({ width: 1, height: 1, channels: 4, data: new Uint8Array(4) })),
    },
    { name: 'pixel.png.aux.xml', bytes: utf8(text.replace(/^\s*<\?xml.*?\?>/, '')) },
  ];
  const args = ['-of', 'GTiff', '-b', '1', '-mask', 'none', '-ot', 'Float64'];
  const { tiff, wkt } = (await loadGdal()).open(files, ['PNG'], ({ translate, wkt }) => ({
    tiff: translate(args),
    wkt,
  }));
  const tags = await readTiffTags(tiff);
  const affine = readAffine(tags, raster);
  const named = wkt ? withSystem(raster, await (await import('./wkt.ts')).geoKeysOf(wkt)) : raster;
  const placed = affine ? withAffine(named, affine) : named;
  const sizeM = readGivenCellSize(tags, placed.georeference?.step);
  const scaling = readScaling(tags);
  return {
    ...(sizeM ? withGivenCellSize(placed, sizeM) : placed),
    ...(scaling && { toMetres: scaling, unitless: false }),
    heightUnit: readHeightUnit(tags) ?? raster.heightUnit ?? verticalUnitIn(wkt),
    nodata: readNodata(tags, raster.codes !== undefined) ?? raster.nodata,
  };
}

const READERS: readonly (readonly [SideKind, (raster: Raster, file: InputFile) => Raster | Promise<Raster>])[] = [
  ['world', withWorldFile],
  ['prj', withPrj],
  ['aux', withAuxXml],
  ['mask', async (raster, { bytes }) => withMask(raster, bytes, await readTiffTags(bytes))],
];

export async function withSideFiles(bare: Raster, sides: readonly InputFile[]): Promise<Raster> {
  let raster = bare;
  // The .prj is tried again, for a picture that only its .aux.xml places.
  for (const [kind, read] of [...READERS, READERS[1]]) {
    const file = sides.find(({ name }) => sideKindOf(name) === kind);
    try {
      if (file) raster = await read(raster, file);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const cause = /SRS definition/.test(error.message)
        ? 'its coordinate system is not valid'
        : error.message.replace(/\.$/, '');
      throw new InputError(`Its side file ${file?.name} cannot be read: ${cause}. Correct it, or move it away.`);
    }
  }
  return raster;
}
