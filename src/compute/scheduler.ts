import { type Rect, sharedRect } from '../core/grid.ts';
import type { Backend } from './backend.ts';
import type { StorageBuffer } from './field.ts';
import { type Call, LIST_WIDTH, type MultiKernel } from './pass.ts';

export interface JobOptions {
  /** Cancels the job at the next point where the map is whole. The job then rejects with the signal's reason. */
  readonly signal?: AbortSignal;
  /** Told the share of the job that is done, from 0 to 1. */
  readonly onProgress?: (done: number) => void;
}

export interface SchedulerOptions {
  /** How long a slice should take. Drivers reset a GPU that spends seconds in one submission. */
  readonly sliceMs?: number;
  /** @internal A fixed slice in place of a timed one. */
  readonly cellsPerSlice?: number;
}

/** Called between the stages of long work on the host. It rejects if the work is cancelled. */
export type YieldToPage = () => Promise<void>;

/** Does work on a rectangle in the middle of a call, unless the call's bands are crossing it. `work` must not reject. */
export type RunBetweenBands = (area: Rect, work: () => Promise<void>) => Promise<boolean>;

/** What a dispatch costs apart from its cells, so that a slice of tiny passes is bounded too. */
const DISPATCH_COST_CELLS = 4096;
const FIRST_SLICE_CELLS = 1 << 16;
const MAX_SLICE_CELLS = 1 << 27;
/** Bands are whole multiples of the rows that a workgroup covers, so that slicing leaves no thread idle. */
const BAND_ROWS = 32;

/** A message and not a timer, which a hidden tab would hold back for a second. */
function nextTask(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise<void>((resolve) => {
    port1.onmessage = () => resolve();
    port2.postMessage(undefined);
  }).finally(() => port1.close());
}

/** Runs calls on a backend in slices of bounded time, so that the page and the driver stay responsive. */
export class Scheduler {
  readonly backend: Backend;
  readonly sliceMs: number;
  /** Called between slices. It suits calls that read no further than the next cell. */
  betweenSlices?: (admit: RunBetweenBands) => Promise<void>;
  private readonly timed: boolean;
  private cellsPerSlice: number;
  private pendingCells = 0;
  private pendingMs = 0;
  private pausedAt = 0;

  /** @internal */
  constructor(backend: Backend, { sliceMs = 25, cellsPerSlice }: SchedulerOptions = {}) {
    this.backend = backend;
    this.sliceMs = sliceMs;
    this.timed = cellsPerSlice === undefined;
    this.cellsPerSlice = cellsPerSlice ?? FIRST_SLICE_CELLS;
  }

  /** Pass `job` only where a half-done call may be thrown away: it is then cancelled and reported between bands. */
  async run(call: Call, job: JobOptions = {}): Promise<void> {
    const { rect, pass } = call;
    const multiKernel = 'multiKernel' in pass ? pass.multiKernel : undefined;
    if (multiKernel && this.backend.createStorageBuffer) return this.runKernels(call, multiKernel, job.signal);
    const rowCost = rect.width * (pass.itemCost ?? 1);
    const dispatch = await this.backend.begin(call);
    for (let done = 0; done < rect.height; ) {
      job.signal?.throwIfAborted();
      const rows = multiKernel ? rect.height : Math.min(rect.height - done, this.bandRows(rowCost));
      const start = performance.now();
      dispatch.run({ ...rect, y: rect.y + done, height: rows });
      done += rows;
      if (done === rect.height) dispatch.commit();
      this.pendingCells += rows * rowCost + DISPATCH_COST_CELLS;
      this.pendingMs += performance.now() - start;
      if (this.pendingCells >= this.cellsPerSlice) {
        await this.submit();
        const row = rect.y + done;
        await this.betweenSlices?.(async (area, work) => {
          if (done === rect.height) await work();
          else if (area.y <= row && area.y + area.height >= row) return false;
          else await dispatch.editBetweenBands(area.y < row ? sharedRect(area, rect) : undefined, work);
          return true;
        });
      }
      job.onProgress?.(done / rect.height);
    }
  }

  /** For long work on the host: lets input and drawing have a turn if a slice has passed, and stops if cancelled. */
  async pause(signal?: AbortSignal): Promise<void> {
    if (performance.now() > this.pausedAt + this.sliceMs) {
      await nextTask();
      this.pausedAt = performance.now();
    }
    signal?.throwIfAborted();
  }

  /** Waits until all work so far is done. */
  async finish(): Promise<void> {
    this.pendingCells = 0;
    this.pendingMs = 0;
    await this.backend.finish();
  }

  private async runKernels(call: Call, multiKernel: MultiKernel, signal?: AbortSignal): Promise<void> {
    const { backend } = this;
    const words: Record<string, StorageBuffer> = {};
    try {
      await multiKernel.runKernels({
        ...call,
        software: backend.software,
        words: async (name, count) => {
          words[name]?.destroy();
          words[name] = (await backend.createStorageBuffer?.(count)) as StorageBuffer;
          return words[name];
        },
        run: (pass, uniforms, items) => {
          const list = items && {
            x: 0,
            y: 0,
            width: Math.min(items, LIST_WIDTH),
            height: Math.ceil(items / LIST_WIDTH),
          };
          return this.run({ ...call, pass, words, p: { ...call.p, ...uniforms }, rect: list || call.rect }, { signal });
        },
        read: (name) => backend.read(call.fields[name]),
      });
    } finally {
      for (const array of Object.values(words)) array.destroy();
    }
  }

  private bandRows(rowCost: number): number {
    const rows = Math.ceil(this.cellsPerSlice / rowCost);
    return this.timed && rows >= BAND_ROWS / 4 ? Math.ceil(rows / BAND_ROWS) * BAND_ROWS : rows;
  }

  private async submit(): Promise<void> {
    const start = performance.now() - this.pendingMs;
    this.pendingCells = 0;
    this.pendingMs = 0;
    await this.backend.submit();
    if (!this.timed) return;
    // The wait is for the slice before this one, so the size follows it gently.
    const ratio = Math.min(1.25, Math.max(0.7, this.sliceMs / (performance.now() - start)));
    this.cellsPerSlice = Math.min(MAX_SLICE_CELLS, Math.max(DISPATCH_COST_CELLS, this.cellsPerSlice * ratio));
  }
}
