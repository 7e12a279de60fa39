const SLICE_MS = 10;
/** Reading the clock costs as much as visiting several cells. */
const VISITS_PER_CLOCK_READ = 1024;

/** Runs long loops, and hands the thread back to the page between slices of them. */
export class TimeSlicer {
  private visits = 0;
  private since = performance.now();

  /** Calls `visit` with 0, 1, 2… for as long as it returns true. */
  async repeat(visit: (index: number) => boolean): Promise<void> {
    for (let next = this.slice(visit, 0); next >= 0; next = this.slice(visit, next)) {
      await new Promise((resolve) => setTimeout(resolve));
      this.since = performance.now();
    }
  }

  async each(count: number, visit: (index: number) => void): Promise<void> {
    if (count === 0) return;
    await this.repeat((index) => {
      visit(index);
      return index + 1 < count;
    });
  }

  /** Where to go on from, or −1 at the end. The loop is here because engines optimise one that awaits poorly. */
  private slice(visit: (index: number) => boolean, start: number): number {
    for (let index = start; ; index++) {
      if (++this.visits >= VISITS_PER_CLOCK_READ) {
        this.visits = 0;
        if (performance.now() - this.since > SLICE_MS) return index;
      }
      if (!visit(index)) return -1;
    }
  }
}
