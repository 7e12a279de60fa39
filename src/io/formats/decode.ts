/** Hands a file to the reader of its format, which is told by its content and then by its name. */
import { InputError } from '../../core/errors.ts';
import { isAsciiGrid, readAsciiGrid } from './ascii-read.ts';
import { isExr, readExr } from './exr-read.ts';
import type { FileSet } from './file-sets.ts';
import { gdalFormatOf, readWithGdal } from './gdal-read.ts';
import { isTiff, readTiff } from './geotiff-read.ts';
import { isHgt, readHgt } from './hgt-read.ts';
import { isJson, readJsonField } from './json-read.ts';
import { readNetCdf } from './netcdf-read.ts';
import { isNetCdf } from './netcdf-variables.ts';
import { isTar, refuseOtherFile } from './other-files.ts';
import type { Encoding } from './png-encodings.ts';
import { isPng, readPng } from './png-read.ts';
import type { Raster } from './raster.ts';
import { hasRawName, type RawOptions, readRaw } from './raw-read.ts';
import { sideKindOf } from './side-names.ts';
import { headOf } from './text.ts';
import { isXyz, readXyz } from './xyz-read.ts';

export async function decode(file: FileSet, options: RawOptions & { readonly encoding?: Encoding }): Promise<Raster> {
  const { name, bytes, sides } = file;
  const { size, byteOrder, encoding } = options;
  if (bytes.length === 0) throw new InputError('The file is empty. Download or export it again.');
  if (isTiff(bytes)) return readTiff(bytes);
  if (isPng(bytes)) return readPng(bytes, name, encoding);
  if (isExr(bytes)) return readExr(bytes);
  if (isNetCdf(bytes)) return readNetCdf(bytes);
  if (isAsciiGrid(bytes) && !sideKindOf(name) && !isTar(bytes)) return readAsciiGrid(bytes);

  const sidecar = options.sidecar ?? sides.find((side) => sideKindOf(side.name) === 'sidecar')?.bytes;
  const raw = (): Raster => readRaw(bytes, { name, size, byteOrder, sidecar });
  // The codes of a RAW file can spell anything, so short signatures give way to what the caller knows.
  const saidRaw = (size ?? byteOrder ?? sidecar) !== undefined && !/\.hgt$/i.test(name);
  if (saidRaw && hasRawName(name)) return raw();
  if (isJson(bytes) ? !/\.r8$/i.test(name) : /\.json$/i.test(name)) return readJsonField(bytes);
  if (!hasRawName(name) && !sideKindOf(name) && isXyz(bytes, name)) return readXyz(bytes);

  const ours = /\.(hgt|r8|r16|r32)$/i.test(name) || sideKindOf(name) !== undefined;
  const format = ours ? undefined : gdalFormatOf(file);
  const described = sides.some((side) => sideKindOf(side.name) === 'header');
  if (format && (described || !size)) return readWithGdal(file, format);
  await refuseOtherFile(file, saidRaw || hasRawName(name) || /\.(hgt|bin|dat)$/i.test(name) || name === '');
  if (!saidRaw && isHgt(bytes, name)) return readHgt(bytes, name);
  const binary =
    /[^\t\n\r -~]/.test(headOf(bytes, 64)) && !/\.(png|tiff?|exr|asc|txt|csv|nc4?|geojson|svg|zip|gz)$/i.test(name);
  if (saidRaw || hasRawName(name) || binary) return raw();
  throw new InputError(
    'The file is not in a format that can be read. Use a GeoTIFF, a PNG, an EXR, a RAW file, an ESRI ASCII grid, an SRTM .hgt tile, or NetCDF, BIL, ENVI, DTED, XYZ or JSON. gdal_translate converts most others.',
  );
}
