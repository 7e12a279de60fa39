import type { Raster } from './raster.ts';

const SRTM_VOID = -32768;
/** Markers that could also be real values. */
const DOUBTFUL_MARKERS = [-9999, 32767];
/** A real sea floor at −9999 m has neighbours in height; a marker stands further than this from every other value. */
const MARKER_GAP = 500;
/** The extremes of float32 are used as markers, rounded in several ways. */
const HUGE = 1e38;

export interface Voids {
  /** The marker for exports to keep. */
  readonly nodata?: number;
  readonly warnings: string[];
}

/**
 * Turns void markers into NaN, in place: the file's, the caller's and, if `findUndeclared`, the customary ones.
 * Markers are compared as float32, since a header often holds more or fewer digits than the cells do.
 */
export function markVoids(raster: Raster, givenNodata: number | undefined, findUndeclared: boolean): Voids {
  const { values } = raster;
  let nodata = raster.nodata ?? givenNodata;
  const declared = Math.fround(raster.nodata ?? NaN);
  const given = Math.fround(givenNodata ?? NaN);
  const markers = findUndeclared ? [SRTM_VOID, ...(nodata === undefined ? DOUBTFUL_MARKERS : [])] : [];
  const warnings: string[] = [];

  let min = Infinity;
  let max = -Infinity;
  let hugeCells = 0;
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (value === declared || value === given) {
      values[i] = NaN;
    } else if (Math.abs(value) >= HUGE) {
      values[i] = NaN;
      hugeCells++;
    } else {
      if (value < min) min = value;
      if (value > max) max = value;
    }
  }
  if (hugeCells > 0) warnings.push(undeclaredWarning(hugeCells, 'an infinite or nearly infinite value'));

  for (const marker of markers) {
    if (marker < min || marker > max) continue;
    if (marker !== SRTM_VOID && hasValueNear(values, marker)) continue;
    const cells = voidAll(values, marker);
    if (cells === 0) continue;
    warnings.push(undeclaredWarning(cells, String(marker)));
    nodata ??= marker;
  }
  if (values.every(Number.isNaN)) warnings.push('Every cell is a void. Check the nodata value.');
  return { nodata, warnings };
}

function hasValueNear(values: Float32Array, marker: number): boolean {
  return values.some((value) => value !== marker && Math.abs(value - marker) < MARKER_GAP);
}

function voidAll(values: Float32Array, marker: number): number {
  let cells = 0;
  for (let i = 0; i < values.length; i++) {
    if (values[i] !== marker) continue;
    values[i] = NaN;
    cells++;
  }
  return cells;
}

function undeclaredWarning(cells: number, marker: string): string {
  const subject = cells === 1 ? '1 cell holds' : `${cells} cells hold`;
  return `${subject} ${marker}, which the file does not declare as nodata. Such cells were read as voids.`;
}
