import { InputError } from '../../core/errors.ts';
import { type Georeference, MAX_SIDE, type Rect, type Size } from '../../core/grid.ts';

export type Pair = readonly [number, number];
export type ByteOrder = 'little' | 'big';

/** The largest file that can be cropped or resampled. */
export const MAX_FILE_SIDE = 131_072;
const MAX_FILE_CELLS = 2 ** 31;
/** The longest array that Node and every browser will read a file into. */
export const MAX_FILE_BYTES = 2_140_000_000;

export interface InputFile {
  readonly name: string;
  readonly bytes: Uint8Array;
}

/** From a column and row, counted from the outer corner of a file's first cell, to map coordinates. In GDAL's order. */
export type Affine = readonly [
  x: number,
  xPerColumn: number,
  xPerRow: number,
  y: number,
  yPerColumn: number,
  yPerRow: number,
];

/** What a file states, before options and assumptions turn it into a heightmap. */
export interface Raster {
  readonly format: string;
  readonly width: number;
  readonly height: number;
  /**
   * The rows of a part of the grid, both counted in the file's order, so that no more is held than is wanted. Values
   * are in the file's own units. NaN is a void; other void markers are still in place. The array may be reused.
   * They can be read more than once.
   */
  rows(window: Rect): Iterable<Float32Array>;
  /** The file's first row is the southern one. */
  readonly southUp?: boolean;
  /** The file's first column is the eastern one. */
  readonly eastFirst?: boolean;
  /** Floats with no stated unit. If they all lie from 0 to 1, they are shares of a height range. */
  readonly unitless?: boolean;
  /** The lowest and highest codes of an integer format that a height range can apply to. */
  readonly codes?: Pair;
  /** Height = value × scale + offset, in metres unless `heightUnit` is another. Absent where the values are bare codes. */
  readonly toMetres?: Scaling;
  /** As the file spells it. */
  readonly heightUnit?: string;
  /** The file gives the heights of its lowest and highest codes, so both are ground. */
  readonly rangeStated?: boolean;
  readonly nodata?: number;
  readonly georeference?: Georeference;
  /** The coordinate system of a file that does not say where it lies in it. */
  readonly geoKeys?: Georeference['geoKeys'];
  /** Of a grid whose rows do not run east and west. `georeference` then gives only the coordinate system. */
  readonly rotated?: Affine;
  /** The ground size of a cell as the file states it, or a guess for a file that has no georeference. */
  readonly cell?: { readonly sizeM: Pair; readonly stated: boolean };
  /** Of a headerless file, where it had to be worked out. */
  readonly guessed?: { readonly size: boolean; readonly byteOrder?: ByteOrder };
  /** Reading the rows may add to them. */
  readonly warnings: readonly string[];
}

/** The file cannot be read without an option, which the caller can ask a person for. */
export class MissingOptionError extends InputError {
  constructor(
    message: string,
    /** `size` for a headerless file; `fit` for a crop or a resampling; `encoding` for a colour PNG. */
    readonly option: 'size' | 'fit' | 'encoding',
    /** The likeliest size of a headerless file, or that of a file that is too large. */
    readonly size?: Size,
  ) {
    super(message);
  }
}

export interface Scaling {
  readonly scale: number;
  readonly offset: number;
}

export const ALREADY_METRES: Scaling = { scale: 1, offset: 0 };

export function scalingOf([lowCode, highCode]: Pair, [minM, maxM]: Pair): Scaling {
  const scale = (maxM - minM) / (highCode - lowCode);
  return { scale, offset: minM - lowCode * scale };
}

export function checkFileBytes(name: string, bytes: number): void {
  if (bytes <= MAX_FILE_BYTES) return;
  throw new InputError(
    `${name}: The file has ${(bytes / 1e9).toFixed(2)} GB, and the most that can be read is ${MAX_FILE_BYTES / 1e9} GB. Compress or crop it first, for example with gdal_translate.`,
  );
}

/** Readers call this on the header's figures, before they allocate anything. */
export function checkFileSides(width: number, height: number): void {
  const fits = (side: number): boolean => Number.isInteger(side) && side >= 1 && side <= MAX_FILE_SIDE;
  if (fits(width) && fits(height) && width * height <= MAX_FILE_CELLS) return;
  throw new InputError(
    `A grid of ${width}×${height} cells is out of range: each side must be a whole number from 1 to ${MAX_SIDE}, or to ${MAX_FILE_SIDE} with 2³¹ cells in all if it is to be cropped or resampled. Check the file, or cut it into tiles.`,
  );
}

/** For a file that cannot hold the cells that it claims, so that cropping it would be no remedy. */
export function rejectOversizedHeader(width: number, height: number): void {
  if (Math.max(width, height) <= MAX_SIDE) return;
  throw new InputError(
    `The header claims ${width}×${height} cells, where a map has 1 to ${MAX_SIDE} a side, and the file is too short to hold them. Download or export it again.`,
  );
}

/** For a format whose cells can be read in any order. */
export function* sampledRows(fileWidth: number, window: Rect, at: (cell: number) => number): Generator<Float32Array> {
  const row = new Float32Array(window.width);
  for (let y = window.y; y < window.y + window.height; y++) {
    for (let x = 0, cell = y * fileWidth + window.x; x < row.length; x++) row[x] = at(cell++);
    yield row;
  }
}

/** For a format that can be read only from start to end. It reads to the end, where damage shows. */
export function* within(rows: Iterable<Float32Array>, { x, y, width, height }: Rect): Generator<Float32Array> {
  let index = 0;
  for (const row of rows) {
    if (index >= y && index < y + height) yield row.subarray(x, x + width);
    index++;
  }
}

export function isRange(range: unknown): range is Pair {
  return (
    Array.isArray(range) &&
    range.length === 2 &&
    range.every((end) => typeof end === 'number' && Number.isFinite(Math.fround(end))) &&
    range[0] < range[1]
  );
}

export function isCellSize(sides: unknown): sides is Pair {
  return Array.isArray(sides) && sides.length === 2 && sides.every((side) => Number.isFinite(side) && side > 0);
}

export function checkRange(rangeM: Pair): void {
  if (!isRange(rangeM)) {
    throw new InputError(
      `The height range ${[rangeM].flat().join(':')} is not valid: give two finite heights in metres, the lower one first.`,
    );
  }
}

export function damaged(format: string, cause: string): InputError {
  return new InputError(`The ${format} file is cut short or damaged: ${cause}. Download or export it again.`);
}

export function colourPicture(format: string): InputError {
  const message = `The ${format} file is a colour picture, not a heightmap. Export the heights as a 16-bit grey PNG or a one-band GeoTIFF.`;
  return format === 'PNG' ? new MissingOptionError(message, 'encoding') : new InputError(message);
}

export function transparencyWarnings(transparentCells: number): string[] {
  return transparentCells > 0 ? [`${transparentCells} fully transparent cells were read as voids.`] : [];
}

export function startsWith(bytes: Uint8Array, latin1: string): boolean {
  return [...latin1].every((character, i) => bytes[i] === character.charCodeAt(0));
}
