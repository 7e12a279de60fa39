/** Keeps what each edit and run has changed, within a budget of host memory, so that the map can go back without doing steps again. */
import type { Deferred } from '../../compute/field.ts';
import { covers, isLarge, isWhole, type Rect, unionRect, wholeRect } from '../../core/grid.ts';
import type { Flows } from '../../domain/flows.ts';
import { samePaintLayers } from '../../landforms/brushes/painting.ts';
import { PAINT_TOOLS } from '../../landforms/brushes/stroke.ts';
import { CellDifferences } from '../cell-differences.ts';
import { type MapState, uploadPaint } from '../state.ts';
import { beginsWith, materialStrokesIn, type Step, shownSteps } from '../steps/step.ts';
import { CellSnapshot } from './snapshot.ts';
import { TileDeltas } from './tile-deltas.ts';
import { type Change, type HostState, type Move, routeBetween, snapshotOf, type Version } from './versions.ts';

/** Differences are read back in the middle of a stroke only if they take more than this, and more than a byte a cell. */
const LEAST_PENDING_BYTES = 64 << 20;
const MAX_VERSIONS = 1000;

/** The differences of the open version that are still on the backend. */
interface Pending {
  readonly differences: CellDifferences;
  /** The tools' flows before the first. */
  flows?: Deferred<Partial<Flows>>;
}

export class GroundCache {
  /** Told when `bytes` has changed by itself. */
  onChange?: () => void;
  /** While it is open, what is done to the map becomes part of it. */
  current: Version;
  private budget = 0;
  private open = false;
  private area?: Rect;
  private pending?: Pending;
  /** Oldest first. */
  private versions: Version[];

  constructor(private readonly state: MapState) {
    this.current = { made: { start: state.start, steps: state.steps } };
    this.versions = [this.current];
  }

  get budgetBytes(): number {
    return this.budget;
  }

  set budgetBytes(bytes: number) {
    this.budget = bytes;
    this.trim();
  }

  get bytes(): number {
    const changes = this.versions.flatMap(({ change }) => change ?? []);
    const names = [...PAINT_TOOLS, 'form'] as const;
    const hosts = changes.flatMap(({ before, after }) => (after ? [before, after] : [before]));
    const paintLayers = new Set(hosts.flatMap((host) => names.map((name) => host.paintLayers[name])));
    for (const name of hosts.length > 0 ? names : []) paintLayers.delete(this.state.painting.paintLayer(name));
    const records = new Set(changes.flatMap(({ deltas, earlier, later }) => [deltas, earlier, later]));
    return (
      [...paintLayers].reduce((sum, { byteLength }) => sum + byteLength, 0) +
      [...records].reduce((sum, record) => sum + (record?.bytes ?? 0), 0)
    );
  }

  /** The area in which anything may be done to the open version, with nothing more to keep. */
  get openArea(): Rect | undefined {
    return this.open && !this.pending ? this.area : undefined;
  }

  /** Keeps what `work` does to the paint, the rivers, and the ground and water within `rects`. It reads nothing back. */
  async track(rects: readonly Rect[], withWater: boolean, work: () => Promise<void>): Promise<void> {
    const { state, openArea } = this;
    if (openArea && rects.every((rect) => covers(openArea, rect))) return work();
    if (openArea) await this.seal();
    if (!this.open) this.branch();
    const { change } = this.current;
    if (!change) return work();
    this.pending ??= { differences: new CellDifferences(state.backend, state.fields.cells) };
    const { pending } = this;
    if (rects.length > 0) pending.flows ??= state.accounts.deferToolFlows();
    await pending.differences.track(rects, withWater, work);
    if (pending.differences.bytes > Math.max(state.grid.width * state.grid.height, LEAST_PENDING_BYTES))
      await this.readBack();
  }

  /** Opens a version in which anything may change within `area`. A large map has room for one copy at a time. */
  async openUp(area: Rect, waits = true): Promise<void> {
    await this.seal();
    const { state } = this;
    const known = this.current.change?.later;
    const crowded = isLarge(area) && state.copier.busy && !waits;
    const earlier =
      known && isWhole(state.grid, known.rect) && isWhole(state.grid, area)
        ? known
        : crowded
          ? undefined
          : await this.snapshot(area);
    this.branch(area);
    if (this.current.change) this.current.change.earlier = earlier;
  }

  /** Ends the open version. False if it turns out to differ in nothing from its parent, and is dropped. */
  async seal(always = false): Promise<boolean> {
    if (!this.open) return true;
    const { current, state } = this;
    try {
      await this.readBack();
    } finally {
      this.pending?.differences.destroy();
      [this.pending, this.open] = [undefined, false];
    }
    const { change, parent } = current;
    current.made = { start: state.start, steps: state.steps };
    if (!change) return true;
    change.after = this.host();
    const { before, after, area, deltas } = change;
    const moved = always || area || deltas?.bytes || before.waterways !== after.waterways;
    const painted = materialStrokesIn(before.steps).at(-1) !== materialStrokesIn(after.steps).at(-1);
    if (moved || painted || !parent || (!deltas && !samePaintLayers(before.paintLayers, after.paintLayers))) {
      this.trim();
      return true;
    }
    this.versions = this.versions.filter((version) => version !== current);
    this.current = parent;
    await this.restore(before);
    return false;
  }

  /** Ends the version that a step has made, even if that changed nothing. */
  async sealAs(steps: readonly Step[]): Promise<void> {
    if (!this.open) this.branch();
    this.state.steps = steps;
    await this.seal(true);
  }

  /** Ends a version that is the result of no list. */
  async abandon(): Promise<void> {
    const { open, current } = this;
    await this.seal();
    if (open) current.made = undefined;
  }

  /** The versions that have done the most towards these steps come first. */
  versionsTowards({ start, steps }: Pick<MapState, 'start' | 'steps'>): { version: Version; done: number }[] {
    const wanted = shownSteps(steps);
    const found = this.versions.toReversed().flatMap((version) => {
      const own: Step[] | undefined = version.made?.start === start ? shownSteps(version.made.steps) : undefined;
      return own && beginsWith(wanted, own) ? [{ version, done: own.length }] : [];
    });
    return found.sort(
      (a, b) => b.done - a.done || Number(b.version === this.current) - Number(a.version === this.current),
    );
  }

  /** No version may be open. */
  async reaches(version: Version): Promise<boolean> {
    const route = (): readonly Move[] | undefined => routeBetween(this.state.grid, this.current, version)?.moves;
    await Promise.all(route()?.map((move) => snapshotOf(move)?.ready) ?? []);
    return route() !== undefined;
  }

  /** To one that it `reaches`. Returns the cells that look different. */
  async goTo(version: Version): Promise<Rect | undefined> {
    const { state } = this;
    const { leaving = [], moves = [] } = routeBetween(state.grid, this.current, version) ?? {};
    const snapshots = moves.map(snapshotOf);
    const [paintLayers, rects] = [state.painting.save(), [] as Rect[]];
    const leave = async ({ change, back }: Move): Promise<void> => {
      if (back && change?.area && !change.later) change.later = await this.snapshot(change.area);
    };
    for (const move of leaving) {
      await move.change?.deltas?.apply(state, -1);
      await leave(move);
    }
    // After a jump, the map is no longer in the state that a move would leave.
    const jumps = leaving.length > 0 || (moves[0] && moves[0].change !== this.current.change);
    for (const [index, move] of moves.entries()) {
      if (index > 0 || !jumps) await leave(move);
      const rect = await (snapshots[index]?.restore(state) ?? move.change?.deltas?.apply(state, move.back ? -1 : 1));
      if (rect) rects.push(rect);
    }
    this.current = version;
    const last = moves.at(-1);
    if (!last?.change) return undefined;
    const host = (last.back ? last.change.before : last.change.after) as HostState;
    await this.restore(host);
    const painted = PAINT_TOOLS.some((name) => host.paintLayers[name] !== paintLayers[name]);
    return painted || rects.length === 0 ? wholeRect(state.grid) : rects.reduce(unionRect);
  }

  /** For a map that has been given another state from outside. */
  restart(): void {
    const { start, steps } = this.state;
    this.pending?.differences.destroy();
    [this.pending, this.open, this.current] = [undefined, false, { made: { start, steps } }];
    this.versions = [this.current];
  }

  private branch(area?: Rect): void {
    const keeps = this.budget > 0;
    this.current = keeps ? { parent: this.current, change: { before: this.host(), area } } : {};
    this.versions = [...(keeps ? this.versions : []), this.current];
    [this.open, this.area] = [true, area];
  }

  private async snapshot(area: Rect): Promise<CellSnapshot | undefined> {
    if (this.budget === 0) return undefined;
    if (isLarge(area)) await this.state.copier.idle();
    const snapshot = await CellSnapshot.take(this.state, area);
    snapshot.ready = snapshot.ready.then((whole) => {
      if (!whole || snapshot.bytes > this.budget) this.drop(snapshot);
      this.trim();
      this.onChange?.();
      return whole;
    });
    return snapshot;
  }

  private drop(snapshot: CellSnapshot): void {
    for (const { change } of this.versions)
      for (const side of ['earlier', 'later'] as const) if (change?.[side] === snapshot) change[side] = undefined;
  }

  private async readBack(): Promise<void> {
    const { pending, state } = this;
    const { change } = this.current;
    if (!pending?.flows || !change) return;
    const [now, found] = [state.accounts.deferToolFlows(), await pending.differences.take()];
    change.deltas ??= new TileDeltas();
    change.deltas.flows = await Promise.all([pending.flows(), now()]);
    for (const difference of found) await change.deltas.add(difference);
  }

  private host(): HostState {
    const { start, steps, waterways, edits, painting } = this.state;
    return { start, steps, waterways, edits, paintLayers: painting.save() };
  }

  private restore({ paintLayers, ...rest }: HostState): Promise<void> {
    const { state } = this;
    Object.assign(state, rest);
    if (state.painting.save() !== paintLayers) state.painting.restore(paintLayers);
    return uploadPaint(state);
  }

  /** The oldest go first. */
  private trim(): void {
    const gone = new Set(this.versions.slice(0, -MAX_VERSIONS).filter((version) => version !== this.current));
    this.versions = this.versions.filter((version) => !gone.has(version));
    for (const version of this.versions) if (gone.has(version.parent as Version)) version.parent = undefined;
    for (const version of gone) Object.assign(version, { change: undefined, parent: undefined });
    for (const version of this.versions.filter(({ change }) => change)) {
      if (this.budget > 0 && this.bytes <= this.budget) return;
      const { change } = version as { change: Change };
      // The newest of its two snapshots may yet fit.
      if (change.earlier && change.later) change.earlier = undefined;
      if (this.budget === 0 || this.bytes > this.budget) version.change = undefined;
    }
  }
}
