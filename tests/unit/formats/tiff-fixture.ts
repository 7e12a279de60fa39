import { deflateSync } from 'node:zlib';

/** TIFF field type, bytes and sample format. */
const TYPES = {
  Uint8: [2, 1, 1],
  Int8: [6, 1, 2],
  Uint16: [3, 2, 1],
  Int16: [8, 2, 2],
  Uint32: [4, 4, 1],
  Int32: [9, 4, 2],
  Float32: [11, 4, 3],
  Float64: [12, 8, 3],
  BigUint64: [16, 8, 1],
} as const;
type Type = keyof typeof TYPES;
export type Tags = Record<number, string | [Type, number[]]>;

export interface TiffSpec {
  width: number;
  height: number;
  /** Band by band within each pixel. */
  values: number[];
  type?: Type;
  bands?: number;
  bigEndian?: boolean;
  bigTiff?: boolean;
  tile?: number;
  rowsPerStrip?: number;
  compression?: 'none' | 'lzw' | 'deflate';
  predictor?: 1 | 2 | 3;
  tags?: Tags;
  /** Changes a block's bytes before they are compressed. */
  editBlock?: (block: Buffer, index: number) => Buffer;
}

export const UTM_KEYS = { 1024: 1, 3072: 32611 };

export function geoKeys(keys: Record<number, number>): Tags {
  const entries = Object.entries(keys).flatMap(([id, value]) => [Number(id), 0, 1, value]);
  return { 34735: ['Uint16', [1, 1, 0, entries.length / 4, ...entries]] };
}

export function placed(x: number, y: number, step: number, keys: Record<number, number> = UTM_KEYS): Tags {
  return { 33550: ['Float64', [step, step, 0]], 33922: ['Float64', [0, 0, 0, x, y, 0]], ...geoKeys(keys) };
}

function pack(type: Type, values: number[], bigEndian?: boolean) {
  const size = TYPES[type][1];
  const view = new DataView(new ArrayBuffer(values.length * size));
  values.forEach((value, i) => {
    if (type === 'BigUint64') view.setBigUint64(i * size, BigInt(value), !bigEndian);
    else view[`set${type}`](i * size, value, !bigEndian);
  });
  return Buffer.from(view.buffer);
}

function lzw(bytes: Buffer) {
  const table = new Map<number, number>();
  let bits = '';
  const emit = (code: number) => {
    bits += code.toString(2).padStart((258 + table.size).toString(2).length, '0');
  };
  emit(256);
  let prefix = bytes[0];
  for (const byte of bytes.subarray(1)) {
    const known = table.get(prefix * 256 + byte);
    if (known === undefined) {
      emit(prefix);
      table.set(prefix * 256 + byte, 258 + table.size);
      if (258 + table.size === 4094) {
        emit(256);
        table.clear();
      }
    }
    prefix = known ?? byte;
  }
  emit(prefix);
  emit(257);
  return Buffer.from((bits.match(/.{1,8}/g) ?? []).map((byte) => Number.parseInt(byte.padEnd(8, '0'), 2)));
}

function encodeRow(row: number[], { type = 'Int16', bands = 1, bigEndian, predictor }: TiffSpec) {
  const differences = (list: number[]) => list.map((value, i) => value - (list[i - bands] ?? 0));
  if (predictor !== 3) return pack(type, predictor === 2 ? differences(row) : row, bigEndian);
  const bytes = [...pack(type, row, true)];
  const size = TYPES[type][1];
  return Buffer.from(differences(bytes.map((_, i) => bytes[(i % row.length) * size + Math.floor(i / row.length)])));
}

function encodeBlocks(spec: TiffSpec) {
  const { width, height, values, bands = 1, tile, rowsPerStrip = height, compression = 'none' } = spec;
  const compress = { none: (block: Buffer) => block, lzw, deflate: deflateSync }[compression];
  const blocks: Buffer[] = [];
  for (let top = 0; top < height; top += tile ?? rowsPerStrip) {
    for (let left = 0; left < width; left += tile ?? width) {
      const rows = Array.from({ length: tile ?? Math.min(rowsPerStrip, height - top) }, (_, y) => {
        const start = ((top + y) * width + left) * bands;
        return encodeRow(
          Array.from({ length: (tile ?? width) * bands }, (_, i) => values[start + i] ?? 0),
          spec,
        );
      });
      const block = Buffer.concat(rows);
      blocks.push(compress(spec.editBlock?.(block, blocks.length) ?? block));
    }
  }
  return blocks;
}

/** Pixels first and the directory last, as libtiff writes them. */
export function tiff(spec: TiffSpec) {
  const { width, height, type = 'Int16', bands = 1, bigEndian, bigTiff, tile } = spec;
  const pointer = bigTiff ? 'BigUint64' : 'Uint32';
  const pointerBytes = TYPES[pointer][1];
  const body: Buffer[] = [];
  let end = 2 * pointerBytes;
  const append = (bytes: Buffer) => {
    body.push(bytes);
    end += bytes.length;
    return end - bytes.length;
  };

  const blocks = encodeBlocks(spec);
  const offsets: Tags[number] = [pointer, blocks.map((block) => (block.length > 0 ? append(block) : 0))];
  const counts: Tags[number] = [pointer, blocks.map((block) => block.length)];
  const tags: Tags = {
    256: ['Uint32', [width]],
    257: ['Uint32', [height]],
    258: ['Uint16', Array(bands).fill(8 * TYPES[type][1])],
    259: ['Uint16', [{ none: 1, lzw: 5, deflate: 8 }[spec.compression ?? 'none']]],
    262: ['Uint16', [1]],
    277: ['Uint16', [bands]],
    317: ['Uint16', [spec.predictor ?? 1]],
    339: ['Uint16', Array(bands).fill(TYPES[type][2])],
    ...(tile
      ? { 322: ['Uint32', [tile]], 323: ['Uint32', [tile]], 324: offsets, 325: counts }
      : { 273: offsets, 278: ['Uint32', [spec.rowsPerStrip ?? height]], 279: counts }),
    ...spec.tags,
  };
  const entries = Object.entries(tags).map(([tag, value]) => {
    const [kind, list] = typeof value === 'string' ? (['Uint8', [...Buffer.from(`${value}\0`)]] as const) : value;
    const data = pack(kind, [...list], bigEndian);
    return Buffer.concat([
      pack('Uint16', [Number(tag), TYPES[kind][0]], bigEndian),
      pack(pointer, [list.length], bigEndian),
      data.length > pointerBytes ? pack(pointer, [append(data)], bigEndian) : Buffer.concat([data], pointerBytes),
    ]);
  });
  return Buffer.concat([
    Buffer.from(bigEndian ? 'MM' : 'II'),
    pack('Uint16', bigTiff ? [43, 8, 0] : [42], bigEndian),
    pack(pointer, [end], bigEndian),
    ...body,
    pack(bigTiff ? 'BigUint64' : 'Uint16', [entries.length], bigEndian),
    ...entries,
    pack(pointer, [0]),
  ]);
}
