/** Keeps long work on the host from holding the page up. */

/** Half a frame. */
const SLICE_MS = 6;
const VISITS_PER_CLOCK_READ = 1024;

/** Shared, since the pieces of work that follow each other without a break are one task. */
let sliceStart = 0;

/** A message and not a timer, which a hidden tab would hold back for a second. */
async function nextTask(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  await new Promise((resolve) => {
    port1.onmessage = resolve;
    port2.postMessage(undefined);
  });
  port1.close();
  sliceStart = performance.now();
}

/** Lets input and drawing have a turn, if a slice has passed since they last had one. */
export function yieldIfDue(): Promise<void> | undefined {
  return performance.now() - sliceStart > SLICE_MS ? nextTask() : undefined;
}

/** Runs long loops of cheap visits, and hands the thread back to the page between slices of them. */
export class TimeSlicer {
  private visits = 0;

  /** Calls `visit` with 0, 1, 2… for as long as it returns true. */
  async repeat(visit: (index: number) => boolean): Promise<void> {
    for (let next = this.slice(visit, 0); next >= 0; next = this.slice(visit, next)) await nextTask();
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
        if (performance.now() - sliceStart > SLICE_MS) return index;
      }
      if (!visit(index)) return -1;
    }
  }
}

export function eachSliced(count: number, visit: (index: number) => void): Promise<void> {
  return new TimeSlicer().each(count, visit);
}
