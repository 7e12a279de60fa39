import { type Rect, sharedRect } from '../core/grid.ts';
import { yieldIfDue } from '../core/time-slicer.ts';
import type { Backend } from './backend.ts';
import type { Checks } from './checks.ts';
import type { StorageBuffer } from './field.ts';
import { DISPATCH_COST_CELLS, SliceSizer } from './pace.ts';
import type { Kernel } from './pass.ts';
import { type Call, type KernelRunner, LIST_WIDTH, type MultiKernel } from './pass.ts';
import type { Pool } from './pool.ts';

export interface JobOptions {
  /** Cancels the job at the next point where the map is whole. The job then rejects with the signal's reason. */
  readonly signal?: AbortSignal;
  /** Told the share of the job that is done, from 0 to 1. */
  readonly onProgress?: (done: number) => void;
}

/** The part of a job from one share of it to another. */
export function partOf<Job extends JobOptions>(job: Job, from: number, to: number): Job {
  return { ...job, onProgress: (done: number) => job.onProgress?.(from + (to - from) * done) };
}

export interface RunOptions extends JobOptions {
  /** @internal For the working memory of a whole-grid algorithm. */
  readonly pool?: Pool;
  /** @internal */
  readonly checks?: Checks;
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

/** Bands are whole multiples of the rows that a workgroup covers, so that slicing leaves no thread idle. */
const BAND_ROWS = 32;
/** A turn of a loop counts as no more items than this, since most of its threads find nothing to do. */
const BUSY_ITEMS = 1024;

/** Runs calls on a backend in slices of bounded time, so that the page and the driver stay responsive. */
export class Scheduler {
  readonly backend: Backend;
  readonly sliceMs: number;
  /** Called between slices. It suits calls that read no further than the next cell. */
  betweenSlices?: (admit: RunBetweenBands) => Promise<void>;
  private readonly sizer: SliceSizer;
  private readonly fixedCells?: number;
  private readonly needs = new Map<string, KernelRunner['needs']>();
  private pendingCells = 0;
  private pendingMs = 0;

  /** @internal */
  constructor(backend: Backend, { sliceMs = 25, cellsPerSlice }: SchedulerOptions = {}) {
    this.backend = backend;
    this.sliceMs = sliceMs;
    this.sizer = new SliceSizer(backend.pace, sliceMs, backend.software);
    this.fixedCells = cellsPerSlice;
  }

  private get cellsPerSlice(): number {
    return this.fixedCells ?? this.sizer.cells;
  }

  /** @internal Pass `job` only where a half-done call may be thrown away: it is then cancelled and reported between bands. */
  async run(call: Call, job: RunOptions = {}): Promise<void> {
    const { rect, pass } = call;
    const multiKernel = 'multiKernel' in pass ? pass.multiKernel : undefined;
    if (multiKernel && this.backend.createStorageBuffer) return this.runKernels(call, multiKernel, job);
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
    await yieldIfDue();
    signal?.throwIfAborted();
  }

  /** Waits until all work so far is done. */
  async finish(): Promise<void> {
    const start = performance.now();
    this.pendingCells = 0;
    this.pendingMs = 0;
    await this.backend.finish();
    this.sizer.noteWait(performance.now() - start);
    await this.checkLatency();
  }

  private async runKernels(call: Call, multiKernel: MultiKernel, { signal, pool, checks }: RunOptions): Promise<void> {
    const { backend } = this;
    const words: Record<string, StorageBuffer> = {};
    const free = (...names: string[]): void => {
      for (const name of names.filter((own) => own in words)) {
        if (pool) pool.release(words[name]);
        else words[name].destroy();
        delete words[name];
      }
    };
    const callOf = (pass: Kernel, uniforms?: Call['p'], items?: number): Call => ({
      ...call,
      pass,
      words,
      p: { ...call.p, ...uniforms },
      rect: items
        ? { x: 0, y: 0, width: Math.min(items, LIST_WIDTH), height: Math.ceil(items / LIST_WIDTH) }
        : call.rect,
    });
    const key = `${call.pass.name} ${call.width} ${call.height}`;
    const needs = this.needs.get(key) ?? {};
    this.needs.set(key, needs);
    try {
      await multiKernel.runKernels({
        ...call,
        software: backend.software,
        needs,
        checks,
        free,
        words: async (name, count) => {
          free(name);
          const made = pool?.words(count, call.width * call.height) ?? backend.createStorageBuffer?.(count);
          words[name] = (await made) as StorageBuffer;
          return words[name];
        },
        run: (pass, uniforms, items) => this.run(callOf(pass, uniforms, items), { signal }),
        repeat: (pass, uniforms, items, turns) =>
          this.repeat(
            uniforms.map((own) => ({ ...callOf(pass, own, items), repeats: true })),
            turns,
            signal,
          ),
        read: (name) => backend.read(call.fields[name]),
      });
    } finally {
      free(...Object.keys(words));
    }
  }

  private async repeat(calls: readonly Call[], turns: number, signal?: AbortSignal): Promise<void> {
    const dispatches = await Promise.all(calls.map((call) => this.backend.begin(call)));
    const { rect, pass } = calls[0];
    const cost = Math.min(rect.width * rect.height, BUSY_ITEMS) * (pass.itemCost ?? 1) + DISPATCH_COST_CELLS;
    for (let turn = 0; turn < turns; turn++) {
      dispatches[turn % calls.length].run(rect);
      this.pendingCells += cost;
      if (this.pendingCells < this.cellsPerSlice) continue;
      await this.submit();
      await this.betweenSlices?.((_, work) => work().then(() => true));
      signal?.throwIfAborted();
    }
  }

  private bandRows(rowCost: number): number {
    const rows = Math.ceil(this.cellsPerSlice / rowCost);
    return this.fixedCells === undefined && rows >= BAND_ROWS / 4 ? Math.ceil(rows / BAND_ROWS) * BAND_ROWS : rows;
  }

  private async submit(): Promise<void> {
    const { backend, sizer, pendingCells } = this;
    const start = performance.now() - this.pendingMs;
    this.pendingCells = 0;
    this.pendingMs = 0;
    await backend.submit(() => sizer.noteDone(pendingCells, start));
    await this.checkLatency();
  }

  private async checkLatency(): Promise<void> {
    const { backend, sizer } = this;
    if (this.fixedCells === undefined && sizer.needsLatency) sizer.noteLatency(await backend.measureLatencyMs());
  }
}
