/** The formats that GDAL reads for us. It rewrites each as a GeoTIFF in memory. */

import { InputError } from '../../core/errors.ts';
import type { FileSet } from './file-sets.ts';
import { readTiff } from './geotiff-read.ts';
import { verticalUnitIn } from './height-units.ts';
import { utf8 } from './pieces.ts';
import { checkFileSides, damaged, type InputFile, type Raster, startsWith } from './raster.ts';
import { extensionOf, sideKindOf } from './side-names.ts';
import { headOf, textOf } from './text.ts';
import { readTiffTags } from './tiff-tags.ts';

export interface GdalFormat {
  readonly label: string;
  readonly driver: string;
  /** The usual one first. */
  readonly extensions: readonly string[];
  readonly signatures?: readonly string[];
  /** The extension of the side file that says what the cells are. */
  readonly header?: string;
}

const BIL: GdalFormat = { label: 'ESRI BIL', driver: 'EHdr', extensions: ['bil', 'bip', 'bsq'], header: 'hdr' };
const ENVI: GdalFormat = { label: 'ENVI', driver: 'ENVI', extensions: ['envi'], header: 'hdr' };
const FORMATS: readonly GdalFormat[] = [
  BIL,
  { label: 'ESRI FLT', driver: 'EHdr', extensions: ['flt'], header: 'hdr' },
  ENVI,
  { label: 'DTED', driver: 'DTED', extensions: ['dt1', 'dt0', 'dt2'], signatures: ['UHL1', 'VOL1'] },
  { label: 'ERDAS Imagine', driver: 'HFA', extensions: [], signatures: ['EHFA_HEADER_TAG'] },
  { label: 'SAGA', driver: 'SAGA', extensions: ['sdat'], header: 'sgrd' },
  { label: 'Idrisi', driver: 'RST', extensions: ['rst'], header: 'rdc' },
  { label: 'Surfer', driver: 'GSAG', extensions: [], signatures: ['DSAA'] },
  { label: 'Surfer', driver: 'GSBG', extensions: [], signatures: ['DSBB'] },
  { label: 'Surfer', driver: 'GS7BG', extensions: [], signatures: ['DSRB'] },
  { label: 'USGS DEM', driver: 'USGSDEM', extensions: ['dem'] },
  { label: 'Binary Terrain', driver: 'BT', extensions: ['bt'], signatures: ['binterr1'] },
  { label: 'Terragen', driver: 'Terragen', extensions: ['ter'], signatures: ['TERRAGENTERRAIN'] },
  { label: 'GRASS ASCII', driver: 'GRASSASCIIGrid', extensions: [], signatures: ['north:'] },
  { label: 'HF2', driver: 'HF2', extensions: ['hf2'], signatures: ['HF2\0'] },
];
/** The GeoTIFF is held whole, beside the file. */
const MAX_CELLS = 400e6;
/** No format here packs more cells than this into a byte. */
const MAX_CELLS_PER_BYTE = 10_000;

export function gdalFormatOf({ name, bytes, sides }: FileSet): GdalFormat | undefined {
  const signed = FORMATS.find(({ signatures }) => signatures?.some((signature) => startsWith(bytes, signature)));
  const header = sides.find((side) => sideKindOf(side.name) === 'header');
  const named = FORMATS.find(({ extensions }) => extensions.includes(extensionOf(name)));
  if (signed || !header) return signed ?? named;
  if (/^\s*ENVI/.test(headOf(header.bytes, 64))) return ENVI;
  return named?.header ? named : BIL;
}

/** GDAL finds side files by name, and takes their text only as plain bytes with points for decimals. */
function filesForGdal({ name, bytes, sides }: FileSet, { extensions }: GdalFormat): InputFile[] {
  const own = /^\w+$/.test(extensionOf(name)) ? extensionOf(name) : (extensions[0] ?? 'img');
  const files = sides.toReversed().flatMap((side): InputFile[] => {
    const extension = extensionOf(side.name);
    if (/^(ige|stx)$/.test(extension)) return [{ name: `grid.${extension}`, bytes: side.bytes }];
    if (sideKindOf(side.name) === 'world') return [{ name: 'grid.wld', bytes: side.bytes }];
    if (!/^(hdr|sgrd|rdc|ref)$/.test(extension)) return [];
    const text = textOf(side.bytes).replace(/^([^{}\n]*[\s=][+-]?\d+),(\d+(e[+-]?\d+)?\s*)$/gim, '$1.$2');
    return [{ name: `grid.${extension}`, bytes: utf8(text.trimStart()) }];
  });
  return [{ name: `grid.${own}`, bytes }, ...files];
}

export async function readWithGdal(file: FileSet, format: GdalFormat): Promise<Raster> {
  const { label, driver, header } = format;
  if (header && !file.sides.some(({ name }) => extensionOf(name) === header)) {
    throw new InputError(`The file is an ${label} grid, which needs its .${header} file. Open the two together.`);
  }
  const { loadGdal } = await import('./gdal.ts');
  const gdal = await loadGdal();
  let [bands, cells, wkt] = [1, 0, ''];
  let tiff: Uint8Array;
  try {
    tiff = gdal.open(filesForGdal(file, format), [driver], (dataset) => {
      checkFileSides(dataset.width, dataset.height);
      [bands, cells, wkt] = [dataset.bands, dataset.width * dataset.height, dataset.wkt];
      if (cells > Math.min(MAX_CELLS, file.bytes.length * (header ? 1 : MAX_CELLS_PER_BYTE))) {
        throw new InputError(`it claims ${dataset.width}×${dataset.height} cells, which is too many`);
      }
      return dataset.translate(['-of', 'GTiff', '-b', '1', '-colorinterp', 'gray', '-co', 'PHOTOMETRIC=MINISBLACK']);
    });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    if (/IReadBlock|VSIF|Failed to read/.test(error.message)) throw damaged(label, 'its cells cannot all be read');
    const unknown = header ? `its .${header} does not describe a grid` : 'it is cut short, or of another kind';
    const cause = /not recognized/.test(error.message) ? unknown : error.message.replace(/\bgrid\.(?=\w)/g, 'its .');
    throw new InputError(`The ${label} file cannot be read: ${cause}. Download or export it again.`);
  }
  // GDAL fills the missing end of an ENVI file with zeros.
  const needed = (bands * cells * (await readTiffTags(tiff)).numbers('BitsPerSample')[0]) / 8;
  if (header && file.bytes.length < needed) {
    throw damaged(label, `it has ${file.bytes.length} bytes, and its header promises ${needed}`);
  }
  const raster = await readTiff(tiff);
  const warnings = bands > 1 ? [`The file has ${bands} bands, and the first was read as heights.`] : [];
  return { ...raster, format: label, heightUnit: raster.heightUnit ?? verticalUnitIn(wkt), warnings };
}
