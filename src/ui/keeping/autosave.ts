import { DeviceError, messageOf } from '../../core/errors.ts';
import { type Rect, unionRect, wholeRect } from '../../core/grid.ts';
import { Queue } from '../../core/queue.ts';
import { captureProject } from '../../project/capture.ts';
import type { App } from '../app.ts';
import { linkOfMap, type OpenMap } from '../open-map.ts';
import { tell } from '../page.ts';
import { appStateOf } from './app-state.ts';
import { type Capture, type Checkpoint, latestOf } from './checkpoint.ts';
import { withPacker } from './packer.ts';
import { type Kept, Shelf } from './shelf.ts';

const CHECK_MS = 500;
/** A save waits for this long a lull, but no longer than the other, or so many times what the last one took. */
const LULL_MS = 1000;
const LONGEST_MS = 20_000;
const WORK_TO_SAVING = 15;
/** The map is held still until all of it has been read. So many parts may wait to be packed meanwhile: 256 MiB. */
const PARTS_IN_FLIGHT = 64;
const THIS_TAB = 'thalweg.map';

/** Where a map is kept, and how it differs from that. */
interface Slot {
  id: string;
  stamp?: string;
  savedAt?: number;
  worked: boolean;
  /** The map's revision and the app's state, as they were saved. */
  saved?: string;
  dirty?: Rect;
  /** The last save that the shelf did not take, which is kept in memory. */
  unshelved?: Capture;
}

function uniqueId(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join('-');
}

/** Keeps the open map on the device, a little after each change. Only the strips that changed are written again. */
export class Autosave {
  /** In words, for the panel. */
  status = 'Not kept on this device yet.';
  /** The id of the map that was put aside for the lesson that is open. */
  parent?: string;
  private opening?: Promise<Shelf>;
  private readonly slots = new WeakMap<OpenMap, Slot>();
  private readonly saves = new Queue();
  private seen = { key: '', at: 0 };
  private last = { at: 0, tookMs: 0, failed: false };
  private saving = false;

  constructor(private readonly app: App) {}

  get shelf(): Promise<Shelf> {
    this.opening ??= Shelf.open();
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
    const { map } = this.app;
    return !map || this.slotOf(map).saved === this.key;
  }

  idOf(map: OpenMap | undefined): string | undefined {
    return map && this.slotOf(map).id;
  }

  start(): void {
    setInterval(() => this.consider(), CHECK_MS);
    document.addEventListener('visibilitychange', () => void (document.hidden ? this.save() : this.recheck()));
    addEventListener('beforeunload', (event) => {
      const { map } = this.app;
      if (!map || !this.slotOf(map).worked || (!this.slotOf(map).dirty && !this.saving)) return;
      // The question gives the save time to finish.
      void this.save();
      event.preventDefault();
    });
  }

  /** Notes cells that have changed. */
  touch(map: OpenMap, rect: Rect): void {
    const slot = this.slotOf(map);
    slot.dirty = slot.dirty ? unionRect(slot.dirty, rect) : rect;
  }

  /** A person has done something to the open map that they would not want to lose. Lessons are not such work. */
  markWorked(): void {
    const { map } = this.app;
    if (map && !map.lesson) this.slotOf(map).worked = true;
  }

  /** The open map has just been taken from the shelf. */
  adopt({ id, stamp, worked, savedAt, parent }: Kept): void {
    this.parent = parent;
    const slot: Slot = { id, stamp, worked, savedAt };
    if (this.app.map) this.slots.set(this.app.map, slot);
    slot.saved = this.key;
    this.kept(id, savedAt);
  }

  /** The newest whole copy of a map, once any save that is under way has ended. */
  checkpointOf(map: OpenMap): Promise<Checkpoint | undefined> {
    return this.saves.add(async () => {
      const { id, stamp, unshelved, dirty } = this.slotOf(map);
      const shelved = stamp ? await this.shelf.then((shelf) => shelf.load(id)).catch(() => undefined) : undefined;
      return latestOf(shelved, unshelved, !dirty && shelved?.kept.stamp === stamp);
    });
  }

  /** The open map has just been made anew in place of `lost`, and takes over its place on the shelf. */
  inherit(lost: OpenMap, checkpoint: Checkpoint | undefined): void {
    const { map } = this.app;
    if (!map) return;
    const slot = this.slotOf(lost);
    if (checkpoint?.kept) this.adopt({ ...checkpoint.kept, worked: slot.worked, parent: this.parent });
    else this.slots.set(map, { ...slot, saved: undefined, dirty: wholeRect(map.terrain.grid) });
  }

  /** Resolves with whether the map that is open now is safe on the device. */
  save(): Promise<boolean> {
    const { map } = this.app;
    return this.saves.add(async () => {
      if (!map || map !== this.app.map || this.upToDate) return true;
      const start = performance.now();
      this.saving = true;
      let safe = false;
      try {
        await this.write(map);
        [safe, this.last.failed] = [true, false];
      } catch (error) {
        // A failure of the GPU is no fault of the storage, and is told of by the recovery.
        if (map === this.app.map && !(error instanceof DeviceError)) this.failed(error);
      }
      this.saving = false;
      Object.assign(this.last, { at: performance.now(), tookMs: performance.now() - start });
      for (const listener of this.app.listeners) listener();
      return safe;
    });
  }

  /** Before the open map is replaced: work that cannot be kept is not given up unasked. */
  async secure(): Promise<void> {
    const { map } = this.app;
    await this.recheck();
    if (!map || !this.slotOf(map).worked || (await this.save())) return;
    if (this.app.recovery.down) throw new DOMException('The device was lost', 'AbortError');
    if (!confirm(`The latest work on ${map.name} could not be kept on this device. Go on, and lose it?`)) {
      throw new DOMException('Cancelled', 'AbortError');
    }
  }

  /** Another tab may have deleted the open map, which is then kept anew. */
  private async recheck(): Promise<void> {
    const slot = this.app.map && this.slotOf(this.app.map);
    if (!slot?.stamp) return;
    const all = await this.shelf.then((shelf) => shelf.list()).catch(() => []);
    if (!all.some(({ id }) => id === slot.id)) slot.saved = undefined;
  }

  private get key(): string {
    const { app } = this;
    return `${app.revision} ${app.map && this.slotOf(app.map).worked} ${JSON.stringify(appStateOf(app))}`;
  }

  private slotOf(map: OpenMap): Slot {
    const slot = this.slots.get(map) ?? { id: uniqueId(), worked: false };
    this.slots.set(map, slot);
    return slot;
  }

  private consider(): void {
    const { app, last } = this;
    const [now, key] = [performance.now(), this.key];
    if (key !== this.seen.key) this.seen = { key, at: now };
    if (this.saving || this.upToDate || app.preview || app.busy || app.recovery.down) return;
    const overdue = now - last.at > Math.max(LONGEST_MS, WORK_TO_SAVING * last.tookMs);
    if (overdue || (now - this.seen.at > LULL_MS && !app.runner.running && !last.failed)) void this.save();
  }

  private async write(map: OpenMap): Promise<void> {
    const slot = this.slotOf(map);
    const parts = new Map<string, Blob>();
    const { dirty: before, stamp: after } = slot;
    let [key, dirty] = [this.key, before];
    const take = (): void => {
      [key, dirty] = [this.key, slot.dirty];
      slot.dirty = undefined;
    };
    const changed = (): ((strip: Rect) => boolean) => {
      take();
      return ({ y, height }) => dirty !== undefined && y < dirty.y + dirty.height && dirty.y < y + height;
    };
    try {
      if (!after) take();
      const manifest = await withPacker(async (pack) => {
        const packing: Promise<unknown>[] = [];
        const sink = async (name: string, words: Uint32Array<ArrayBuffer>): Promise<void> => {
          const packed = pack(words).then((bytes) => parts.set(name, new Blob([bytes])));
          packed.catch(() => undefined);
          await packing[packing.push(packed) - PARTS_IN_FLIGHT];
        };
        const text = await captureProject(map, sink, {
          wet: false,
          app: appStateOf(this.app),
          changed: after ? changed : undefined,
        });
        await Promise.all(packing);
        return text;
      });
      slot.unshelved = { after, manifest, parts, at: Date.now() };
      const shelf = await this.shelf;
      const { width, height } = map.terrain.grid;
      // A change of view is no new version, so it cannot put this tab's map ahead of another's.
      const same = after !== undefined && !dirty;
      const kept: Kept = {
        id: slot.id,
        stamp: same ? after : uniqueId(),
        name: map.name,
        cells: [width, height],
        savedAt: (same && slot.savedAt) || Date.now(),
        link: linkOfMap(map),
        worked: slot.worked,
        lesson: map.lesson !== undefined,
        parent: map.lesson && this.parent,
      };
      const previous = this.ofThisTab;
      // A lesson leaves the map that was put aside for it.
      const replaces = (other: Kept): boolean => other.id === previous && (other.lesson || !kept.lesson);
      if (await shelf.save(kept, after, manifest, parts, replaces)) {
        Object.assign(slot, { stamp: kept.stamp, savedAt: kept.savedAt, saved: key, unshelved: undefined });
        return this.kept(kept.id, kept.savedAt);
      }
    } catch (error) {
      if (dirty) this.touch(map, dirty);
      throw error;
    }
    slot.unshelved = undefined;
    if ((await (await this.shelf).list()).some(({ id }) => id === slot.id)) {
      slot.saved = dirty ? undefined : key;
      if (!dirty) return;
      tell(`${map.name} was changed in another tab too. Both versions are kept, under File, “Kept maps…”.`, 'lasting');
    }
    Object.assign(slot, { id: uniqueId(), stamp: undefined });
    await this.write(map);
  }

  private kept(id: string, at: number): void {
    this.status = `Kept on this device at ${new Date(at).toLocaleTimeString([], { timeStyle: 'short' })}.`;
    try {
      sessionStorage.setItem(THIS_TAB, id);
    } catch {
      // A reload then brings back the newest map, which is usually this one.
    }
  }

  private failed(error: unknown): void {
    const full = error instanceof DOMException && error.name === 'QuotaExceededError';
    const cause = full ? 'there is no room. Delete some under File, “Kept maps…”' : messageOf(error).replace(/\.$/, '');
    this.status = 'The latest changes are not kept on this device.';
    if (!this.last.failed)
      tell(
        `The map could not be kept on this device: ${cause}. The last good save is unharmed, and “Save project” writes a file.`,
        'lasting',
      );
    this.last.failed = true;
  }
}
