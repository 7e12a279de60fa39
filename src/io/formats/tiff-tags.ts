import type { GeoTIFFImage } from 'geotiff';
import type { GeoKeys } from './georeference.ts';
import { damaged } from './raster.ts';

/** The tags of a TIFF's first image. Any tag of a damaged file can have any type, so each is checked as it is read. */
export interface TiffTags {
  readonly littleEndian: boolean;
  readonly geoKeys: GeoKeys;
  /** The image that marks this one's voids. */
  readonly mask?: TiffTags;
  /** Empty if the tag is absent. */
  numbers(name: string): number[];
  text(name: string): string | undefined;
}

/** The kind of image that is a mask at full size. */
const MASK_SUBFILE = 4;
/** A mask comes before or after the overviews. A damaged chain of images can loop. */
const MAX_IMAGES = 40;

export async function readTiffTags(bytes: Uint8Array): Promise<TiffTags> {
  const { fromArrayBuffer } = await import('geotiff');
  const { buffer } = bytes;
  const whole = buffer instanceof ArrayBuffer && buffer.byteLength === bytes.length;
  try {
    const tiff = await fromArrayBuffer(whole ? buffer : new Uint8Array(bytes).buffer);
    // The library reads lazily loaded arrays as little-endian, whatever the file's byte order.
    tiff.parser.eager = true;
    const tagsOf = (image: GeoTIFFImage): TiffTags => {
      const tags = image.fileDirectory.toObject();
      return {
        littleEndian: tiff.littleEndian,
        geoKeys: plainKeys(image.getGeoKeys() ?? {}),
        numbers: (name) => toNumbers(tags[name]),
        text: (name) => (typeof tags[name] === 'string' ? tags[name].replaceAll('\0', '').trim() : undefined),
      };
    };
    let image = await tiff.getImage();
    const first = tagsOf(image);
    for (let index = 1; index < MAX_IMAGES && image.fileDirectory.nextIFDByteOffset !== 0; index++) {
      image = await tiff.getImage(index);
      const mask = tagsOf(image);
      if (mask.numbers('NewSubfileType')[0] === MASK_SUBFILE) return { ...first, mask };
    }
    return first;
  } catch {
    throw damaged('TIFF', 'its directory of tags cannot be read');
  }
}

function toNumbers(value: unknown): number[] {
  if (typeof value === 'number') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).map(Number) : [];
}

function plainKeys(keys: Readonly<Record<string, unknown>>): GeoKeys {
  return Object.fromEntries(
    Object.entries(keys)
      .filter(([name]) => name.endsWith('GeoKey'))
      .map(([name, value]) => [
        name,
        typeof value === 'number' || typeof value === 'string' ? value : toNumbers(value),
      ]),
  );
}
