import { InputError } from '../core/errors.ts';
import { checkCellSize } from '../core/grid.ts';
import { type Heightmap, heightStatistics } from '../core/heightmap.ts';
import { isAsciiGrid, readAsciiGrid } from './ascii-read.ts';
import { isTiff, readTiff } from './geotiff-read.ts';
import { isHgt, readHgt } from './hgt-read.ts';
import { place } from './placement.ts';
import { isPng, readPng } from './png-read.ts';
import { checkRange, type Pair, type Raster, type Scaling, scalingOf, startsWith } from './raster.ts';
import { markVoids } from './voids.ts';

export interface ReadOptions {
  /** The file's name, for messages and to place an `.hgt` tile. */
  name?: string;
  cellSizeM?: number;
  /** The heights of an integer format's lowest and highest codes. */
  rangeM?: readonly [min: number, max: number];
  /** A value, in the file's own units, that marks a void, besides any that the file declares. */
  nodata?: number;
}

export interface ReadResult extends Heightmap {
  format: string;
  warnings: string[];
  /** The heights that an integer format's lowest and highest codes were given. */
  rangeM?: readonly [min: number, max: number];
  /** True where the file did not say and no option was given. */
  assumed: { cellSize: boolean; range: boolean };
}

/** No land is higher, so larger codes cannot be metres. */
const MAX_PLAUSIBLE_HEIGHT_M = 9000;
const SAVE_AS_HEIGHTMAP = 'Save the heightmap as a GeoTIFF or a 16-bit grey PNG.';
/** Files that are often mistaken for heightmaps: their first bytes, what they are, and the remedy. */
const OTHER_FILES: readonly (readonly [signature: string, kind: string, remedy: string])[] = [
  ['PK\x03\x04', 'a ZIP archive', 'Unpack it and open the heightmap inside.'],
  ['\x1f\x8b\x08', 'compressed with gzip', 'Unpack it first.'],
  ['\xff\xd8\xff', 'a JPEG picture, which is not read', SAVE_AS_HEIGHTMAP],
  ['v/1\x01', 'an OpenEXR picture, which is not read', SAVE_AS_HEIGHTMAP],
  ['version https://git-lfs', 'a Git LFS pointer', 'Fetch the real file with git lfs pull.'],
];

/** Reads a GeoTIFF, PNG, ESRI ASCII grid or SRTM tile. A bad file or option throws `InputError`. */
export async function readHeightmap(bytes: Uint8Array, options: ReadOptions = {}): Promise<ReadResult> {
  checkOptions(options);
  try {
    return toHeightmap(await decode(bytes, options.name), options);
  } catch (error) {
    if (error instanceof InputError && options.name) throw new InputError(`${options.name}: ${error.message}`);
    throw error;
  }
}

function checkOptions({ cellSizeM, rangeM, nodata }: ReadOptions): void {
  if (cellSizeM !== undefined) checkCellSize(cellSizeM);
  if (rangeM !== undefined) checkRange(rangeM);
  if (nodata !== undefined && !Number.isFinite(nodata)) {
    throw new InputError(`The nodata value ${nodata} is not valid: give a finite number. NaN is always a void.`);
  }
}

async function decode(bytes: Uint8Array, name: string | undefined): Promise<Raster> {
  if (bytes.length === 0) throw new InputError('The file is empty. Download or export it again.');
  if (isTiff(bytes)) return readTiff(bytes);
  if (isPng(bytes)) return readPng(bytes);
  if (isAsciiGrid(bytes)) return readAsciiGrid(bytes);
  for (const [signature, kind, remedy] of OTHER_FILES) {
    if (startsWith(bytes, signature)) throw new InputError(`The file is ${kind}. ${remedy}`);
  }
  if (isHgt(bytes, name)) return readHgt(bytes, name);
  throw new InputError(
    'The file is not in a format that can be read. Use a GeoTIFF, a grey PNG, an ESRI ASCII grid or an SRTM .hgt tile.',
  );
}

function toHeightmap(raster: Raster, options: ReadOptions): ReadResult {
  const { values, codes } = raster;
  const { grid, assumption } = place(raster, options.cellSizeM);
  const givenScaling = codes && options.rangeM && scalingOf(codes, options.rangeM);
  // With a range, or in an unsigned type, the customary markers are ordinary codes.
  const voids = markVoids(raster, options.nodata, !givenScaling && codes?.[0] !== 0);
  const warnings = [...raster.warnings, ...voids.warnings];

  let scaling = givenScaling ?? raster.toMetres;
  const rangeAssumed = scaling === undefined;
  if (!scaling) {
    scaling = guessScaling(values, codes);
    warnings.push(
      `The file gives no height range, so one code was taken as ${scaling.scale} m. Set the range if that is wrong.`,
    );
  }
  rescale(values, scaling);

  if (assumption) warnings.push(assumption);
  if (options.rangeM && !codes) {
    warnings.push('The height range was ignored, because the file holds heights and not integer codes.');
  }
  if (codes && codes[1] - codes[0] < 256) {
    warnings.push(
      `The file is ${Math.log2(codes[1] - codes[0] + 1)}-bit, so its slopes are terraces. Smooth them, or use a 16-bit file.`,
    );
  }

  const { nodata } = voids;
  return {
    grid:
      grid.georeference && nodata !== undefined ? { ...grid, georeference: { ...grid.georeference, nodata } } : grid,
    heights: values,
    format: raster.format,
    warnings,
    rangeM: codes && [codes[0] * scaling.scale + scaling.offset, codes[1] * scaling.scale + scaling.offset],
    assumed: { cellSize: assumption !== undefined, range: rangeAssumed },
  };
}

function guessScaling(values: Float32Array, codes: Pair | undefined): Scaling {
  const decimetres = codes?.[1] === 0xffff && heightStatistics(values).max > MAX_PLAUSIBLE_HEIGHT_M;
  return { scale: decimetres ? 0.1 : 1, offset: 0 };
}

function rescale(values: Float32Array, { scale, offset }: Scaling): void {
  if (scale === 1 && offset === 0) return;
  for (let i = 0; i < values.length; i++) values[i] = values[i] * scale + offset;
}
