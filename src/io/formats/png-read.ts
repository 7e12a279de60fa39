import { InputError } from '../../core/errors.ts';
import { MAX_SIDE } from '../../core/grid.ts';
import { rowsOf } from '../../domain/resample.ts';
import { type Chunk, PNG_SIGNATURE, readChunks, viewOf } from './png-chunks.ts';
import { detectEncoding, ENCODINGS, type Encoding, placeTile } from './png-encodings.ts';
import { findNotes } from './png-notes.ts';
import { type PngLayout, type PngRow, readRows } from './png-pixels.ts';
import {
  ALREADY_METRES,
  checkFileSides,
  colourPicture,
  damaged,
  type Pair,
  type Raster,
  scalingOf,
  startsWith,
  transparencyWarnings,
  within,
} from './raster.ts';

const PALETTE = 3;
/** By colour type: grey, RGB, palette, grey with alpha, RGB with alpha. */
const COLOUR_TYPES: Readonly<Record<number, { channels: number; depths: readonly number[] } | undefined>> = {
  0: { channels: 1, depths: [1, 2, 4, 8, 16] },
  2: { channels: 3, depths: [8, 16] },
  [PALETTE]: { channels: 1, depths: [1, 2, 4, 8] },
  4: { channels: 2, depths: [8, 16] },
  6: { channels: 4, depths: [8, 16] },
};

interface Header extends PngLayout {
  readonly indexed: boolean;
}

/** The value of the pixel whose first sample is at `at`, or NaN if the pixel is fully transparent. */
type PixelReader = (samples: Uint16Array, at: number) => number;
type ColourReader = (red: number, green: number, blue: number) => number;

/** A picture's first so many pixels tell whether its colours are heights. */
const DETECTED_PIXELS = 2 ** 16;

export function isPng(bytes: Uint8Array): boolean {
  return startsWith(bytes, PNG_SIGNATURE);
}

/** Gamma and colour profiles are ignored: codes are heights, not light. */
export function readPng(bytes: Uint8Array, name = '', givenEncoding?: Encoding): Raster {
  const walk = readChunks(bytes);
  const header = readHeader(walk.next().value ?? undefined);
  const chunks = [...walk];
  const dataOf = (type: string): Uint8Array[] => chunks.filter((chunk) => chunk.type === type).map(({ data }) => data);
  const notes = findNotes(chunks);
  const { width, height, channels, indexed } = header;
  const stored = readRows(dataOf('IDAT'), header);
  const [transparency] = dataOf('tRNS');
  const readerOf = (colour: ColourReader): PixelReader =>
    indexed ? paletteReader(dataOf('PLTE')[0], transparency, colour) : sampleReader(channels, transparency, colour);

  const byteColours = indexed || (channels >= 3 && header.depth === 8);
  if (givenEncoding && !byteColours) {
    throw new InputError(
      `The PNG is not 8-bit colour, so it cannot be ${ENCODINGS[givenEncoding].name}. Leave the encoding out.`,
    );
  }
  const packed = readerOf((red, green, blue) => (red << 16) | (green << 8) | blue);
  const encoding = givenEncoding ?? (byteColours ? detectEncoding(firstColours(stored, channels, packed)) : undefined);
  const valueAt = readerOf(encoding ? ENCODINGS[encoding].heightM : grey);
  const warnings: string[] = [];

  function* rows(): Generator<Float32Array> {
    // An interlaced file has no whole row until its last pass.
    const values = new Float32Array(header.interlaced ? width * height : width);
    let transparentCells = 0;
    for (const { samples, firstCell, cellStep } of stored) {
      for (let at = 0, cell = firstCell % values.length; at < samples.length; at += channels, cell += cellStep) {
        const value = valueAt(samples, at);
        values[cell] = value;
        if (Number.isNaN(value)) transparentCells++;
      }
      if (!header.interlaced) yield values;
    }
    if (header.interlaced) yield* rowsOf(values, width);
    if (notes?.voidCode === undefined) warnings.push(...transparencyWarnings(transparentCells));
  }
  const common = { width, height, rows: (window) => within(rows(), window), warnings } satisfies Partial<Raster>;

  if (encoding) {
    const { name: kind } = ENCODINGS[encoding];
    const tile = placeTile(name, header);
    if (!givenEncoding) warnings.push(`The PNG's colours fit the ${kind} encoding, and were read as its heights.`);
    if (tile) warnings.push(`The map was placed by its name, as the Web Mercator tile ${tile.address}.`);
    return { ...common, format: `${kind} PNG`, toMetres: ALREADY_METRES, georeference: tile?.georeference };
  }
  const codes: Pair = [0, indexed ? 0xff : 2 ** header.depth - 1];
  return {
    ...common,
    format: 'PNG',
    codes,
    toMetres: notes && scalingOf(codes, notes.rangeM),
    rangeStated: notes !== undefined,
    nodata: notes?.voidCode,
    georeference: notes?.georeference,
    cell: notes && { sizeM: notes.cellSizeM, stated: true },
  };
}

/** Black is left out with the transparent pixels, since tiles use it for no data. */
function firstColours(rows: Iterable<PngRow>, channels: number, colourAt: PixelReader): number[] {
  const colours: number[] = [];
  for (const { samples } of rows) {
    for (let at = 0; at < samples.length; at += channels) {
      const colour = colourAt(samples, at);
      if (colour > 0 && colours.push(colour) === DETECTED_PIXELS) return colours;
    }
  }
  return colours;
}

function grey(red: number, green: number, blue: number): number {
  if (red !== green || red !== blue) throw colourPicture('PNG');
  return red;
}

function readHeader(chunk: Chunk | undefined): Header {
  if (chunk?.type !== 'IHDR' || chunk.data.length !== 13) throw damaged('PNG', 'it has no header');
  const width = viewOf(chunk.data).getUint32(0);
  const height = viewOf(chunk.data).getUint32(4);
  checkFileSides(width, height);
  const [depth, colourType, compression, filtering, interlace] = chunk.data.subarray(8);
  const type = COLOUR_TYPES[colourType];
  if (!type?.depths.includes(depth) || compression !== 0 || filtering !== 0 || interlace > 1) {
    throw damaged('PNG', 'its header describes no kind of PNG');
  }
  if (interlace === 1 && width * height > MAX_SIDE ** 2) {
    throw new InputError(
      `An interlaced PNG of ${width}×${height} cells is too large to hold. Save it again without interlacing.`,
    );
  }
  return {
    width,
    height,
    depth,
    channels: type.channels,
    interlaced: interlace === 1,
    indexed: colourType === PALETTE,
  };
}

function paletteReader(
  palette: Uint8Array | undefined,
  alphas: Uint8Array | undefined,
  colour: ColourReader,
): PixelReader {
  return (samples, at) => {
    const index = samples[at];
    if (!palette || 3 * index + 2 >= palette.length) throw damaged('PNG', `its palette has no entry ${index}`);
    if (alphas?.[index] === 0) return NaN;
    return colour(palette[3 * index], palette[3 * index + 1], palette[3 * index + 2]);
  };
}

/** `transparency` names the one grey or colour that is transparent in a picture with no alpha channel. */
function sampleReader(channels: number, transparency: Uint8Array | undefined, colour: ColourReader): PixelReader {
  const hasAlpha = channels % 2 === 0;
  const keyed = !hasAlpha && transparency?.length === 2 * channels;
  const key = keyed ? Array.from({ length: channels }, (_, i) => viewOf(transparency).getUint16(2 * i)) : [-1];
  return (samples, at) => {
    if (hasAlpha && samples[at + channels - 1] === 0) return NaN;
    const first = samples[at];
    if (channels < 3) return first === key[0] ? NaN : first;
    if (first === key[0] && samples[at + 1] === key[1] && samples[at + 2] === key[2]) return NaN;
    return colour(first, samples[at + 1], samples[at + 2]);
  };
}
