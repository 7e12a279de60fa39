/**
 * Unpacks a PNG's rows. The fast-png library's decoder is not used, because it misreads interlaced files of under
 * 8 bits, and pads pixel data that ends within the last row with zeros.
 */
import { inflateParts, MAX_DEFLATE_RATIO } from './inflate.ts';
import { damaged, rejectOversizedHeader } from './raster.ts';

export interface PngLayout {
  readonly width: number;
  readonly height: number;
  /** Bits in a sample. */
  readonly depth: number;
  readonly channels: number;
  readonly interlaced: boolean;
}

export interface PngRow {
  /** Channel by channel within each pixel. The array is reused for the next row. */
  readonly samples: Uint16Array;
  /** The cell of the row's first pixel, and the distance in cells to each next one. */
  readonly firstCell: number;
  readonly cellStep: number;
}

type Pass = readonly [x: number, y: number, stepX: number, stepY: number];

const WHOLE: readonly Pass[] = [[0, 0, 1, 1]];
const ADAM7: readonly Pass[] = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2],
];

/** Each row of each interlace pass. It throws at once if the data could not hold them all. */
export function readRows(
  compressed: readonly Uint8Array[],
  { width, height, depth, channels, interlaced }: PngLayout,
): Iterable<PngRow> {
  const passes = (interlaced ? ADAM7 : WHOLE)
    .map(([x, y, stepX, stepY]) => {
      const samples = Math.ceil((width - x) / stepX) * channels;
      return {
        x,
        y,
        stepX,
        stepY,
        samples,
        rows: Math.ceil((height - y) / stepY),
        rowBytes: Math.ceil((samples * depth) / 8),
      };
    })
    .filter(({ samples, rows }) => samples > 0 && rows > 0);
  // Each row starts with a byte that names its filter.
  const length = passes.reduce((sum, { rows, rowBytes }) => sum + rows * (1 + rowBytes), 0);
  const cutShort = (): Error => damaged('PNG', 'its compressed data does not hold all its pixels');
  if (length > MAX_DEFLATE_RATIO * compressed.reduce((sum, part) => sum + part.length, 0)) {
    rejectOversizedHeader(width, height);
    throw cutShort();
  }
  const pixelBytes = Math.ceil((depth * channels) / 8);

  function* rows(): Generator<PngRow> {
    const parts = inflateParts(compressed, length, 'PNG', 'its compressed data');
    let part: Uint8Array = new Uint8Array(0);
    const fill = (line: Uint8Array): void => {
      for (let filled = 0; filled < line.length; ) {
        if (part.length === 0) part = parts.next().value ?? part;
        if (part.length === 0) throw cutShort();
        const taken = part.subarray(0, line.length - filled);
        line.set(taken, filled);
        filled += taken.length;
        part = part.subarray(taken.length);
      }
    };
    for (const pass of passes) {
      const samples = new Uint16Array(pass.samples);
      let [line, above] = [new Uint8Array(1 + pass.rowBytes), new Uint8Array(1 + pass.rowBytes)];
      for (let y = pass.y; y < height; y += pass.stepY) {
        fill(line);
        unfilter(line[0], line.subarray(1), above.subarray(1), pixelBytes);
        unpack(line.subarray(1), depth, samples);
        yield { samples, firstCell: y * width + pass.x, cellStep: pass.stepX };
        [line, above] = [above, line];
      }
    }
    // This throws if the data runs on past the last pixel.
    parts.next();
  }
  return { [Symbol.iterator]: rows };
}

function unfilter(filter: number, row: Uint8Array, above: Uint8Array, pixelBytes: number): void {
  switch (filter) {
    case 0:
      return;
    case 1:
      for (let i = pixelBytes; i < row.length; i++) row[i] += row[i - pixelBytes];
      return;
    case 2:
      for (let i = 0; i < row.length; i++) row[i] += above[i];
      return;
    case 3:
      for (let i = 0; i < row.length; i++) row[i] += ((i < pixelBytes ? 0 : row[i - pixelBytes]) + above[i]) >> 1;
      return;
    case 4:
      for (let i = 0; i < row.length; i++) {
        row[i] += i < pixelBytes ? above[i] : paeth(row[i - pixelBytes], above[i], above[i - pixelBytes]);
      }
      return;
    default:
      throw damaged('PNG', `a row names filter ${filter}, which does not exist`);
  }
}

/** The neighbour nearest to left + above − corner; ties go in that order. */
function paeth(left: number, above: number, corner: number): number {
  const toLeft = Math.abs(above - corner);
  const toAbove = Math.abs(left - corner);
  const toCorner = Math.abs(left + above - 2 * corner);
  if (toLeft <= toAbove && toLeft <= toCorner) return left;
  return toAbove <= toCorner ? above : corner;
}

function unpack(row: Uint8Array, depth: number, samples: Uint16Array): void {
  if (depth === 16) {
    for (let i = 0; i < samples.length; i++) samples[i] = (row[2 * i] << 8) | row[2 * i + 1];
    return;
  }
  const mask = (1 << depth) - 1;
  for (let i = 0, bit = 0; i < samples.length; i++, bit += depth) {
    samples[i] = (row[bit >> 3] >> (8 - depth - (bit & 7))) & mask;
  }
}
