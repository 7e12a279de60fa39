/**
 * Undo and redo. The history holds only what the map was asked to be: its steps, parameters, biomes and cartography. The cache makes
 * going back quick and exact, and where it has dropped something, the steps are done again.
 */
import { type Rect, wholeRect } from '../../core/grid.ts';
import type { TerrainProcess } from '../processes.ts';
import { takeStart } from '../start.ts';
import { cartographyOf, type MapState } from '../state.ts';
import { withRunStep } from '../steps/recording.ts';
import { MAX_POINTS, MAX_STEPS, pointCountOf, type Step } from '../steps/step.ts';
import { GroundCache } from './ground-cache.ts';
import type { Version } from './versions.ts';

export const MAX_ACTIONS = 200;

/** What one Undo takes back. Edits that are made with the same object, one after another, are one action. */
export interface Action {
  readonly label: string;
  /** What it adds to the list. */
  readonly step?: Step;
}

export type Revision = Pick<MapState, 'start' | 'steps' | 'parameters' | 'biomes' | 'cartography'>;

/** With the map as it was before the action; once that is undone, as it was after. */
export interface Entry {
  readonly action: Action;
  readonly revision: Revision;
  readonly version?: Version;
}

export type Way = 'undo' | 'redo';
export type Entries = Readonly<Record<Way, readonly Entry[]>>;

export class UndoHistory {
  /** Told when there is something else to undo, or the cache has another size. */
  onChange?: () => void;
  /** How many undos and redos there have been. */
  turns = 0;
  /** While it is set, edits are steps of the list that are being done again, and no actions. */
  replaying = false;
  /** For the run that is going on or comes next. */
  runName?: string;
  readonly cache: GroundCache;
  private stacks: Record<Way, Entry[]> = { undo: [], redo: [] };
  private run?: string;
  /** An action that may yet turn out to change nothing. */
  private begun?: Entry;

  constructor(private readonly state: MapState) {
    this.cache = new GroundCache(state);
    this.cache.onChange = () => this.onChange?.();
  }

  /** With 0, as it starts, nothing is kept. */
  get budgetBytes(): number {
    return this.cache.budgetBytes;
  }

  set budgetBytes(bytes: number) {
    if (bytes === 0 && this.budgetBytes > 0) this.stacks = { undo: [], redo: [] };
    if (bytes === 0 || this.budgetBytes === 0) this.run = undefined;
    this.cache.budgetBytes = bytes;
    this.onChange?.();
  }

  get bytes(): number {
    return this.cache.bytes;
  }

  /** Oldest first. */
  get entries(): Entries {
    const { begun, stacks } = this;
    return begun && this.budgetBytes > 0 ? { undo: [...stacks.undo, begun], redo: stacks.redo } : stacks;
  }

  /** For a map that carries on from another, or from a file. */
  set entries({ undo, redo }: Entries) {
    this.stacks = { undo: [...undo], redo: [...redo] };
    this.onChange?.();
  }

  /** The nearest ones, as far as they have the map's present start. */
  get entriesOnStart(): Entries {
    const own = (entries: readonly Entry[]): Entry[] =>
      entries.slice(entries.findLastIndex(({ revision }) => revision.start !== this.state.start) + 1);
    return { undo: own(this.entries.undo), redo: own(this.entries.redo) };
  }

  get actions(): Readonly<Record<Way, readonly Action[]>> {
    const { undo, redo } = this.entries;
    return { undo: undo.map(({ action }) => action), redo: redo.map(({ action }) => action) };
  }

  /** Keeps what `work` does to the paint, the rivers, and the ground and water within `rects`. */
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
    const first = await this.begin(action);
    await this.cache.track(rects, withWater, () => {
      this.note(action, first);
      return work();
    });
  }

  /** Keeps the whole map, before `work` changes all of it. */
  async trackAll(action: Action, work: () => Promise<void>): Promise<void> {
    const first = await this.begin(action);
    await this.cache.openUp(wholeRect(this.state.grid));
    this.note(action, first);
    await work().finally(() => this.settle());
  }

  /** Reads back what the action that is going on has done so far. It may go on afterwards. */
  async settle(): Promise<void> {
    const { begun, cache } = this;
    // A run that has followed a stroke needs no new version at the stroke's end.
    if (this.replaying || (!begun && cache.openArea)) return;
    this.begun = undefined;
    if ((await cache.seal()) && begun) this.push(begun);
    else if (begun) this.onChange?.();
  }

  /**
   * Before each step of a run, which lasts until `endRun` or until a step is of another process or window. Erosion cannot
   * be parted from an edit that it has acted on, so the steps after an edit become part of that edit.
   */
  async beforeStep(process: TerrainProcess, window: Rect | undefined): Promise<void> {
    const { state, cache, replaying } = this;
    const run = `${process.name} ${window && Object.values(window)}`;
    await this.settle();
    if (!replaying && this.run !== run) this.push(await this.entryBefore({ label: process.label }));
    if (!cache.openArea) await cache.openUp(window ?? wholeRect(state.grid), replaying);
    if (replaying) return;
    this.run = run;
    const { grid, parameters } = state;
    state.steps = withRunStep(state.steps, { process, parameters, grid, window, name: this.runName });
  }

  /** Before the parameters or the biomes change. A slider that is being dragged needs no version for each value. */
  async beforeSettings(action: Action): Promise<void> {
    const { undo, redo } = this.entries;
    if (this.budgetBytes > 0 && (undo.at(-1)?.action !== action || redo.length > 0))
      this.push(await this.entryNow(action));
  }

  endRun(): void {
    this.run = undefined;
  }

  /** The map as it is now, with the version that it is in ended. */
  async entryNow(action: Action): Promise<Entry> {
    await this.settle();
    await this.cache.seal();
    const { start, steps, parameters, biomes, cartography } = this.state;
    return { action, revision: { start, steps, parameters, biomes, cartography }, version: this.cache.current };
  }

  /** `entry` is the map before an action that has been done. One that goes on is kept once. */
  push(entry: Entry): void {
    const { stacks } = this;
    if (this.budgetBytes > 0 && (stacks.undo.at(-1)?.action !== entry.action || stacks.redo.length > 0))
      this.stacks = { undo: [...stacks.undo, entry].slice(-MAX_ACTIONS), redo: [] };
    this.onChange?.();
  }

  /** Once the map has gone to the newest entry of a way. `left` is what it was before that. */
  turn(way: Way, left: Entry): void {
    const { undo, redo } = this.stacks;
    this.stacks =
      way === 'undo'
        ? { undo: undo.slice(0, -1), redo: [...redo, left] }
        : { undo: [...undo, left], redo: redo.slice(0, -1) };
    this.run = undefined;
    this.turns++;
    this.onChange?.();
  }

  clear(): void {
    this.cache.restart();
    [this.stacks, this.begun, this.run] = [{ undo: [], redo: [] }, undefined, undefined];
  }

  /** Whether the action is a new one. */
  private async begin(action: Action): Promise<boolean> {
    if (this.replaying || (this.begun ?? this.stacks.undo.at(-1))?.action === action) return false;
    this.begun = await this.entryBefore(action);
    this.onChange?.();
    return true;
  }

  private note({ step }: Action, first: boolean): void {
    const { state } = this;
    state.edits++;
    if (step && first && state.steps.at(-1) !== step) state.steps = [...state.steps, step];
  }

  /** A list that is about to pass a limit becomes the ground that the next steps start from. */
  private async entryBefore(action: Action): Promise<Entry> {
    const { state } = this;
    const entry = await this.entryNow(action);
    const points = state.steps.reduce((sum, step) => sum + pointCountOf(step), 0);
    if (state.steps.length < MAX_STEPS - 1 && points < 0.95 * MAX_POINTS) return entry;
    Object.assign(state, { start: await takeStart(state), steps: [], cartography: cartographyOf(state) });
    this.cache.restart();
    return entry;
  }
}
