import { deflateSync } from 'node:zlib';
import { encodeChunk } from '../../../src/io/formats/png-chunks.ts';

export interface PngSpec {
  width: number;
  height: number;
  /** Channel by channel within each pixel. */
  samples: number[];
  depth?: number;
  colourType?: 0 | 2 | 3 | 4 | 6;
  interlaced?: boolean;
  chunks?: Record<string, Iterable<number>>;
  /** Changes the filtered rows before they are compressed. */
  editRows?: (rows: Buffer) => Buffer;
}

const CHANNELS = { 0: 1, 2: 3, 3: 1, 4: 2, 6: 4 };
/** The pass of each pixel in an 8×8 block. */
const ADAM7 = ['16462646', '77777777', '56565656', '77777777', '36463646', '77777777', '56565656', '77777777'];

function filter(kind: number, row: number[], above: number[], pixelBytes: number) {
  return row.map((byte, i) => {
    const [a, b, c] = [row[i - pixelBytes] ?? 0, above[i] ?? 0, above[i - pixelBytes] ?? 0];
    const [nearest] = [a, b, c].sort((p, q) => Math.abs(a + b - c - p) - Math.abs(a + b - c - q));
    return byte - [0, a, b, (a + b) >> 1, nearest][kind];
  });
}

/** Rows take the five filters in turn. */
export function png({ width, height, samples, depth = 16, colourType = 0, interlaced, chunks, editRows }: PngSpec) {
  const channels = CHANNELS[colourType];
  const filtered: number[] = [];
  for (const pass of interlaced ? '1234567' : '1') {
    let above: number[] = [];
    for (let y = 0; y < height; y++) {
      const bits = samples
        .slice(y * width * channels, (y + 1) * width * channels)
        .filter((_, i) => !interlaced || ADAM7[y % 8][Math.floor(i / channels) % 8] === pass)
        .map((sample) => sample.toString(2).padStart(depth, '0'))
        .join('');
      const row = (bits.match(/.{1,8}/g) ?? []).map((byte) => Number.parseInt(byte.padEnd(8, '0'), 2));
      if (row.length === 0) continue;
      filtered.push(y % 5, ...filter(y % 5, row, above, Math.ceil((depth * channels) / 8)));
      above = row;
    }
  }
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, depth, colourType, 0, 0, interlaced ? 1 : 0]);
  header.writeUInt32BE(width, 0);
  header.writeUInt32BE(height, 4);
  const rows = Buffer.from(filtered);
  const all = { IHDR: header, ...chunks, IDAT: deflateSync(editRows?.(rows) ?? rows), IEND: [] };
  return Buffer.concat([
    Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
    ...Object.entries(all).map(([type, data]) => encodeChunk({ type, data: Uint8Array.from(data) })),
  ]);
}
