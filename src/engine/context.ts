import type { Scheduler } from '../compute/scheduler.ts';
import type { Rect } from '../core/grid.ts';
import type { UndoHistory } from './history/undo-history.ts';
import type { MapQueue } from './map-queue.ts';
import type { MapState } from './state.ts';

/** What the parts of the engine that change a map are given. */
export interface MapContext {
  readonly state: MapState;
  readonly queue: MapQueue;
  readonly undoHistory: UndoHistory;
  /** For passes that no edit may interrupt. */
  readonly scheduler: Scheduler;
  /** Must be told which cells an edit has changed, or which cells a step of `process` has. */
  changed(rect?: Rect, process?: object): void;
}
