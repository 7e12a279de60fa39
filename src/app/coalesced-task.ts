import { report, sleep } from './page.ts';

/** Requests for a task collapse into one running and one pending. */
export class CoalescedTask {
  private wanted = false;
  private running = false;

  /** After each run it rests for `rest` times as long as that took. */
  constructor(
    private readonly task: () => Promise<void>,
    private readonly rest: () => number = () => 0,
  ) {}

  get idle(): boolean {
    return !this.running;
  }

  request(): void {
    this.wanted = true;
    if (!this.running) void this.runAll().catch(report);
  }

  private async runAll(): Promise<void> {
    this.running = true;
    try {
      while (this.wanted) {
        this.wanted = false;
        const start = performance.now();
        await this.task();
        // A task that holds up a model is asked for again only after the next step, so it rests even if unwanted.
        const restMs = this.rest() * (performance.now() - start);
        if (this.wanted || restMs > 0) await sleep(15 + restMs);
      }
    } finally {
      this.running = false;
    }
  }
}
