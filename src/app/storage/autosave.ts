import { DeviceError, messageOf } from '../../core/errors.ts';
import { type Rect, wholeRect } from '../../core/grid.ts';
import { Queue } from '../../core/queue.ts';
import { Observable, observable } from '../observable.ts';
import type { OpenMap } from '../open-map.ts';
import { tell } from '../page.ts';
import type { Workspace } from '../workspace.ts';
import { type Checkpoint, latestOf } from './checkpoint.ts';
import { MapStore, type StoredMap } from './map-store.ts';
import { Packer } from './packer.ts';
import { type Moment, SavedMap, type Version } from './saved-map.ts';
import { WorkCheck } from './work.ts';

const CHECK_MS = 100;
/** An edit is saved after a lull, or at the latest after the other time. Packing a large map takes seconds. */
const SMALL_CELLS = 1024 ** 2;
const EDIT_WAITS_MS = { small: { lull: 150, longest: 700 }, large: { lull: 1000, longest: 20_000 } };
/** A run is saved this often, and a large map runs for at least so many times as long as its last save took. */
const RUN_MS = 20_000;
const WORK_TO_SAVING = 15;
const THIS_TAB = 'thalweg.map';

function timeOf(at: number): string {
  return new Date(at).toLocaleTimeString([], { timeStyle: 'medium' });
}

/** Keeps the open map on the device, a little after each change. Only the strips that changed are written again. */
export class Autosave extends Observable {
  /** The id of the map that was suspended for the lesson that is open. */
  parent?: string;
  readonly packer = new Packer();
  private opening?: Promise<MapStore>;
  private readonly slots = new WeakMap<OpenMap, SavedMap>();
  private readonly saves = new Queue();
  /** When the first edit that is not saved was seen, and the last change that is no step. */
  private seen = { key: '', firstAt: Infinity, lastAt: 0 };
  private readonly last = observable({ at: 0, tookMs: 0, failed: false });
  private saving = false;

  constructor(
    private readonly workspace: Workspace,
    /** How the map is shown, as a project keeps it. */
    private readonly appState: () => Record<string, unknown>,
  ) {
    super();
  }

  get store(): Promise<MapStore> {
    this.opening ??= MapStore.open();
    return this.opening;
  }

  /** The id of the map that this tab had open before it was reloaded. */
  get ofThisTab(): string | undefined {
    try {
      return sessionStorage.getItem(THIS_TAB) ?? undefined;
    } catch {
      return undefined;
    }
  }

  /** Whether the open map is on the device as it is now. */
  get upToDate(): boolean {
    return this.unsaved === undefined;
  }

  /** In words, for the panel. It is found from the map as it is now, so it cannot be out of date. */
  get status(): string {
    const { map } = this.workspace;
    const { unsaved } = this;
    const savedAt = map && this.slotOf(map).savedAt;
    if (this.last.failed && unsaved) return 'The latest changes could not be kept.';
    if (!savedAt) return 'Not kept yet.';
    if (unsaved === 'edits') return 'The latest changes are not kept yet.';
    return unsaved === 'steps'
      ? `The run since ${timeOf(savedAt)} is not kept yet.`
      : `Kept on this device at ${timeOf(savedAt)}.`;
  }

  idOf(map: OpenMap | undefined): string | undefined {
    return map && this.slotOf(map).id;
  }

  start(): void {
    this.packer.start();
    setInterval(() => this.consider(), CHECK_MS);
    document.addEventListener('visibilitychange', () => void (document.hidden ? this.save() : this.recheck()));
    addEventListener('beforeunload', (event) => {
      const { map } = this.workspace;
      if (!map || !this.worked(map) || this.upToDate || this.unsaved === 'camera') return;
      // The question gives the save time to finish.
      void this.save();
      event.preventDefault();
    });
  }

  /** Notes cells that an edit or a step has changed. */
  touch(map: OpenMap, rect: Rect, stepped = false): void {
    const slot = this.slotOf(map);
    slot.touch(rect);
    slot[stepped ? 'steps' : 'edits']++;
    if (stepped) slot.work.stepped();
  }

  /** Later changes are judged against the open map as it is now. `worked` says that it is work already. */
  opened(worked = false): void {
    const { map, draft } = this.workspace;
    if (map) this.slotOf(map).work = new WorkCheck(map, draft, worked ? 'ground' : undefined);
  }

  /** The rain that the app starts by itself is not a person's work. */
  excuseRain(): void {
    if (this.workspace.map) this.slotOf(this.workspace.map).work.ownRain = true;
  }

  /** The open map has just been taken from the store. */
  adopt({ id, stamp, worked, compared, savedAt, parent, lesson }: StoredMap): void {
    const { map } = this.workspace;
    if (!map) return;
    this.parent = parent;
    this.opened(worked || !(compared || lesson));
    const slot = Object.assign(this.slotOf(map), { id, stamp, savedAt, dirty: undefined });
    slot.saved = { ...this.versionOf(map), worked: this.worked(map) };
    this.remember(id);
  }

  /** The newest whole copy of a map, once any save that is under way has ended. */
  checkpointOf(map: OpenMap): Promise<Checkpoint | undefined> {
    return this.saves.add(async () => {
      const { id, stamp, unstored, dirty } = this.slotOf(map);
      const stored = stamp ? await this.store.then((store) => store.load(id)).catch(() => undefined) : undefined;
      return latestOf(stored, unstored, !dirty && stored?.kept.stamp === stamp);
    });
  }

  /** The open map has just been made anew in place of `lost`, and takes over its place in the store. */
  inherit(lost: OpenMap, checkpoint: Checkpoint | undefined): void {
    const { map } = this.workspace;
    if (!map) return;
    const worked = this.worked(lost);
    if (checkpoint?.kept) {
      this.adopt({ ...checkpoint.kept, worked, parent: this.parent });
      return;
    }
    const { id, stamp, savedAt, unstored } = this.slotOf(lost);
    Object.assign(this.slotOf(map), { id, stamp, savedAt, unstored, dirty: wholeRect(map.terrain.grid) });
    this.opened(worked);
  }

  /** Resolves with whether the map that is open now is safe on the device. */
  save(): Promise<boolean> {
    const { map } = this.workspace;
    return this.saves.add(async () => {
      if (!map || map !== this.workspace.map || this.upToDate) return true;
      const start = performance.now();
      this.saving = true;
      this.seen.firstAt = Infinity;
      let safe = false;
      try {
        await this.write(map);
        [safe, this.last.failed] = [true, false];
      } catch (error) {
        // A failure of the GPU is no fault of the storage, and is told of by the recovery.
        if (map === this.workspace.map && !(error instanceof DeviceError)) this.failed(error);
      }
      this.saving = false;
      Object.assign(this.last, { at: performance.now(), tookMs: performance.now() - start });
      return safe;
    });
  }

  /** Before the open map is replaced: work that cannot be kept is not given up unasked. True if there is work, and it is kept. */
  async secure(next?: OpenMap): Promise<boolean> {
    const { map, draft } = this.workspace;
    await this.recheck();
    if (!map) return false;
    const slot = this.slotOf(map);
    // A draft lives on in the world that is made from it.
    if (JSON.stringify(next?.recipe) === JSON.stringify(draft)) slot.work.takeDraft(draft);
    const worked = this.worked(map);
    // A lesson gives the map back from the store, if the page is reloaded meanwhile.
    const saved = (worked || slot.saved?.worked || next?.lesson) && (await this.save());
    if (saved || !worked) return worked;
    if (this.workspace.device.down) throw new DOMException('The device was lost', 'AbortError');
    if (!confirm(`The latest work on ${map.name} could not be kept on this device. Go on, and lose it?`)) {
      throw new DOMException('Cancelled', 'AbortError');
    }
    return false;
  }

  /** Any work in the ground stays in the store as a map of its own. Resolves with whether there was some. */
  async aroundReset(map: OpenMap, reset: () => Promise<void>): Promise<boolean> {
    const slot = this.slotOf(map);
    const kept = slot.work.inGround && (await this.secure());
    await this.saves.add(async () => {
      if (kept) {
        await (await this.store).update(slot.id, { beforeReset: true });
        slot.branch();
      }
      await reset();
      slot.work.groundWasReset();
    });
    return kept;
  }

  private worked(map: OpenMap): boolean {
    return this.slotOf(map).work.any(this.workspace.draft);
  }

  private versionOf(map: OpenMap): Version {
    const { edits, steps } = this.slotOf(map);
    const { pose, ...state } = this.appState();
    return { edits: `${edits} ${JSON.stringify(state)}`, steps, camera: JSON.stringify(pose) };
  }

  /** The most pressing kind of change since the last save. */
  private get unsaved(): keyof Version | undefined {
    const { map } = this.workspace;
    if (!map) return undefined;
    const [{ saved }, now] = [this.slotOf(map), this.versionOf(map)];
    if (saved?.worked !== this.worked(map)) return 'edits';
    return (['edits', 'steps', 'camera'] as const).find((kind) => saved[kind] !== now[kind]);
  }

  /** Another tab may have deleted the open map, which is then kept anew. */
  private async recheck(): Promise<void> {
    const slot = this.workspace.map && this.slotOf(this.workspace.map);
    if (!slot?.stamp) return;
    const all = await this.store.then((store) => store.list()).catch(() => []);
    if (!all.some(({ id }) => id === slot.id)) slot.saved = undefined;
  }

  private slotOf(map: OpenMap): SavedMap {
    const slot = this.slots.get(map) ?? new SavedMap(new WorkCheck(map, this.workspace.draft));
    this.slots.set(map, slot);
    return slot;
  }

  private consider(): void {
    const { workspace, last, seen, unsaved } = this;
    const { map, runner } = workspace;
    if (!map || !unsaved) return;
    const [now, { edits, camera }] = [performance.now(), this.versionOf(map)];
    if (seen.key !== edits + camera) Object.assign(seen, { key: edits + camera, lastAt: now });
    if (unsaved === 'edits' && !this.saving) seen.firstAt = Math.min(seen.firstAt, now);
    // The job that opens a map may yet say where in the store it belongs.
    if (this.saving || workspace.preview || workspace.device.down || workspace.openedByJob) return;
    const small = map.terrain.grid.width * map.terrain.grid.height <= SMALL_CELLS;
    const { lull, longest } = EDIT_WAITS_MS[small ? 'small' : 'large'];
    const rested = now - last.at > WORK_TO_SAVING * last.tookMs;
    const still = now - seen.lastAt > lull && !runner.running && (small || !workspace.busy);
    const edited =
      unsaved === 'edits' && (now - seen.lastAt > lull || now - seen.firstAt > longest) && (small || rested);
    if ((rested && now - last.at > RUN_MS) || (!last.failed && (still || edited))) void this.save();
  }

  private async write(map: OpenMap): Promise<void> {
    const [slot, previous] = [this.slotOf(map), this.ofThisTab];
    const now = (): Moment => ({ version: this.versionOf(map), worked: this.worked(map), app: this.appState() });
    // A lesson leaves the map that was suspended for it.
    const replaces = (other: StoredMap): boolean => other.id === previous && (other.lesson || !map.lesson);
    const order = { map, now, replaces, packer: this.packer, parent: this.parent, store: () => this.store };
    if (await slot.write(order))
      tell(`${map.name} was changed in another tab too. Both versions are kept, under File, “Kept maps…”.`, 'lasting');
    this.remember(slot.id);
  }

  private remember(id: string): void {
    try {
      sessionStorage.setItem(THIS_TAB, id);
    } catch {
      // A reload then brings back the newest map, which is usually this one.
    }
  }

  private failed(error: unknown): void {
    const full = error instanceof DOMException && error.name === 'QuotaExceededError';
    const cause = full
      ? 'there is no room. Delete some under File, “Kept maps…”, and remove them for good'
      : messageOf(error).replace(/\.$/, '');
    if (!this.last.failed)
      tell(
        `The map could not be kept on this device: ${cause}. The last good save is unharmed, and “Save project” writes a file.`,
        'lasting',
      );
    this.last.failed = true;
  }
}
