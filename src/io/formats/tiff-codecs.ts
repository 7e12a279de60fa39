/** The compression methods of a TIFF's blocks. The geotiff library's own have no bound on what they unpack. */
import { InputError } from '../../core/errors.ts';
import { inflateBlock, unpackBits } from './inflate.ts';
import { decodeLzw } from './lzw.ts';
import { bytesOf } from './pieces.ts';
import type { TiffTags } from './tiff-tags.ts';

/** A block should unpack to `length` bytes, and with padding may reach `most`. `name` is for messages. */
type Unpack = (block: Uint8Array, length: number, most: number, name: string) => Uint8Array;

export interface Codec {
  readonly unpack: Unpack;
  /** Writers leave a stale predictor tag on files whose method takes none. */
  readonly takesPredictor: boolean;
}

export const UNCOMPRESSED = 1;
export const CONVERT = 'Convert it with gdal_translate -b 1 -ot Float32 -co COMPRESS=DEFLATE.';
const OTHER_METHODS: Readonly<Record<number, string>> = { 7: 'JPEG', 34925: 'LZMA', 50001: 'WebP', 50002: 'JPEG XL' };
/** LERC's header, mask and tables can make a small block longer than its cells. */
const LERC_OVERHEAD_BYTES = 4096;

const inflate: Unpack = (block, _, most, name) => inflateBlock(block, most, 'TIFF', name);

async function zstandard(): Promise<Unpack> {
  const decoder = new (await import('zstddec')).ZSTDDecoder();
  await decoder.init();
  return (block, _, most) => {
    const data = decoder.decode(block, most);
    // The library takes an error code for a length, which leaves it with nothing or with the rest of its memory.
    return data.length > most ? new Uint8Array() : data;
  };
}

/** The geotiff library's decoder drops LERC's mask, which holds the voids. */
async function lerc(tags: TiffTags): Promise<Unpack> {
  const { default: Lerc } = await import('lerc');
  const outer = tags.numbers('LercParameters')[1];
  const unwrap = outer === 1 ? inflate : outer === 2 ? await zstandard() : undefined;
  return (block, length, most, name) => {
    const blob = unwrap?.(block, length, 2 * most + LERC_OVERHEAD_BYTES, name) ?? block;
    try {
      const { pixels, mask, dimCount } = Lerc.decode(new Uint8Array(blob).buffer, { returnPixelInterleavedDims: true });
      const [values] = pixels;
      for (let cell = 0; mask && cell < mask.length; cell++) {
        if (!mask[cell]) values.fill(NaN, cell * dimCount, (cell + 1) * dimCount);
      }
      const bytes = bytesOf(values);
      const size = values.BYTES_PER_ELEMENT;
      return tags.littleEndian ? bytes : bytes.map((_, i) => bytes[i ^ (size - 1)]);
    } catch {
      return new Uint8Array();
    }
  };
}

export async function codecOf(compression: number, tags: TiffTags): Promise<Codec> {
  switch (compression) {
    case UNCOMPRESSED:
      return { unpack: (block) => block, takesPredictor: false };
    case 5:
      return { unpack: decodeLzw, takesPredictor: true };
    case 8:
    case 32946:
      return { unpack: inflate, takesPredictor: true };
    case 32773:
      return { unpack: (block, length) => unpackBits(block, length, 'tiff'), takesPredictor: false };
    case 34887:
      return { unpack: await lerc(tags), takesPredictor: false };
    case 50000:
      return { unpack: await zstandard(), takesPredictor: true };
    default: {
      const method = OTHER_METHODS[compression] ?? `method ${compression}`;
      throw new InputError(`The TIFF is compressed with ${method}, which is not read. ${CONVERT}`);
    }
  }
}
