import type { JobOptions } from '../api/index.ts';
import { observable } from './observable.ts';
import { report, sleep } from './page.ts';

/** Steps are started in batches of about this much of the speed limit. */
const BATCH_SECONDS = 1 / 30;
/** The device stands idle for one latency after each batch, so a batch is at least this many of those. */
const BATCH_TO_LATENCY = 2.5;
/** A slow batch moves the clock no further than this, so that drawn water does not leap. */
const MAX_TICK_MS = 120;

/** Keeps a simulation running, no faster than a limit, until it is paused. */
export class Runner {
  /** How long it has run for. */
  seconds = 0;
  private readonly state = observable<{ controller?: AbortController }>({});
  private loop: Promise<void> = Promise.resolve();
  private wanted = false;
  private holds = 0;
  private paused = false;

  constructor(
    private readonly run: (steps: number, job: JobOptions) => Promise<void>,
    private readonly stepsPerSecond: () => number,
    private readonly latencyMs: () => number,
  ) {}

  get running(): boolean {
    return this.state.controller !== undefined;
  }

  start(): void {
    this.wanted = true;
    if (this.state.controller || this.holds > 0) return;
    this.state.controller = new AbortController();
    const { signal } = this.state.controller;
    this.loop = this.loop
      .then(() => this.runUntil(signal))
      .catch((error) => {
        report(error);
        if (!signal.aborted) void this.pause();
      });
  }

  /** For a run that nobody asked for. A person who has pressed Pause already does not get it. */
  startUnlessPaused(): void {
    if (!this.paused) this.start();
  }

  /** Resolves when the step in progress is done. */
  pause(): Promise<void> {
    this.paused = true;
    this.wanted = false;
    return this.stop();
  }

  /** No step is taken during `work`. A start or a pause that is asked for meanwhile takes effect after it. */
  async hold<T>(work: () => Promise<T>): Promise<T> {
    this.holds++;
    try {
      await this.stop();
      return await work();
    } finally {
      if (--this.holds === 0 && this.wanted) this.start();
    }
  }

  private stop(): Promise<void> {
    this.state.controller?.abort();
    this.state.controller = undefined;
    return this.loop;
  }

  private async runUntil(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      const steps = Math.ceil(
        this.stepsPerSecond() * Math.max(BATCH_SECONDS, (BATCH_TO_LATENCY * this.latencyMs()) / 1000),
      );
      const start = performance.now();
      const due = start + (1000 * steps) / this.stepsPerSecond();
      await this.run(steps, { signal });
      this.seconds += Math.min(Math.max(performance.now(), due) - start, MAX_TICK_MS) / 1000;
      do await sleep(Math.min(due - performance.now(), 50));
      while (performance.now() < due - 1 && !signal.aborted);
    }
  }
}
