import type { Coats } from '../brushes/painting.ts';
import { PAINT_TOOLS } from '../brushes/stroke.ts';
import { type Rect, wholeRect } from '../core/grid.ts';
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
  readonly change: Change;
  coats: Coats;
  waterways: Waterways;
}

/** Undo and redo, within a budget of host memory. The oldest actions are forgotten first. */
export class Journal {
  /** Told when there is something else to undo, with an action that was too large to keep. */
  onChange?: (lost?: Action) => void;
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
    this.trim();
  }

  get bytes(): number {
    const entries = [...this.done, ...this.undone];
    const names = [...PAINT_TOOLS, 'form'] as const;
    const coats = new Set(entries.flatMap((entry) => names.map((name) => entry.coats[name])));
    for (const name of names) coats.delete(this.state.history.painting.coat(name));
    return (
      [...coats].reduce((sum, coat) => sum + coat.byteLength, 0) +
      entries.reduce((sum, { change }) => sum + change.bytes, 0)
    );
  }

  /** Oldest first. */
  get actions(): Readonly<Record<'undo' | 'redo', readonly Action[]>> {
    return { undo: this.done.map(({ action }) => action), redo: this.undone.map(({ action }) => action) };
  }

  /** Keeps what `work` does to the paint, the rivers, and the ground and water within `rect`. */
  async track(action: Action, rect: Rect | undefined, work: () => Promise<void>): Promise<void> {
    if (this.budget === 0 || action === this.lost) return work();
    const last = this.done.at(-1);
    const additions = last?.action === action && last.change instanceof Additions ? last.change : new Additions();
    const entry = additions === last?.change ? undefined : this.entry(action, additions);
    await (rect ? additions.track(this.state, rect, work) : work());
    if (entry) this.add(entry);
    else this.trim();
  }

  /** Keeps the whole map, before something changes all of it. */
  async snapshot(action: Action): Promise<void> {
    this.run = undefined;
    if (this.budget === 0) return;
    const snapshot = await Snapshot.take(this.state, this.budget);
    if (snapshot) return this.add(this.entry(action, snapshot));
    this.clear();
    this.onChange?.(action);
  }

  /** Keeps the map before the first step of a run. The run lasts until `endRun`, or until a step has another label. */
  async beforeStep(label: string): Promise<void> {
    if (this.run?.label === label) return;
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
    const now = this.entry(entry.action, entry.change);
    const rect = await entry.change.revert(state);
    state.history.painting.restore(entry.coats);
    state.waterways = entry.waterways;
    await uploadPaint(state);
    to.push(now);
    this.trim();
    return rect && PAINT_TOOLS.every((name) => entry.coats[name] === now.coats[name]) ? rect : wholeRect(state.grid);
  }

  clear(): void {
    this.done = [];
    this.undone = [];
  }

  private entry(action: Action, change: Change): Entry {
    return { action, change, coats: this.state.history.painting.save(), waterways: this.state.waterways };
  }

  private add(entry: Entry): void {
    this.undone = [];
    this.done.push(entry);
    this.trim();
  }

  private trim(): void {
    const newest = this.done.at(-1)?.action;
    while (this.done.length + this.undone.length > 0 && (this.budget === 0 || this.bytes > this.budget)) {
      (this.done.length > 0 ? this.done : this.undone).shift();
    }
    const lost = this.done.length === 0 && this.budget > 0 ? newest : undefined;
    this.lost = lost ?? this.lost;
    this.onChange?.(lost);
  }
}
