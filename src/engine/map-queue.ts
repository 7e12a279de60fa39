/**
 * The order of all work on one map. Work takes effect in the order asked for, between whole steps, with two exceptions:
 *
 * - a small edit may come between the slices of a slow step, so that brushes stay live;
 * - large work, such as drainage, runs on a copy of the ground, one piece at a time, and holds nothing else up.
 */
import type { RunBetweenBands } from '../compute/scheduler.ts';
import { DestroyedError } from '../core/errors.ts';
import type { Rect } from '../core/grid.ts';
import { Queue } from '../core/queue.ts';

/** A step's flows leave 96 m of room below the limit of the water's format, and it cannot allow for what is poured later. */
const MAX_POURED_M = 64;

interface PendingEdit {
  /** Without one, it waits for the step to end. */
  readonly area?: Rect;
  readonly pouredM: number;
  run(): Promise<void>;
}

export class MapQueue {
  private readonly main = new Queue();
  private readonly largeWork = new Queue();
  private readonly lifetime = new AbortController();
  private readonly edits: PendingEdit[] = [];
  private pouredM = 0;

  /** Aborted when the map is destroyed. */
  get signal(): AbortSignal {
    return this.lifetime.signal;
  }

  /** For a step, or for anything that must see the map between two. */
  betweenSteps<T>(task: () => Promise<T>): Promise<T> {
    return this.main.add(() => {
      this.signal.throwIfAborted();
      return task();
    });
  }

  /** For work that needs much memory. It may call `betweenSteps`, and not the other way round. */
  large<T>(task: () => T | Promise<T>): Promise<T> {
    return this.largeWork.add(task);
  }

  /** For an edit that needs a whole map. Those that come after it wait too, or Undo would take the wrong one. */
  edit(work: () => Promise<void>): Promise<void> {
    return this.smallEdit(undefined, 0, work);
  }

  /** `work` must change no cell outside of `area`, and add no more water to one than `pouredM`. */
  smallEdit(area: Rect | undefined, pouredM: number, work: () => Promise<void>): Promise<void> {
    return new Promise((resolve, reject) => {
      const own = { area, pouredM, run: () => work().then(resolve, reject) };
      this.edits.push(own);
      this.betweenSteps(async () => {
        this.pouredM = 0;
        if (this.edits[0] === own) await this.edits.shift()?.run();
      }).catch(reject);
    });
  }

  /** A step calls this between its slices. */
  async admitSmallEdits(admit: RunBetweenBands): Promise<void> {
    for (const next of [...this.edits]) {
      if (!next.area || this.pouredM + next.pouredM > MAX_POURED_M || !(await admit(next.area, next.run))) return;
      this.pouredM += next.pouredM;
      this.edits.shift();
    }
  }

  /** Refuses all later work, and gives up the large work that is under way. */
  close(): Promise<void> {
    return this.main.add(() =>
      this.lifetime.abort(new DestroyedError('This terrain has been destroyed. Create a new one.')),
    );
  }
}
