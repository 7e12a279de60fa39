import { InputError } from '../core/errors.ts';
import { type Georeference, MAX_SIDE } from '../core/grid.ts';

export type Pair = readonly [number, number];

/** What a file states, before options and assumptions turn it into a heightmap. */
export interface Raster {
  readonly format: string;
  readonly width: number;
  readonly height: number;
  /** In the file's own units, north row first. NaN is a void; other void markers are still in place. */
  readonly values: Float32Array;
  /** The lowest and highest codes of an integer format that a height range can apply to. */
  readonly codes?: Pair;
  /** Metres = value × scale + offset. Absent where the values are bare codes. */
  readonly toMetres?: Scaling;
  readonly nodata?: number;
  readonly georeference?: Georeference;
  /** The cell size of a file that has no georeference, or a guess at it. */
  readonly cell?: { readonly sizeM: Pair; readonly stated: boolean };
  readonly warnings: readonly string[];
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

/** Readers call this on the header's figures, before they allocate anything. */
export function checkSides(width: number, height: number): void {
  const fits = (side: number): boolean => Number.isInteger(side) && side >= 1 && side <= MAX_SIDE;
  if (!fits(width) || !fits(height)) {
    throw new InputError(
      `A grid of ${width}×${height} cells is out of range: each side must be a whole number from 1 to ${MAX_SIDE}. Crop or resample it.`,
    );
  }
}

export function checkValueCount(width: number, height: number, count: number, valuesPerCell = 1): void {
  checkSides(width, height);
  const expected = width * height * valuesPerCell;
  if (count !== expected) {
    throw new InputError(`A grid of ${width}×${height} cells needs ${expected} values, but ${count} were given.`);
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
  return new InputError(
    `The ${format} file is a colour picture, and heights are read only from grey ones. Export the heightmap as a 16-bit grey PNG or a one-band GeoTIFF.`,
  );
}

export function transparencyWarnings(transparentCells: number): string[] {
  return transparentCells > 0 ? [`${transparentCells} fully transparent cells were read as voids.`] : [];
}

export function startsWith(bytes: Uint8Array, latin1: string): boolean {
  return [...latin1].every((character, i) => bytes[i] === character.charCodeAt(0));
}
