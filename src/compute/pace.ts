/** How much work to hand a device at a time, learnt from how long earlier work took. */

/** What a dispatch costs apart from its cells, so that a slice of tiny passes is bounded too. */
export const DISPATCH_COST_CELLS = 4096;
const FIRST_SLICE_CELLS = { software: 1 << 16, hardware: 1 << 21 };
const MAX_SLICE_CELLS = 1 << 28;
const [LEAST_CHANGE, MOST_CHANGE] = [0.6, 2];
/** With two slices in flight, a device stays busy only if a slice outlasts the latency. */
const SLICE_TO_LATENCY = 1.2;
/** A longer wait is other work on the device. */
const MAX_LATENCY_MS = 120;
/** The latency is measured once so many slices in a row have taken so much longer than they should. */
const [SLOW_SLICES, SLOW] = [3, 1.25];
/** Measuring idles the device for about two latencies, so it is not done again for many of them. */
const [LEAST_REST_MS, REST_TO_LATENCY] = [250, 20];
/** A latency that lengthens slices is measured again after this, in case it has fallen. */
const LATENCY_LIFE_MS = 10_000;

/** What all the schedulers of one device have learnt about it. */
export class Pace {
  latencyMs = 0;
  measuredAt = -Infinity;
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
  private slowSlices = 0;

  constructor(
    private readonly pace: Pace,
    private readonly sliceMs: number,
    software: boolean,
  ) {
    this.cells = FIRST_SLICE_CELLS[software ? 'software' : 'hardware'];
  }

  get needsLatency(): boolean {
    const { latencyMs, measuredAt } = this.pace;
    const ageMs = performance.now() - measuredAt;
    if (this.targetMs > this.sliceMs && ageMs > LATENCY_LIFE_MS) return true;
    return this.slowSlices >= SLOW_SLICES && ageMs > Math.max(LEAST_REST_MS, REST_TO_LATENCY * latencyMs);
  }

  noteLatency(ms: number): void {
    Object.assign(this.pace, { latencyMs: Math.min(ms, MAX_LATENCY_MS), measuredAt: performance.now() });
    this.slowSlices = 0;
  }

  /** A slice that was started at `startedAt` has just been reported done. */
  noteDone(cells: number, startedAt: number): void {
    const now = performance.now();
    const slice = { cells, ms: now - Math.max(startedAt, this.doneAt) };
    // Word of two slices often arrives together, so they are judged in pairs.
    const other = this.last ?? slice;
    [this.last, this.doneAt] = [slice, now];
    const ms = (slice.ms + other.ms) / 2;
    this.slowSlices = ms > SLOW * this.targetMs ? this.slowSlices + 1 : 0;
    const wanted = (((cells + other.cells) / 2) * this.targetMs) / ms;
    const changed = Math.min(Math.max(wanted, LEAST_CHANGE * this.cells), MOST_CHANGE * this.cells);
    this.cells = Math.min(Math.max(changed, DISPATCH_COST_CELLS), MAX_SLICE_CELLS);
  }

  /** A wait for all work to finish, which at most two slices should cause. */
  noteWait(ms: number): void {
    if (ms > 2 * SLOW * this.targetMs) this.slowSlices++;
  }

  private get targetMs(): number {
    return Math.max(this.sliceMs, SLICE_TO_LATENCY * this.pace.latencyMs);
  }
}
