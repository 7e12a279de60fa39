/** How much work to hand a device at a time, learnt from how long earlier work took. */

/** What a dispatch costs apart from its cells, so that a slice of tiny passes is bounded too. */
export const DISPATCH_COST_CELLS = 4096;
const FIRST_SLICE_CELLS = { software: 1 << 16, hardware: 1 << 21 };
const MAX_SLICE_CELLS = 2 ** 31;
const [LEAST_CHANGE, MOST_CHANGE] = [0.6, 2];
/** With two slices in flight, a device stays busy only if a slice outlasts the latency. */
const SLICE_TO_LATENCY = 1.2;
/** A longer wait is other work on the device. */
const MAX_LATENCY_MS = 120;
/** The latency may have risen if slices have had to shrink to this share of what they were. */
const SHRUNK = 0.6;
/** Measuring idles the device for about two latencies, so it is not done again for many of them. */
const [LEAST_REST_MS, REST_TO_LATENCY] = [500, 40];
const LATENCY_LIFE_MS = 10_000;
/** A new scheduler starts at this share of the device's last pace, since its cells may cost far more. */
const STARTING_SHARE = 1 / 8;

/** What all the schedulers of one device have learnt about it. */
export class Pace {
  latencyMs = 0;
  measuredAt = -Infinity;
  cellsPerMs = 0;
}

interface Slice {
  readonly cells: number;
  readonly ms: number;
}

/** Sizes one scheduler's slices. A wait for finished work is partly latency, which smaller slices would not shorten. */
export class SliceSizer {
  cells: number;
  private last?: Slice;
  private doneAt = -Infinity;
  /** The largest slice since this one had the latency measured, or Infinity if it has not yet, or doubts it. */
  private peakCells = Infinity;

  constructor(
    private readonly pace: Pace,
    private readonly sliceMs: number,
    software: boolean,
  ) {
    const least = FIRST_SLICE_CELLS[software ? 'software' : 'hardware'];
    this.cells = Math.max(least, STARTING_SHARE * pace.cellsPerMs * this.targetMs);
  }

  get needsLatency(): boolean {
    const { latencyMs, measuredAt } = this.pace;
    const ageMs = performance.now() - measuredAt;
    const doubted = this.cells < SHRUNK * this.peakCells;
    return ageMs > (doubted ? Math.max(LEAST_REST_MS, REST_TO_LATENCY * latencyMs) : LATENCY_LIFE_MS);
  }

  noteLatency(ms: number): void {
    Object.assign(this.pace, { latencyMs: Math.min(ms, MAX_LATENCY_MS), measuredAt: performance.now() });
    this.peakCells = this.cells;
  }

  /** A slice that was started at `startedAt` has just been reported done. */
  noteDone(cells: number, startedAt: number): void {
    const now = performance.now();
    const slice = { cells, ms: now - Math.max(startedAt, this.doneAt) };
    // Word of two slices often arrives together, so they are judged in pairs.
    const other = this.last ?? slice;
    [this.last, this.doneAt] = [slice, now];
    const ms = (slice.ms + other.ms) / 2;
    const cellsPerMs = (cells + other.cells) / 2 / Math.max(ms, 0.1);
    this.pace.cellsPerMs = cellsPerMs;
    const wanted = cellsPerMs * this.targetMs;
    const changed = Math.min(Math.max(wanted, LEAST_CHANGE * this.cells), MOST_CHANGE * this.cells);
    this.cells = Math.min(Math.max(changed, DISPATCH_COST_CELLS), MAX_SLICE_CELLS);
    this.peakCells = Math.max(this.peakCells, this.cells);
  }

  /** A wait for all work to finish, which at most two slices should cause. */
  noteWait(ms: number): void {
    if (ms > 3 * this.targetMs) this.peakCells = Infinity;
  }

  private get targetMs(): number {
    return Math.max(this.sliceMs, SLICE_TO_LATENCY * this.pace.latencyMs);
  }
}
