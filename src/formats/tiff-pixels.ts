/**
 * Unpacks a TIFF's strips or tiles. The geotiff library's `readRasters` is not used, because it applies both
 * predictors to big-endian files as if they were little-endian, and fills absent blocks with zeros.
 */
import { InputError } from '../core/errors.ts';
import { decodeLzw } from './lzw.ts';
import { checkSides, damaged, type Pair } from './raster.ts';
import type { TiffTags } from './tiff-tags.ts';

type Samples =
  Uint8Array | Int8Array | Uint16Array | Int16Array | Uint32Array | Int32Array | Float32Array | Float64Array;

interface SampleType {
  readonly array: { new (buffer: ArrayBuffer): Samples; readonly BYTES_PER_ELEMENT: number };
  readonly codes?: Pair;
}

const SAMPLE_KINDS: Readonly<Record<number, string>> = { 1: 'uint', 2: 'int', 3: 'float' };
const SAMPLE_TYPES: Readonly<Record<string, SampleType>> = {
  uint8: { array: Uint8Array, codes: [0, 0xff] },
  uint16: { array: Uint16Array, codes: [0, 0xffff] },
  uint32: { array: Uint32Array, codes: [0, 0xffff_ffff] },
  int8: { array: Int8Array, codes: [-0x80, 0x7f] },
  int16: { array: Int16Array, codes: [-0x8000, 0x7fff] },
  int32: { array: Int32Array, codes: [-0x8000_0000, 0x7fff_ffff] },
  float32: { array: Float32Array },
  float64: { array: Float64Array },
};

const UNCOMPRESSED = 1;
const LZW = 5;
const PACKBITS = 32773;
/** Deflate has two numbers. */
const LIBRARY_CODECS = [8, 32946, PACKBITS];
const OTHER_CODECS: Readonly<Record<number, string>> = { 7: 'JPEG', 34887: 'LERC', 50000: 'Zstandard', 50001: 'WebP' };
const NO_PREDICTOR = 1;
const HORIZONTAL_PREDICTOR = 2;
const FLOAT_PREDICTOR = 3;
/** One strip of 8192² float64 cells. */
const MAX_BLOCK_BYTES = 2 ** 29;
const CONVERT = 'Convert it with gdal_translate -b 1 -ot Float32 -co COMPRESS=DEFLATE.';

export interface TiffLayout {
  readonly width: number;
  readonly height: number;
  readonly bands: number;
  readonly type: SampleType;
  readonly littleEndian: boolean;
  readonly compression: number;
  readonly predictor: number;
  /** Each band has its own blocks. */
  readonly planar: boolean;
  readonly blockWidth: number;
  readonly blockHeight: number;
  readonly offsets: readonly number[];
  readonly byteCounts: readonly number[];
}

export function readLayout(tags: TiffTags, fileBytes: number): TiffLayout {
  const first = (name: string, fallback: number): number => tags.numbers(name)[0] ?? fallback;
  const width = first('ImageWidth', NaN);
  const height = first('ImageLength', NaN);
  if (Number.isNaN(width + height)) throw damaged('TIFF', 'it gives no width or height');
  checkSides(width, height);

  const bits = first('BitsPerSample', 1);
  const typeName = `${SAMPLE_KINDS[first('SampleFormat', 1)] ?? 'complex'}${bits}`;
  const type: SampleType | undefined = SAMPLE_TYPES[typeName];
  if (!type || tags.numbers('BitsPerSample').some((other) => other !== bits)) {
    throw new InputError(`The TIFF holds ${type ? 'mixed' : typeName} samples, which are not read. ${CONVERT}`);
  }
  const compression = first('Compression', UNCOMPRESSED);
  if (![UNCOMPRESSED, LZW, ...LIBRARY_CODECS].includes(compression)) {
    const codec = OTHER_CODECS[compression] ?? `method ${compression}`;
    throw new InputError(`The TIFF is compressed with ${codec}, which is not read. ${CONVERT}`);
  }
  // Only LZW and deflate take a predictor, and writers leave a stale tag on other files.
  const predictor = [UNCOMPRESSED, PACKBITS].includes(compression) ? NO_PREDICTOR : first('Predictor', NO_PREDICTOR);
  if (![NO_PREDICTOR, HORIZONTAL_PREDICTOR, FLOAT_PREDICTOR].includes(predictor)) {
    throw new InputError(`The TIFF uses predictor ${predictor}, which is not read. ${CONVERT}`);
  }

  const tiled = tags.numbers('TileWidth').length > 0;
  const bands = first('SamplesPerPixel', 1);
  const planar = first('PlanarConfiguration', 1) === 2;
  const blockWidth = tiled ? first('TileWidth', 0) : width;
  const blockHeight = tiled ? first('TileLength', 0) : Math.min(height, first('RowsPerStrip', height) || height);
  if (![bands, blockWidth, blockHeight].every((count) => Number.isInteger(count) && count > 0)) {
    throw damaged('TIFF', 'its blocks have no size');
  }
  if (blockWidth * blockHeight * (planar ? 1 : bands) * (bits / 8) > MAX_BLOCK_BYTES) {
    throw new InputError(`The TIFF's blocks of ${blockWidth}×${blockHeight} cells are too large to read. ${CONVERT}`);
  }

  const offsets = tags.numbers(tiled ? 'TileOffsets' : 'StripOffsets');
  const byteCounts = tags.numbers(tiled ? 'TileByteCounts' : 'StripByteCounts');
  const blocks = Math.ceil(width / blockWidth) * Math.ceil(height / blockHeight) * (planar ? bands : 1);
  if (offsets.length !== blocks || byteCounts.length !== blocks) {
    throw damaged(
      'TIFF',
      `it lists ${Math.min(offsets.length, byteCounts.length)} blocks of pixels and needs ${blocks}`,
    );
  }
  const end = offsets.reduce((last, offset, i) => Math.max(last, offset + byteCounts[i]), 0);
  if (!(end <= fileBytes)) throw damaged('TIFF', `its pixels run to byte ${end}, but it has only ${fileBytes}`);

  const { littleEndian } = tags;
  return {
    width,
    height,
    bands,
    type,
    littleEndian,
    compression,
    predictor,
    planar,
    blockWidth,
    blockHeight,
    offsets,
    byteCounts,
  };
}

/** One band in the file's row order. The blocks that a sparse file leaves out are NaN. */
export async function readBand(bytes: Uint8Array, layout: TiffLayout, band: number): Promise<Float32Array> {
  const { width, height, blockWidth, blockHeight, planar, type } = layout;
  const decompress = await decompressor(layout.compression);
  const stride = planar ? 1 : layout.bands;
  const rowBytes = blockWidth * stride * type.array.BYTES_PER_ELEMENT;
  const values = new Float32Array(width * height);
  let block = planar ? (band * layout.offsets.length) / layout.bands : 0;

  for (let top = 0; top < height; top += blockHeight) {
    const rows = Math.min(blockHeight, height - top);
    for (let left = 0; left < width; left += blockWidth, block++) {
      const columns = Math.min(blockWidth, width - left);
      const offset = layout.offsets[block];
      const byteCount = layout.byteCounts[block];
      if (offset === 0 && byteCount === 0) {
        for (let y = top; y < top + rows; y++) values.fill(NaN, y * width + left, y * width + left + columns);
        continue;
      }
      const data = await decompress(bytes.subarray(offset, offset + byteCount), rows * rowBytes);
      if (offset <= 0 || !data || data.length < rows * rowBytes) {
        throw damaged('TIFF', `block ${block + 1} of ${layout.offsets.length} does not hold all its pixels`);
      }
      const row = new Uint8Array(rowBytes);
      const samples = new type.array(row.buffer);
      const firstSample = planar ? 0 : band;
      for (let y = 0; y < rows; y++) {
        decodeRow(data.subarray(y * rowBytes, (y + 1) * rowBytes), row, layout, stride);
        const start = (top + y) * width + left;
        if (stride === 1) values.set(samples.subarray(0, columns), start);
        else for (let x = 0; x < columns; x++) values[start + x] = samples[x * stride + firstSample];
      }
    }
  }
  return values;
}

/** Gives undefined, or fewer than `length` bytes, for a damaged block. */
type Decompress = (block: Uint8Array, length: number) => Promise<Uint8Array | undefined>;

async function decompressor(compression: number): Promise<Decompress> {
  if (compression === UNCOMPRESSED) return async (block) => block;
  if (compression === LZW) return async (block, length) => decodeLzw(block, length);
  const { getDecoder } = await import('geotiff');
  // These parameters serve only the library's predictors, which `decodeBlock` does not run.
  const unused = { tileWidth: 0, tileHeight: 0, predictor: NO_PREDICTOR, bitsPerSample: 8, planarConfiguration: 1 };
  const decoder = await getDecoder(compression, unused);
  return async (block) => {
    try {
      return new Uint8Array(await decoder.decodeBlock(new Uint8Array(block).buffer));
    } catch {
      return undefined;
    }
  };
}

/** Fills `row` with little-endian samples, the order of every platform that has WebGPU. */
function decodeRow(stored: Uint8Array, row: Uint8Array<ArrayBuffer>, layout: TiffLayout, stride: number): void {
  const size = layout.type.array.BYTES_PER_ELEMENT;
  if (layout.predictor === FLOAT_PREDICTOR) {
    // Differences of bytes, grouped from the most significant byte of every sample to the least, in either byte order.
    // `stored` is changed in place; a block with a predictor is always a decompressed copy.
    for (let i = stride; i < stored.length; i++) stored[i] += stored[i - stride];
    for (let byte = size - 1, from = 0; byte >= 0; byte--) {
      for (let to = byte; to < row.length; to += size) row[to] = stored[from++];
    }
    return;
  }
  if (layout.littleEndian) row.set(stored);
  else for (let i = 0; i < row.length; i++) row[i] = stored[i ^ (size - 1)];
  if (layout.predictor !== HORIZONTAL_PREDICTOR) return;

  // Differences of whole samples, taken as integers that wrap, even where the samples are floats.
  if (size === 8) {
    const words = new BigUint64Array(row.buffer);
    for (let i = stride; i < words.length; i++) words[i] += words[i - stride];
  } else {
    const words = size === 1 ? row : size === 2 ? new Uint16Array(row.buffer) : new Uint32Array(row.buffer);
    for (let i = stride; i < words.length; i++) words[i] += words[i - stride];
  }
}
