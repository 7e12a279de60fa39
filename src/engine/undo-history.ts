import { covers, type Rect, unionRect, wholeRect } from '../core/grid.ts';
import { type PaintLayers, samePaintLayers } from '../landforms/brushes/painting.ts';
import { PAINT_TOOLS } from '../landforms/brushes/stroke.ts';
import { type MapState, uploadPaint } from './state.ts';
import { CellSnapshot, TileDeltas, type UndoRecord } from './undo-records.ts';

/** What one Undo takes back. Edits that are made with the same object, one after another, are one action. */
export interface Action {
  readonly label: string;
}

/** What the host holds of a map at one moment. */
interface HostState extends Pick<MapState, 'waterways' | 'biomes' | 'edits'> {
  readonly paintLayers: PaintLayers;
}

/** With what the host held before it was done; once it is undone, with what the host held after. */
interface Entry extends HostState {
  readonly action: Action;
  /** In the order in which they were last made or reverted. */
  readonly changes: UndoRecord[];
}

function snapshotIn({ changes }: Entry): CellSnapshot | undefined {
  return changes.find((change) => change instanceof CellSnapshot);
}

function bytesOf({ changes }: Entry): number {
  return changes.reduce((sum, { bytes }) => sum + bytes, 0);
}

/** Undo and redo, within a budget of host memory. The oldest actions are forgotten first. */
export class UndoHistory {
  /** Told when there is something else to undo, with an action that was too large to keep. */
  onChange?: (lost?: Action) => void;
  /** How many undos and redos there have been. */
  turns = 0;
  private budget = 0;
  private done: Entry[] = [];
  private undone: Entry[] = [];
  private run?: { readonly label: string; readonly area: Rect; readonly tooLarge: boolean };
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
    const paintLayers = new Set(entries.flatMap((entry) => names.map((name) => entry.paintLayers[name])));
    for (const name of names) paintLayers.delete(this.state.painting.paintLayer(name));
    return (
      [...paintLayers].reduce((sum, paintLayer) => sum + paintLayer.byteLength, 0) +
      entries.reduce((sum, entry) => sum + bytesOf(entry), 0)
    );
  }

  /** Oldest first. */
  get actions(): Readonly<Record<'undo' | 'redo', readonly Action[]>> {
    return { undo: this.done.map(({ action }) => action), redo: this.undone.map(({ action }) => action) };
  }

  /** Keeps what `work` does to the paint, the rivers, the biomes, and the ground and water within `rects`. */
  async track(action: Action, rects: readonly Rect[], work: () => Promise<void>): Promise<void> {
    const { state } = this;
    if (this.budget === 0 || action === this.lost) {
      state.edits++;
      return work();
    }
    const entry = this.entryFor(action);
    // A snapshot takes back whatever follows it.
    const covered = snapshotIn(entry)?.rect;
    const open = rects.filter((rect) => !covered || !covers(covered, rect));
    if (open.length === 0) await work();
    else {
      if (!(entry.changes[0] instanceof TileDeltas)) entry.changes.unshift(await TileDeltas.begin(state));
      await (entry.changes[0] as TileDeltas).track(state, open, work, covered);
    }
    // What changes nothing is no action, and leaves what there is to redo.
    if (entry !== this.done.at(-1) && bytesOf(entry) === 0 && (rects.length > 0 || this.holds(entry)))
      return this.restore(entry);
    state.edits++;
    this.keep(entry);
  }

  /** Keeps the whole map, before `work` changes all of it. */
  async trackAll(action: Action, work: () => Promise<void>): Promise<void> {
    const { state } = this;
    const entry = this.entryFor(action);
    const before = await this.addSnapshot(entry, wholeRect(state.grid));
    state.edits++;
    let unchanged = false;
    try {
      await work();
      if (before && this.undone.length > 0 && this.holds(entry))
        unchanged = (await CellSnapshot.take(state, before.rect, before.bytes))?.equals(before) ?? false;
    } finally {
      if (before && !unchanged) this.keep(entry);
    }
    if (unchanged) await before?.revert(state).then(() => this.restore(entry));
  }

  /**
   * Keeps the cells of `area` before the first step of a run, which lasts until `endRun` or until a step has another label.
   * Erosion cannot be parted from an edit that it has acted on, so the steps after an edit become part of that edit.
   */
  async beforeStep(label: string, area: Rect): Promise<void> {
    if (this.budget === 0) return;
    const last = this.done.at(-1);
    const goesOn = this.run?.label === label && `${Object.values(this.run.area)}` === `${Object.values(area)}`;
    if (goesOn && (!last || snapshotIn(last))) return;
    const entry = goesOn && last ? last : this.entry({ label }, []);
    // What did not fit once is not read again.
    if (goesOn && this.run?.tooLarge) return this.lose(entry.action);
    const tooLarge = !(await this.addSnapshot(entry, area));
    if (!tooLarge) this.keep(entry);
    this.run = { label, area, tooLarge };
  }

  endRun(): void {
    this.run = undefined;
  }

  /** Returns the cells that look different. */
  async undoOrRedo(way: 'undo' | 'redo'): Promise<Rect | undefined> {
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
    await this.restore(entry);
    // A snapshot may grow as it is turned. What can no longer be redone must not push out what can still be undone.
    if (way === 'undo' && bytesOf(now) > this.budget) {
      this.undone = [];
      this.onChange?.(now.action);
    } else {
      to.push(now);
      this.onChange?.(this.trim() && way === 'redo' ? now.action : undefined);
    }
    return rect && PAINT_TOOLS.every((name) => entry.paintLayers[name] === now.paintLayers[name])
      ? rect
      : wholeRect(state.grid);
  }

  clear(): void {
    this.done = [];
    this.undone = [];
    this.run = undefined;
  }

  private entry(action: Action, changes: UndoRecord[]): Entry {
    const { painting, waterways, biomes, edits } = this.state;
    return { action, changes, paintLayers: painting.save(), waterways, biomes, edits };
  }

  /** Whether the host holds the same now. */
  private holds({ paintLayers, waterways, biomes }: HostState): boolean {
    const { state } = this;
    const sameBiomes = JSON.stringify(biomes) === JSON.stringify(state.biomes);
    return waterways === state.waterways && sameBiomes && samePaintLayers(paintLayers, state.painting.save());
  }

  private restore({ paintLayers, waterways, biomes, edits }: HostState): Promise<void> {
    const { state } = this;
    Object.assign(state, { waterways, biomes, edits });
    if (state.painting.save() !== paintLayers) state.painting.restore(paintLayers);
    return uploadPaint(state);
  }

  /** Undefined if it cannot be kept, which ends the history. */
  private async addSnapshot(entry: Entry, rect: Rect): Promise<CellSnapshot | undefined> {
    if (this.budget === 0 || entry.action === this.lost) return undefined;
    const snapshot = snapshotIn(entry) ?? (await CellSnapshot.take(this.state, rect, this.budget));
    if (!snapshot) this.lose(entry.action);
    else if (!entry.changes.includes(snapshot)) entry.changes.push(snapshot);
    return snapshot;
  }

  private lose(action: Action): void {
    [this.done, this.undone, this.lost] = [[], [], action];
    this.onChange?.(action);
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
