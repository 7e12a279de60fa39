import type { RunBetweenBands } from '../compute/scheduler.ts';
import type { Rect } from '../core/grid.ts';

/** A step's flows leave 96 m of room below the limit of the water's format, and it cannot allow for what is poured later. */
const MAX_POURED_M = 64;

interface PendingEdit {
  /** Without one, it waits for the step to end. */
  readonly area?: Rect;
  readonly pouredM: number;
  run(): Promise<void>;
}

/** Edits that need not wait for a step to end. They are made in order, between its slices if it is slow. */
export class EditQueue {
  private readonly waiting: PendingEdit[] = [];
  private pouredM = 0;

  /** `enqueue` takes a task that runs once the step is done. */
  constructor(private readonly enqueue: (task: () => Promise<void>) => Promise<void>) {}

  /** `work` must change no cell outside of `area`, and add no more water to one than `pouredM`. */
  add(area: Rect | undefined, pouredM: number, work: () => Promise<void>): Promise<void> {
    return new Promise((resolve, reject) => {
      const own = { area, pouredM, run: () => work().then(resolve, reject) };
      this.waiting.push(own);
      this.enqueue(async () => {
        this.pouredM = 0;
        if (this.waiting[0] === own) await this.waiting.shift()?.run();
      }).catch(reject);
    });
  }

  /** For an edit that needs a whole map. Those that are added after it wait too, or Undo would take the wrong one. */
  inTurn(work: () => Promise<void>): Promise<void> {
    return this.add(undefined, 0, work);
  }

  async admitAll(admit: RunBetweenBands): Promise<void> {
    for (const next of [...this.waiting]) {
      if (!next.area || this.pouredM + next.pouredM > MAX_POURED_M || !(await admit(next.area, next.run))) return;
      this.pouredM += next.pouredM;
      this.waiting.shift();
    }
  }
}
