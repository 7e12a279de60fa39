/** Names the files that are mistaken for heightmaps, so that none is read as headerless cells. */

import { InputError } from '../../core/errors.ts';
import { type InputFile, startsWith } from './raster.ts';
import { extensionOf, sideKindOf } from './side-names.ts';
import { headOf } from './text.ts';

const SAVE_AS_HEIGHTMAP = 'Save the heightmap as a GeoTIFF or a 16-bit grey PNG.';
const UNPACK = 'Unpack it, and open the heightmap inside.';
const NOT_HEIGHTS = 'Open a heightmap, such as a GeoTIFF or a 16-bit grey PNG.';
/** Those that the library does not know, or has no ordinary name for: first bytes, what it is, and the remedy. */
const SIGNATURES: readonly (readonly [signature: string, kind: string, remedy: string])[] = [
  ['PK\x03\x04', 'a ZIP archive', UNPACK],
  ['\x1f\x8b\x08', 'compressed with gzip', UNPACK],
  ['\xff\xd8\xff', 'a JPEG picture, which is not read', SAVE_AS_HEIGHTMAP],
  ['8BPS', 'a Photoshop document, which is not read', SAVE_AS_HEIGHTMAP],
  ['#?RADIANCE', 'a Radiance HDR picture, which is not read', SAVE_AS_HEIGHTMAP],
  ['ID3\x03', 'an MP3 sound file', NOT_HEIGHTS],
  ['ID3\x04', 'an MP3 sound file', NOT_HEIGHTS],
  ['LASF', 'a LAS point cloud', 'Make a grid of it first, for example with PDAL.'],
  ['SQLite format 3', 'a GeoPackage or another SQLite database', 'Export its heights as a GeoTIFF.'],
  ['CDF\x05', 'NetCDF in the CDF-5 format, which is not read', 'Convert it with nccopy -k nc4.'],
  ['GRIB', 'GRIB, which is not read', 'Convert it to a GeoTIFF, for example with gdal_translate.'],
  ['version https://git-lfs', 'a Git LFS pointer', 'Fetch the real file with git lfs pull.'],
];
/** These have signatures of two or three bytes, which a RAW file's first cell often spells. */
const SHORT_SIGNATURES =
  /^(mp[123]|aac|ac3|bmp|exe|dmg|Z|cpio|arj|ps|eps|mts|mpg|ico|cur|ttf|swf|jxl|jxr|bz2|mpc|gif|eot)$/;

export function isTar(bytes: Uint8Array): boolean {
  return startsWith(bytes.subarray(257), 'ustar');
}

/** `mayBeRaw` is true where the file's name says that it is headerless. */
export async function refuseOtherFile({ name, bytes }: InputFile, mayBeRaw: boolean): Promise<void> {
  for (const [signature, kind, remedy] of SIGNATURES) {
    if (startsWith(bytes, signature)) throw new InputError(`The file is ${kind}. ${remedy}`);
  }
  if (isTar(bytes)) throw new InputError(`The file is a tar archive. ${UNPACK}`);
  if (/^\s*<(!doctype html|html)/i.test(headOf(bytes, 256))) {
    throw new InputError('The file is a web page, perhaps one that asked for a login. Download the heightmap again.');
  }
  if (sideKindOf(name)) {
    throw new InputError(
      'The file only describes a heightmap, and holds no heights. Open the file of the same name that has them.',
    );
  }
  const { fileTypeFromBuffer, supportedExtensions } = await import('file-type/core');
  const found = await fileTypeFromBuffer(bytes).catch(() => undefined);
  const own = extensionOf(name);
  const believed = found && !(mayBeRaw && SHORT_SIGNATURES.test(found.ext));
  const extension = believed ? found.ext : supportedExtensions.has(own) && !/^(png|tif|raw|zip|gz)$/.test(own) && own;
  if (!extension) return;
  const family = believed ? found.mime.split('/')[0] : '';
  const noun = { image: 'picture', audio: 'sound file', video: 'video' }[family] ?? 'file';
  const packed = /^(7z|rar|tar|xz|bz2|zst|tar\.gz)$/.test(extension);
  const remedy = packed ? UNPACK : family === 'image' ? SAVE_AS_HEIGHTMAP : NOT_HEIGHTS;
  throw new InputError(
    `The file is of another kind (${extension.toUpperCase()} ${noun}), which is not read. ${remedy}`,
  );
}
