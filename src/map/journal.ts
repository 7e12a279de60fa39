import type { Coats } from '../brushes/painting.ts';
import { PAINT_TOOLS } from '../brushes/stroke.ts';
import { type Rect, unionRect, wholeRect } from '../core/grid.ts';
import type { Waterways } from '../rivers/waterways.ts';
import { Additions, type Change, Snapshot } from './changes.ts';
import { type MapState, uploadPaint } from './state.ts';

/** What one Undo takes back. Edits that are made with the same object, one after another, are one action. */
export interface Action {
  readonly label: string;
}

/** With what the host held before it was done; once it is undone, with what the host held after. */
interface Entry {
  readonly action: Action;
  /** In the order in which they were last made or reverted. */
  readonly changes: Change[];
  readonly coats: Coats;
  readonly waterways: Waterways;
}

function bytesOf({ changes }: Entry): number {
  return changes.reduce((sum, { bytes }) => sum + bytes, 0);
}

/** Undo and redo, within a budget of host memory. The oldest actions are forgotten first. */
export class Journal {
  /** Told when there is something else to undo, with an action that was too large to keep. */
  onChange?: (lost?: Action) => void;
  /** How many undos and redos there have been. */
  turns = 0;
  /** Told of each edit as it is made, whether or not it can be kept. */
  onEdit?: (action: Action) => void;
  private budget = 0;
  private done: Entry[] = [];
  private undone: Entry[] = [];
  private run?: Action;
  private lost?: Action;

  constructor(private readonly state: MapState) {}

  /** With 0, as it starts, nothing is kept. */
  get budgetBytes(): number {
    return this.budget;
  }

  set budgetBytes(bytes: number) {
    this.budget = bytes;
    this.run = undefined;
    this.trim();
    this.onChange?.();
  }

  get bytes(): number {
    const entries = [...this.done, ...this.undone];
    const names = [...PAINT_TOOLS, 'form'] as const;
    const coats = new Set(entries.flatMap((entry) => names.map((name) => entry.coats[name])));
    for (const name of names) coats.delete(this.state.history.painting.coat(name));
    return (
      [...coats].reduce((sum, coat) => sum + coat.byteLength, 0) +
      entries.reduce((sum, entry) => sum + bytesOf(entry), 0)
    );
  }

  /** Oldest first. */
  get actions(): Readonly<Record<'undo' | 'redo', readonly Action[]>> {
    return { undo: this.done.map(({ action }) => action), redo: this.undone.map(({ action }) => action) };
  }

  /** Keeps what `work` does to the paint, the rivers, and the ground and water within `rect`. */
  async track(action: Action, rect: Rect | undefined, work: () => Promise<void>): Promise<void> {
    this.onEdit?.(action);
    if (this.budget === 0 || action === this.lost) return work();
    const entry = this.entryFor(action);
    // A snapshot takes back whatever follows it.
    if (!rect || entry.changes.some((change) => change instanceof Snapshot)) await work();
    else {
      if (entry.changes.length === 0) entry.changes.push(new Additions());
      await (entry.changes[0] as Additions).track(this.state, rect, work);
    }
    this.keep(entry);
  }

  /** Keeps the whole map, before something changes all of it. */
  async snapshot(action: Action): Promise<void> {
    this.onEdit?.(action);
    this.run = undefined;
    if (this.budget === 0 || action === this.lost) return;
    const entry = this.entryFor(action);
    if (!entry.changes.some((change) => change instanceof Snapshot)) {
      const snapshot = await Snapshot.take(this.state, this.budget);
      if (!snapshot) {
        this.clear();
        this.lost = action;
        return this.onChange?.(action);
      }
      entry.changes.push(snapshot);
    }
    this.keep(entry);
  }

  /** Keeps the map before the first step of a run. The run lasts until `endRun`, or until a step has another label. */
  async beforeStep(label: string): Promise<void> {
    if (this.budget === 0 || this.run?.label === label) return;
    const action = { label };
    await this.snapshot(action);
    this.run = action;
  }

  endRun(): void {
    this.run = undefined;
  }

  /** Returns the cells that look different. */
  async turn(way: 'undo' | 'redo'): Promise<Rect | undefined> {
    const { state } = this;
    const [from, to] = way === 'undo' ? [this.done, this.undone] : [this.undone, this.done];
    const entry = from.pop();
    if (!entry) return undefined;
    this.run = undefined;
    this.turns++;
    const now = this.entry(entry.action, entry.changes.reverse());
    let rect: Rect | undefined;
    for (const change of now.changes) {
      const own = await change.revert(state);
      rect = own && rect ? unionRect(own, rect) : (own ?? rect);
    }
    state.history.painting.restore(entry.coats);
    state.waterways = entry.waterways;
    await uploadPaint(state);
    // A snapshot may grow as it is turned. What can no longer be redone must not push out what can still be undone.
    if (way === 'undo' && bytesOf(now) > this.budget) {
      this.undone = [];
      this.onChange?.(now.action);
    } else {
      to.push(now);
      this.onChange?.(this.trim() && way === 'redo' ? now.action : undefined);
    }
    return rect && PAINT_TOOLS.every((name) => entry.coats[name] === now.coats[name]) ? rect : wholeRect(state.grid);
  }

  clear(): void {
    this.done = [];
    this.undone = [];
    this.run = undefined;
  }

  private entry(action: Action, changes: Change[]): Entry {
    return { action, changes, coats: this.state.history.painting.save(), waterways: this.state.waterways };
  }

  /** The newest entry if the action is going on, or else a new one. */
  private entryFor(action: Action): Entry {
    const last = this.done.at(-1);
    return last?.action === action ? last : this.entry(action, []);
  }

  private keep(entry: Entry): void {
    this.undone = [];
    if (entry !== this.done.at(-1)) this.done.push(entry);
    this.lost = this.trim() ? entry.action : undefined;
    this.onChange?.(this.lost);
  }

  /** Forgets what does not fit, and says whether that leaves nothing to undo. */
  private trim(): boolean {
    while (this.done.length + this.undone.length > 0 && (this.budget === 0 || this.bytes > this.budget)) {
      (this.done.length > 0 ? this.done : this.undone).shift();
    }
    return this.done.length === 0;
  }
}
