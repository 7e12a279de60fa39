/** Tells void markers from heights. */

/** It is often a marker, and as often the level floor of a sea. */
const DOUBTFUL = -999;
/** What programs write for no data, and often fail to declare. */
const CUSTOMARY_MARKERS = new Set([
  DOUBTFUL,
  -9999,
  -32767,
  -32768,
  -99999,
  -999999,
  -(2 ** 31),
  32767,
  65535,
  99999,
  2 ** 31,
  2 ** 32,
]);
/** A real sea floor at −9999 m has neighbours in height; a marker stands further than this from every other value. */
const MARKER_GAP = 500;
/** Beyond this a value is a code or a small unit, so its gap is measured against the span of the other values. */
const MAX_METRES = 11_000;
/** The extremes of float32 are used as markers, rounded in several ways. */
const HUGE = 1e38;
const HUGE_NAME = 'an infinite or nearly infinite value';
/** Codes with fewer levels are a drawing, in which the top code is as likely to be ground as any other. */
const MIN_LEVELS = 8;
const TOP_CODE = 0xffff;

export interface VoidRules {
  /** The file's marker, and the caller's. */
  readonly declared?: number;
  readonly given?: number;
  /** `none` where a range makes every code a height. A `picture` is as likely as not to be stretched to its top code. */
  readonly undeclared: 'none' | 'picture' | 'any';
}

/**
 * Counts a grid's values a row at a time, to find the markers that it does not declare. Markers are compared as float32,
 * since a header often holds more or fewer digits than the cells do.
 */
export class VoidFinder {
  /** The 16-bit codes that occur, if `countCodes`. */
  readonly codes?: Uint8Array;
  private readonly suspects = new Map<number, number>();
  /** Up to `MIN_LEVELS` of the other values. */
  private readonly levels = new Set<number>();
  private hugeCells = 0;
  private min = Infinity;
  private max = -Infinity;

  constructor(
    private readonly rules: VoidRules,
    countCodes: boolean,
  ) {
    if (countCodes) this.codes = new Uint8Array(0x10000);
  }

  /** Turns the certain voids into NaN, in place, and notes the rest. */
  add(row: Float32Array): void {
    const { rules, suspects, codes, levels } = this;
    const [declared, given] = [Math.fround(rules.declared ?? NaN), Math.fround(rules.given ?? NaN)];
    let { min, max } = this;
    for (let x = 0; x < row.length; x++) {
      const value = row[x];
      if (value === declared || value === given) {
        row[x] = NaN;
        continue;
      }
      if (codes && value >= 0) codes[value] = 1;
      if (levels.size < MIN_LEVELS && value !== row[x - 1] && value < TOP_CODE) levels.add(value);
      // A value among the others is no marker.
      if (!(value < min || value > max)) continue;
      if (Math.abs(value) >= HUGE) {
        row[x] = NaN;
        this.hugeCells++;
      } else if (CUSTOMARY_MARKERS.has(value)) suspects.set(value, (suspects.get(value) ?? 0) + 1);
      else {
        if (value < min) min = value;
        if (value > max) max = value;
      }
    }
    [this.min, this.max] = [min, max];
  }

  /** The customary markers that lie far from every other value so far. */
  get markers(): number[] {
    return this.outliers.filter((value) => value !== DOUBTFUL);
  }

  private get outliers(): number[] {
    const { min, max, rules, levels } = this;
    const picture = rules.undeclared === 'picture';
    if (rules.undeclared === 'none') return [];
    const drawing = levels.size < MIN_LEVELS && (picture || min === 0);
    return [...this.suspects.keys()].filter((marker) => {
      if (marker === TOP_CODE ? drawing : picture) return false;
      const share = Math.abs(marker) < MAX_METRES ? 0 : picture ? 1 : 0.25;
      return Math.max(min - marker, marker - max) > Math.max(MARKER_GAP, share * (max - min));
    });
  }

  get warnings(): string[] {
    const found = this.markers.map((marker) => undeclaredWarning(this.suspects.get(marker) ?? 0, String(marker)));
    if (this.outliers.includes(DOUBTFUL)) {
      found.push(
        `Some cells hold ${DOUBTFUL}, far below all others, and were read as ground. If they are voids, give that as the nodata value.`,
      );
    }
    return this.hugeCells > 0 ? [undeclaredWarning(this.hugeCells, HUGE_NAME), ...found] : found;
  }
}

export function markVoids(values: Float32Array, markers: readonly number[]): void {
  for (const marker of markers) {
    for (let i = values.indexOf(marker); i >= 0; i = values.indexOf(marker, i + 1)) values[i] = NaN;
  }
}

function undeclaredWarning(cells: number, marker: string): string {
  const subject = cells === 1 ? '1 cell holds' : `${cells} cells hold`;
  return `${subject} ${marker}, which the file does not declare as nodata. Such cells were read as voids.`;
}
