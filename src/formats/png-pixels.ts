/**
 * Unpacks a PNG's rows. The fast-png library's decoder is not used, because it misreads interlaced files of under
 * 8 bits, and pads pixel data that ends within the last row with zeros.
 */
import { damaged } from './raster.ts';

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

/** Calls `visit` with each row of each interlace pass. */
export async function readRows(
  compressed: Uint8Array<ArrayBuffer>,
  { width, height, depth, channels, interlaced }: PngLayout,
  visit: (row: PngRow) => void,
): Promise<void> {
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
  const data = await inflate(compressed, length);
  const pixelBytes = Math.ceil((depth * channels) / 8);

  let at = 0;
  for (const pass of passes) {
    const samples = new Uint16Array(pass.samples);
    let above: Uint8Array = new Uint8Array(pass.rowBytes);
    for (let y = pass.y; y < height; y += pass.stepY, at += 1 + pass.rowBytes) {
      const row = data.subarray(at + 1, at + 1 + pass.rowBytes);
      unfilter(data[at], row, above, pixelBytes);
      unpack(row, depth, samples);
      visit({ samples, firstCell: y * width + pass.x, cellStep: pass.stepX });
      above = row;
    }
  }
}

async function inflate(compressed: Uint8Array<ArrayBuffer>, length: number): Promise<Uint8Array> {
  const reader = new Blob([compressed]).stream().pipeThrough(new DecompressionStream('deflate')).getReader();
  const data = new Uint8Array(length);
  for (let filled = 0; filled < length; ) {
    const part = await reader.read().catch(() => undefined);
    if (!part?.value) throw damaged('PNG', 'its compressed data does not hold all its pixels');
    data.set(part.value.subarray(0, length - filled), filled);
    filled += part.value.length;
  }
  // Every pixel has arrived, from chunks whose checksums hold, so a fault in what follows them does no harm.
  await reader.cancel().catch(() => undefined);
  return data;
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
