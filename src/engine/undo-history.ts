import type { Deferred } from '../compute/field.ts';
import { type Rect, sharedRect, unionRect, wholeRect } from '../core/grid.ts';
import type { Flows } from '../domain/flows.ts';
import { type PaintLayers, samePaintLayers } from '../landforms/brushes/painting.ts';
import { PAINT_TOOLS } from '../landforms/brushes/stroke.ts';
import { CellDifferences } from './cell-differences.ts';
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

/** An action whose differences are still on the backend. */
interface Pending {
  readonly entry: Entry;
  readonly differences: CellDifferences;
  /** The tools' flows before its first difference. */
  flows?: Deferred<Partial<Flows>>;
  movesCells: boolean;
}

/** Differences are read back in the middle of a stroke only if they take more than this, and more than a byte a cell. */
const LEAST_PENDING_BYTES = 64 << 20;

/** The parts of `rect` that are not in `hole`. */
function rectsOutside(rect: Rect, hole: Rect): Rect[] {
  const inner = sharedRect(rect, hole);
  if (!inner) return [rect];
  const [east, south] = [inner.x + inner.width, inner.y + inner.height];
  return [
    { ...rect, height: inner.y - rect.y },
    { ...rect, y: south, height: rect.y + rect.height - south },
    { ...inner, x: rect.x, width: inner.x - rect.x },
    { ...inner, x: east, width: rect.x + rect.width - east },
  ].filter(({ width, height }) => width > 0 && height > 0);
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
  private pending?: Pending;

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
    const begun = this.pending && this.pending.entry !== this.done.at(-1) ? [this.pending.entry] : [];
    return {
      undo: [...this.done, ...begun].map(({ action }) => action),
      redo: this.undone.map(({ action }) => action),
    };
  }

  /** Keeps what `work` does to the paint, the rivers, the biomes, and the ground and water within `rects`. */
  async track(action: Action, rects: readonly Rect[], work: () => Promise<void>): Promise<void> {
    await this.trackPart(action, rects, true, work);
    await this.settle();
  }

  /**
   * As `track`, with no read-back. The action is kept in full when `settle` is called, or when anything else needs the
   * history. Unless `withWater`, the work must change no water.
   */
  async trackPart(
    action: Action,
    rects: readonly Rect[],
    withWater: boolean,
    work: () => Promise<void>,
  ): Promise<void> {
    const { state } = this;
    if (this.pending?.entry.action !== action) await this.settle();
    if (this.budget === 0 || action === this.lost) {
      state.edits++;
      return work();
    }
    const pending = this.pending ?? this.begin(action);
    // A snapshot takes back whatever follows it.
    const covered = snapshotIn(pending.entry)?.rect;
    const open = covered ? rects.flatMap((rect) => rectsOutside(rect, covered)) : rects;
    pending.movesCells ||= rects.length > 0;
    if (open.length > 0) pending.flows ??= state.accounts.deferToolFlows();
    state.edits++;
    await pending.differences.track(open, withWater, work);
    if (pending.differences.bytes > Math.max(state.grid.width * state.grid.height, LEAST_PENDING_BYTES))
      await this.settle();
  }

  /** Reads back what the action that is going on has done so far. It may go on afterwards. */
  async settle(): Promise<void> {
    const { pending } = this;
    if (!pending) return;
    const { entry, differences, flows, movesCells } = pending;
    try {
      const found = await differences.take();
      if (flows && !(entry.changes[0] instanceof TileDeltas)) entry.changes.unshift(new TileDeltas(await flows()));
      for (const difference of found) await (entry.changes[0] as TileDeltas).add(difference);
    } finally {
      differences.destroy();
      this.pending = undefined;
    }
    // What changes nothing is no action, and leaves what there is to redo.
    if (entry === this.done.at(-1) || bytesOf(entry) > 0 || !(movesCells || this.holds(entry))) return this.keep(entry);
    await this.restore(entry);
    this.onChange?.();
  }

  /** Keeps the whole map, before `work` changes all of it. */
  async trackAll(action: Action, work: () => Promise<void>): Promise<void> {
    const { state } = this;
    await this.settle();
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
    const goesOn = this.run?.label === label && `${Object.values(this.run.area)}` === `${Object.values(area)}`;
    if (!goesOn || !this.pending || !snapshotIn(this.pending.entry)) await this.settle();
    if (this.budget === 0) return;
    const last = this.done.at(-1);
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
    await this.settle();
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
    this.pending?.differences.destroy();
    this.pending = undefined;
    this.done = [];
    this.undone = [];
    this.run = undefined;
  }

  private begin(action: Action): Pending {
    const { backend, fields } = this.state;
    this.pending = {
      entry: this.entryFor(action),
      differences: new CellDifferences(backend, fields.cells),
      movesCells: false,
    };
    this.onChange?.();
    return this.pending;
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
