const SRTM_VOID = -32768;
/** Markers that could also be real values. */
const DOUBTFUL_MARKERS = [-9999, 32767];
/** A real sea floor at −9999 m has neighbours in height; a marker stands further than this from every other value. */
const MARKER_GAP = 500;
/** The extremes of float32 are used as markers, rounded in several ways. */
const HUGE = 1e38;
const HUGE_NAME = 'an infinite or nearly infinite value';

export interface VoidRules {
  /** The file's marker, and the caller's. */
  readonly declared?: number;
  readonly given?: number;
  readonly findUndeclared: boolean;
}

export interface Voids {
  /** The marker for exports to keep. */
  readonly nodata?: number;
  readonly warnings: string[];
}

/**
 * Turns void markers into NaN, in place: the file's, the caller's and, if `findUndeclared`, the customary ones.
 * Markers are compared as float32, since a header often holds more or fewer digits than the cells do.
 */
export function markVoids(values: Float32Array, rules: VoidRules): Voids {
  let nodata = rules.declared ?? rules.given;
  const declared = Math.fround(rules.declared ?? NaN);
  const given = Math.fround(rules.given ?? NaN);
  const markers = customaryMarkers(rules);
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
  if (hugeCells > 0) warnings.push(undeclaredWarning(hugeCells, HUGE_NAME));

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

/**
 * As `markVoids`, for a file that is seen only a row at a time, as it is shrunk. A doubtful marker always counts: a
 * real height that equals it is barely missed from a mean. `found` is complete after the last row.
 */
export function* markVoidsInRows(
  rows: Iterable<Float32Array>,
  rules: VoidRules,
  found: { nodata?: number; warnings: string[] },
): Generator<Float32Array> {
  const [declared, given] = [rules.declared, rules.given].map((marker) => Math.fround(marker ?? NaN));
  const markers = customaryMarkers(rules);
  const least = Math.min(HUGE, ...markers.map(Math.abs));
  const counts = new Map<number, number>();
  for (const row of rows) {
    for (let x = 0; x < row.length; x++) {
      const value = row[x];
      if (value === declared || value === given) row[x] = NaN;
      else if (Math.abs(value) >= least && (Math.abs(value) >= HUGE || markers.includes(value))) {
        const marker = Math.abs(value) >= HUGE ? Infinity : value;
        counts.set(marker, (counts.get(marker) ?? 0) + 1);
        row[x] = NaN;
      }
    }
    yield row;
  }
  found.nodata = rules.declared ?? rules.given ?? markers.find((marker) => counts.has(marker));
  for (const [marker, cells] of counts) {
    found.warnings.push(undeclaredWarning(cells, marker === Infinity ? HUGE_NAME : String(marker)));
  }
}

function customaryMarkers({ declared, given, findUndeclared }: VoidRules): number[] {
  return findUndeclared ? [SRTM_VOID, ...((declared ?? given) === undefined ? DOUBTFUL_MARKERS : [])] : [];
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
