import { type Chunk, concatenate, PNG_SIGNATURE, readChunks, viewOf } from './png-chunks.ts';
import { findNotes } from './png-notes.ts';
import { type PngLayout, readRows } from './png-pixels.ts';
import {
  checkSides,
  colourPicture,
  damaged,
  type Pair,
  type Raster,
  scalingOf,
  startsWith,
  transparencyWarnings,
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

/** The grey code of the pixel whose first sample is at `at`, or NaN if the pixel is fully transparent. */
type GreyReader = (samples: Uint16Array, at: number) => number;

export function isPng(bytes: Uint8Array): boolean {
  return startsWith(bytes, PNG_SIGNATURE);
}

/** Gamma and colour profiles are ignored: codes are heights, not light. */
export async function readPng(bytes: Uint8Array): Promise<Raster> {
  const walk = readChunks(bytes);
  const header = readHeader(walk.next().value ?? undefined);
  const chunks = [...walk];
  const dataOf = (type: string): Uint8Array[] => chunks.filter((chunk) => chunk.type === type).map(({ data }) => data);
  const notes = findNotes(chunks);
  const { width, height, channels, indexed } = header;
  const [transparency] = dataOf('tRNS');
  const greyAt = indexed ? paletteReader(dataOf('PLTE')[0], transparency) : sampleReader(channels, transparency);

  const values = new Float32Array(width * height);
  let transparentCells = 0;
  await readRows(concatenate(dataOf('IDAT')), header, ({ samples, firstCell, cellStep }) => {
    for (let at = 0, cell = firstCell; at < samples.length; at += channels, cell += cellStep) {
      const code = greyAt(samples, at);
      values[cell] = code;
      if (Number.isNaN(code)) transparentCells++;
    }
  });

  const codes: Pair = [0, indexed ? 0xff : 2 ** header.depth - 1];
  return {
    format: 'PNG',
    width,
    height,
    values,
    codes,
    toMetres: notes && scalingOf(codes, notes.rangeM),
    nodata: notes?.voidCode,
    cell: notes && { sizeM: notes.cellSizeM, stated: true },
    warnings: notes?.voidCode === undefined ? transparencyWarnings(transparentCells) : [],
  };
}

function readHeader(chunk: Chunk | undefined): Header {
  if (chunk?.type !== 'IHDR' || chunk.data.length !== 13) throw damaged('PNG', 'it has no header');
  const width = viewOf(chunk.data).getUint32(0);
  const height = viewOf(chunk.data).getUint32(4);
  checkSides(width, height);
  const [depth, colourType, compression, filtering, interlace] = chunk.data.subarray(8);
  const type = COLOUR_TYPES[colourType];
  if (!type?.depths.includes(depth) || compression !== 0 || filtering !== 0 || interlace > 1) {
    throw damaged('PNG', 'its header describes no kind of PNG');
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

function paletteReader(palette: Uint8Array | undefined, alphas: Uint8Array | undefined): GreyReader {
  return (samples, at) => {
    const index = samples[at];
    if (!palette || 3 * index + 2 >= palette.length) throw damaged('PNG', `its palette has no entry ${index}`);
    if (alphas?.[index] === 0) return NaN;
    const red = palette[3 * index];
    if (red !== palette[3 * index + 1] || red !== palette[3 * index + 2]) throw colourPicture('PNG');
    return red;
  };
}

/** `transparency` names the one grey or colour that is transparent in a picture with no alpha channel. */
function sampleReader(channels: number, transparency: Uint8Array | undefined): GreyReader {
  const hasAlpha = channels % 2 === 0;
  const keyed = !hasAlpha && transparency?.length === 2 * channels;
  const key = keyed ? Array.from({ length: channels }, (_, i) => viewOf(transparency).getUint16(2 * i)) : [-1];
  return (samples, at) => {
    if (hasAlpha && samples[at + channels - 1] === 0) return NaN;
    const grey = samples[at];
    if (channels < 3) return grey === key[0] ? NaN : grey;
    if (grey === key[0] && samples[at + 1] === key[1] && samples[at + 2] === key[2]) return NaN;
    if (grey !== samples[at + 1] || grey !== samples[at + 2]) throw colourPicture('PNG');
    return grey;
  };
}
