import { InputError } from '../core/errors.ts';
import { checkCellSize, type Size } from '../core/grid.ts';
import { type Heightmap, heightStatistics } from '../core/heightmap.ts';
import { isAsciiGrid, readAsciiGrid } from './ascii-read.ts';
import { isExr, readExr } from './exr-read.ts';
import { type Fit, gather } from './gather.ts';
import { isTiff, readTiff } from './geotiff-read.ts';
import { isHgt, readHgt } from './hgt-read.ts';
import { isJson, readJsonField } from './json-read.ts';
import { place } from './placement.ts';
import { ENCODINGS, type Encoding } from './png-encodings.ts';
import { isPng, readPng } from './png-read.ts';
import { type ByteOrder, checkRange, type Pair, type Raster, type Scaling, scalingOf, startsWith } from './raster.ts';
import { hasRawName, readRaw } from './raw-read.ts';
import { smoothTerraces } from './terraces.ts';
import { headOf } from './text.ts';

export interface ReadOptions extends Fit {
  /** The file's name, for messages and to place a tile. */
  name?: string;
  /** Of the file's cells, before any resampling. */
  cellSizeM?: number;
  /** The heights of an integer format's lowest and highest codes, or of 0 and 1 in normalised floats. */
  rangeM?: readonly [min: number, max: number];
  /** A value, in the file's own units, that marks a void, besides any that the file declares. */
  nodata?: number;
  /** Of a RAW file. */
  size?: Size;
  byteOrder?: ByteOrder;
  /** The bytes of the JSON file that goes with a RAW file. Other formats ignore it. */
  sidecar?: Uint8Array;
  /** How a colour PNG holds its heights. */
  encoding?: Encoding;
  /** Turns the steps of a file of 8 bits or fewer into slopes. */
  smoothTerraces?: boolean;
}

export interface ReadResult extends Heightmap {
  format: string;
  warnings: string[];
  /** The heights that an integer format's lowest and highest codes were given. */
  rangeM?: readonly [min: number, max: number];
  /** The file has 8 bits or fewer, and has not been smoothed. */
  terraced: boolean;
  /** True where the file did not say and no option was given. Only RAW has `size`, and `byteOrder` is the one chosen. */
  assumed: { cellSize: boolean; range: boolean; size?: boolean; byteOrder?: ByteOrder };
}

/** No land is higher, so larger codes cannot be metres. */
const MAX_PLAUSIBLE_HEIGHT_M = 9000;
/** Filters leave normalised floats a little outside 0 to 1. */
const UNIT_SLACK = 0.05;
const SAVE_AS_HEIGHTMAP = 'Save the heightmap as a GeoTIFF or a 16-bit grey PNG.';
/** Files that are often mistaken for heightmaps: their first bytes, what they are, and the remedy. */
const OTHER_FILES: readonly (readonly [signature: string, kind: string, remedy: string])[] = [
  ['PK\x03\x04', 'a ZIP archive', 'Unpack it and open the heightmap inside.'],
  ['\x1f\x8b\x08', 'compressed with gzip', 'Unpack it first.'],
  ['\xff\xd8\xff', 'a JPEG picture, which is not read', SAVE_AS_HEIGHTMAP],
  ['RIFF', 'a WebP picture or another RIFF file, which is not read', SAVE_AS_HEIGHTMAP],
  ['GIF8', 'a GIF picture, which is not read', SAVE_AS_HEIGHTMAP],
  ['8BPS', 'a Photoshop document, which is not read', SAVE_AS_HEIGHTMAP],
  ['version https://git-lfs', 'a Git LFS pointer', 'Fetch the real file with git lfs pull.'],
];

/** Reads a GeoTIFF, PNG, OpenEXR, RAW, ESRI ASCII, SRTM or JSON heightmap. A bad file or option throws `InputError`. */
export async function readHeightmap(bytes: Uint8Array, options: ReadOptions = {}): Promise<ReadResult> {
  checkOptions(options);
  try {
    return toHeightmap(await decode(bytes, options), options);
  } catch (error) {
    if (error instanceof InputError && options.name) error.message = `${options.name}: ${error.message}`;
    throw error;
  }
}

function checkOptions({ cellSizeM, rangeM, nodata, byteOrder, encoding }: ReadOptions): void {
  if (byteOrder !== undefined && byteOrder !== 'little' && byteOrder !== 'big') {
    throw new InputError(`There is no byte order ${JSON.stringify(byteOrder)}. Choose little or big.`);
  }
  if (encoding !== undefined && !Object.hasOwn(ENCODINGS, encoding)) {
    throw new InputError(`There is no encoding ${JSON.stringify(encoding)}. Choose terrarium or terrain-rgb.`);
  }
  if (cellSizeM !== undefined) checkCellSize(cellSizeM);
  if (rangeM !== undefined) checkRange(rangeM);
  if (nodata !== undefined && !Number.isFinite(nodata)) {
    throw new InputError(`The nodata value ${nodata} is not valid: give a finite number. NaN is always a void.`);
  }
}

async function decode(bytes: Uint8Array, options: ReadOptions): Promise<Raster> {
  const { name = '', size, byteOrder, sidecar, encoding } = options;
  if (bytes.length === 0) throw new InputError('The file is empty. Download or export it again.');
  if (isTiff(bytes)) return readTiff(bytes);
  if (isPng(bytes)) return readPng(bytes, name, encoding);
  if (isExr(bytes)) return readExr(bytes);
  if (isAsciiGrid(bytes)) return readAsciiGrid(bytes);
  // The codes of a RAW file can spell anything, so short signatures give way to what the caller knows.
  const saidRaw = (size ?? byteOrder ?? sidecar) !== undefined && !/\.hgt$/i.test(name);
  if (saidRaw && hasRawName(name)) return readRaw(bytes, options);
  if (isJson(bytes) ? !/\.r8$/i.test(name) : /\.json$/i.test(name)) return readJsonField(bytes);
  for (const [signature, kind, remedy] of OTHER_FILES) {
    if (startsWith(bytes, signature)) throw new InputError(`The file is ${kind}. ${remedy}`);
  }
  if (!saidRaw && isHgt(bytes, name)) return readHgt(bytes, name);
  const binary = /[^\t\n\r -~]/.test(headOf(bytes, 64)) && !/\.(png|tiff?|exr|asc|txt|csv|bmp|pdf)$/i.test(name);
  if (saidRaw || hasRawName(name) || binary) return readRaw(bytes, options);
  throw new InputError(
    'The file is not in a format that can be read. Use a GeoTIFF, a PNG, an EXR, a RAW file, an ESRI ASCII grid, an SRTM .hgt tile or a JSON height field.',
  );
}

function isNormalised(values: Float32Array): boolean {
  const { min, max } = heightStatistics(values);
  return min >= -UNIT_SLACK && max <= 1 + UNIT_SLACK;
}

/** Options that the file had no use for. */
function unusedOptions(raster: Raster, { size, byteOrder, encoding }: ReadOptions): string[] {
  const unused = [
    size && !raster.guessed && 'size',
    byteOrder && !raster.guessed && 'byte order',
    encoding && !raster.format.endsWith('PNG') && 'encoding',
  ];
  return unused.flatMap((option) => (option ? `The ${option} was ignored, because the file is ${raster.format}.` : []));
}

function toHeightmap(raster: Raster, options: ReadOptions): ReadResult {
  const placed = place(raster, options.cellSizeM);
  // With a range, or in an unsigned type, the customary markers are ordinary codes.
  const findUndeclared = !(raster.codes && options.rangeM) && raster.codes?.[0] !== 0;
  const rules = { declared: raster.nodata, given: options.nodata, findUndeclared };
  const { grid, values, nodata, warnings: voidWarnings } = gather(raster, placed.grid, options, rules);
  const warnings = [...raster.warnings, ...voidWarnings, ...unusedOptions(raster, options)];

  const bits = raster.codes ? Math.log2(raster.codes[1] - raster.codes[0] + 1) : Infinity;
  const terraced = bits <= 8 && !options.smoothTerraces;
  if (bits <= 8 && !terraced) smoothTerraces(grid, values);

  const normalised = raster.unitless && isNormalised(values);
  const codes: Pair | undefined = normalised ? [0, 1] : raster.codes;
  let scaling =
    (codes && options.rangeM && scalingOf(codes, options.rangeM)) ?? (normalised ? undefined : raster.toMetres);
  const rangeAssumed = scaling === undefined;
  if (!scaling) {
    scaling = guessScaling(values, codes);
    warnings.push(
      normalised
        ? 'The file gives no height range, and its values lie from 0 to 1, which were taken as metres. Set the range if that is wrong.'
        : `The file gives no height range, so one code was taken as ${scaling.scale} m. Set the range if that is wrong.`,
    );
  }
  rescale(values, scaling);

  if (placed.assumption) warnings.push(placed.assumption);
  if (options.rangeM && !codes) {
    warnings.push('The height range was ignored, because the file holds heights and not integer codes.');
  }
  if (terraced)
    warnings.push(`The file is ${bits}-bit, so its slopes are terraces. Smooth them, or use a 16-bit file.`);
  if (options.smoothTerraces && bits > 8) warnings.push('Nothing was smoothed, because the file has more than 8 bits.');

  return {
    grid:
      grid.georeference && nodata !== undefined ? { ...grid, georeference: { ...grid.georeference, nodata } } : grid,
    heights: values,
    format: raster.format,
    warnings,
    rangeM: codes && [codes[0] * scaling.scale + scaling.offset, codes[1] * scaling.scale + scaling.offset],
    terraced,
    assumed: { cellSize: placed.assumption !== undefined, range: rangeAssumed, ...raster.guessed },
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
