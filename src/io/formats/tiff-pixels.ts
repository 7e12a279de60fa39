/**
 * Unpacks a TIFF's strips or tiles. The geotiff library's `readRasters` is not used, because it applies both
 * predictors to big-endian files as if they were little-endian, and fills absent blocks with zeros.
 */
import { InputError } from '../../core/errors.ts';
import type { Rect } from '../../core/grid.ts';
import { checkFileSides, damaged, type Pair } from './raster.ts';
import { CONVERT, type Codec, codecOf, UNCOMPRESSED } from './tiff-codecs.ts';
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

const NO_PREDICTOR = 1;
const HORIZONTAL_PREDICTOR = 2;
const FLOAT_PREDICTOR = 3;
/** For the blocks that lie side by side: one strip of 8192² float64 cells. */
const MAX_BLOCK_BYTES = 2 ** 29;
/** Some writers pad a short image's only strip to their usual number of rows. */
const MAX_PADDING_ROWS = 512;

export interface TiffLayout {
  readonly width: number;
  readonly height: number;
  readonly bands: number;
  readonly type: SampleType;
  readonly littleEndian: boolean;
  readonly codec: Codec;
  /** A mask may have one bit a cell. */
  readonly packed: boolean;
  readonly predictor: number;
  /** Each band has its own blocks. */
  readonly planar: boolean;
  readonly blockWidth: number;
  readonly blockHeight: number;
  /** The most rows that a block may hold. */
  readonly paddedHeight: number;
  readonly offsets: readonly number[];
  readonly byteCounts: readonly number[];
}

export async function readLayout(tags: TiffTags, fileBytes: number, isMask = false): Promise<TiffLayout> {
  const first = (name: string, fallback: number): number => tags.numbers(name)[0] ?? fallback;
  const width = first('ImageWidth', NaN);
  const height = first('ImageLength', NaN);
  if (Number.isNaN(width + height)) throw damaged('TIFF', 'it gives no width or height');
  checkFileSides(width, height);

  const bits = first('BitsPerSample', 1);
  const typeName = `${SAMPLE_KINDS[first('SampleFormat', 1)] ?? 'complex'}${bits}`;
  const packed = isMask && bits === 1;
  const type: SampleType | undefined = SAMPLE_TYPES[packed ? 'uint8' : typeName];
  if (!type || tags.numbers('BitsPerSample').some((other) => other !== bits)) {
    throw new InputError(`The TIFF holds ${type ? 'mixed' : typeName} samples, which are not read. ${CONVERT}`);
  }
  const compression = first('Compression', UNCOMPRESSED);
  const codec = await codecOf(compression, tags);
  const predictor = codec.takesPredictor ? first('Predictor', NO_PREDICTOR) : NO_PREDICTOR;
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
  const heldBytes = Math.ceil(width / blockWidth) * blockWidth * blockHeight * (planar ? 1 : bands) * (bits / 8);
  // Uncompressed blocks are read where they lie.
  if (heldBytes > Math.max(MAX_BLOCK_BYTES, compression === UNCOMPRESSED ? fileBytes : 0)) {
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
    codec,
    packed,
    predictor,
    planar,
    blockWidth,
    blockHeight,
    paddedHeight: tiled ? blockHeight : Math.min(first('RowsPerStrip', 0) || height, height + MAX_PADDING_ROWS),
    offsets,
    byteCounts,
  };
}

/** Part of one band, in the file's row order. The blocks that a sparse file leaves out are NaN. */
export function* bandRows(bytes: Uint8Array, layout: TiffLayout, band: number, window: Rect): Generator<Float32Array> {
  const { width, height, blockWidth, blockHeight, planar, type } = layout;
  const stride = planar ? 1 : layout.bands;
  const firstSample = planar ? 0 : band;
  const decoded = new Uint8Array(blockWidth * stride * type.array.BYTES_PER_ELEMENT);
  const rowBytes = layout.packed ? Math.ceil(decoded.length / 8) : decoded.length;
  const samples = new type.array(decoded.buffer);
  const across = Math.ceil(width / blockWidth);
  const firstColumn = Math.floor(window.x / blockWidth);
  const columns = Math.ceil((window.x + window.width) / blockWidth) - firstColumn;
  const firstBlock = (planar ? (band * layout.offsets.length) / layout.bands : 0) + firstColumn;
  const row = new Float32Array(columns * blockWidth);
  const end = window.y + window.height;

  for (let top = window.y - (window.y % blockHeight); top < end; top += blockHeight) {
    const rows = Math.min(blockHeight, height - top);
    const blocks = Array.from({ length: columns }, (_, column) =>
      readBlock(bytes, layout, firstBlock + (top / blockHeight) * across + column, rows, rowBytes),
    );
    for (let y = Math.max(window.y - top, 0); y < Math.min(rows, end - top); y++) {
      for (const [column, data] of blocks.entries()) {
        const start = column * blockWidth;
        if (!data) {
          row.fill(NaN, start, start + blockWidth);
          continue;
        }
        decodeRow(data.subarray(y * rowBytes, (y + 1) * rowBytes), decoded, layout, stride);
        if (stride === 1) row.set(samples, start);
        else for (let x = 0; x < blockWidth; x++) row[start + x] = samples[x * stride + firstSample];
      }
      yield row.subarray(window.x % blockWidth).subarray(0, window.width);
    }
  }
}

/** Undefined where a sparse file leaves the block out. */
function readBlock(
  bytes: Uint8Array,
  { offsets, byteCounts, codec, paddedHeight }: TiffLayout,
  block: number,
  rows: number,
  rowBytes: number,
): Uint8Array | undefined {
  if (offsets[block] === 0 && byteCounts[block] === 0) return undefined;
  const length = rows * rowBytes;
  const name = `block ${block + 1} of ${offsets.length}`;
  const stored = bytes.subarray(offsets[block], offsets[block] + byteCounts[block]);
  const data = codec.unpack(stored, length, paddedHeight * rowBytes, name);
  if (offsets[block] <= 0 || data.length < length) throw damaged('TIFF', `${name} does not hold all its pixels`);
  return data;
}

/** Fills `row` with little-endian samples, the order of every platform that has WebGPU. */
function decodeRow(stored: Uint8Array, row: Uint8Array<ArrayBuffer>, layout: TiffLayout, stride: number): void {
  const size = layout.type.array.BYTES_PER_ELEMENT;
  if (layout.packed) {
    for (let i = 0; i < row.length; i++) row[i] = (stored[i >> 3] >> (7 - (i & 7))) & 1;
    return;
  }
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
