/**
 * The maps that are kept on the device, in IndexedDB. A save is one transaction, so it is either whole or not there, and
 * it goes through only if no other tab has saved that map since this one did.
 */
import { type DBSchema, type IDBPDatabase, openDB } from 'idb';
import { damagedProject, type Project, readManifest, unpack } from '../../api/projects.ts';

export interface StoredMap {
  readonly id: string;
  /** New with each save of a change to the map. */
  readonly stamp: string;
  readonly name: string;
  readonly cells: readonly [width: number, height: number];
  readonly savedAt: number;
  /** When it was brought back, if it has not changed since. */
  readonly openedAt?: number;
  /** What follows the address's # while it is open. */
  readonly link: string;
  /** Whether a person has worked on it. Such a map stays until they delete it. */
  readonly worked: boolean;
  /** Set if `worked` was found by comparing the map. Release 0.1 missed some work, so the maps that it kept all stay. */
  readonly compared?: boolean;
  /** Set on the version that a reset left behind. */
  readonly beforeReset?: boolean;
  /** Until it is removed for good, a deleted map can be brought back. */
  readonly deletedAt?: number;
  readonly lesson: boolean;
  /** The map that was suspended for a lesson. */
  readonly parent?: string;
}

interface Schema extends DBSchema {
  maps: { key: string; value: StoredMap };
  /** By map and name. The manifest's name is empty. */
  parts: { key: [string, string]; value: Blob };
}

/** Version 1 had the same tables. Its maps are projects of version 1, each until it is next saved. */
const STORE_VERSION = 2;
/** Of the maps that were only looked at, in other tabs or earlier visits. */
const MOST_SPARE = 3;
export const DELETED_DAYS = 30;
const DAY_MS = 86_400_000;

export function isSafeToDelete({ worked, compared, lesson }: StoredMap): boolean {
  return !worked && (compared === true || lesson);
}

function newestFirst(a: StoredMap, b: StoredMap): number {
  return (b.openedAt ?? b.savedAt) - (a.openedAt ?? a.savedAt);
}

function partsOf(id: string): IDBKeyRange {
  return IDBKeyRange.bound([id], [id, []]);
}

export class MapStore {
  private constructor(private readonly db: IDBPDatabase<Schema>) {}

  static async open(): Promise<MapStore> {
    const db = await openDB<Schema>('thalweg', STORE_VERSION, {
      upgrade(fresh, before) {
        if (before > 0) return;
        fresh.createObjectStore('maps', { keyPath: 'id' });
        fresh.createObjectStore('parts');
      },
      // A newer Thalweg in another tab needs to upgrade it.
      blocking: (): void => db.close(),
    });
    return new MapStore(db);
  }

  /** The last to be saved or opened comes first. */
  async list(which: 'kept' | 'deleted' = 'kept'): Promise<StoredMap[]> {
    const all = await this.db.getAll('maps');
    return all.filter(({ deletedAt }) => (deletedAt === undefined) === (which === 'kept')).sort(newestFirst);
  }

  async update(id: string, changes: Pick<StoredMap, 'beforeReset' | 'deletedAt' | 'openedAt'>): Promise<void> {
    const { store, done } = this.db.transaction('maps', 'readwrite');
    const kept = await store.get(id);
    await Promise.all([kept && store.put({ ...kept, ...changes }), done]);
  }

  /** All of one save, whatever is saved while it is being read. */
  async load(id: string): Promise<{ kept: StoredMap; project: Project }> {
    const transaction = this.db.transaction(['maps', 'parts']);
    const store = transaction.objectStore('parts');
    const [kept, keys, blobs] = await Promise.all([
      transaction.objectStore('maps').get(id),
      store.getAllKeys(partsOf(id)),
      store.getAll(partsOf(id)),
    ]);
    if (!kept) throw new Error('That map has been deleted in another tab.');
    const part = (name: string): Blob => {
      const blob = blobs[keys.findIndex((key) => key[1] === name)];
      if (!blob) throw damagedProject(`it has no ${name || 'manifest'}`);
      return blob;
    };
    const manifest = readManifest(await part('').text());
    return {
      kept,
      project: {
        manifest,
        part: async (name, words) => unpack(name, new Uint8Array(await part(name).arrayBuffer()), words),
      },
    };
  }

  /** False, and nothing is written, if the map's last save is not `after`. `replaces` goes, unless it has been worked on. */
  async save(
    kept: StoredMap,
    after: string | undefined,
    manifest: string,
    parts: ReadonlyMap<string, Blob>,
    replaces: (other: StoredMap) => boolean,
  ): Promise<boolean> {
    const transaction = this.db.transaction(['maps', 'parts'], 'readwrite', { durability: 'strict' });
    const [maps, store] = [transaction.objectStore('maps'), transaction.objectStore('parts')];
    const write = async (): Promise<boolean> => {
      const all = await maps.getAll();
      const last = all.find(({ id }) => id === kept.id);
      if (last?.stamp !== after) return false;
      for (const [name, blob] of [...parts, ['', new Blob([manifest])] as const])
        await store.put(blob, [kept.id, name]);
      await maps.put({ ...kept, openedAt: kept.stamp === after ? last?.openedAt : undefined });
      const others = all.filter(({ id }) => id !== kept.id && id !== kept.parent);
      const spare = others.filter((other) => isSafeToDelete(other) && other.deletedAt === undefined).sort(newestFirst);
      const expired = others.filter(({ deletedAt = Infinity }) => deletedAt < Date.now() - DELETED_DAYS * DAY_MS);
      for (const other of [...spare.filter((own, rank) => rank >= MOST_SPARE || replaces(own)), ...expired]) {
        await Promise.all([maps.delete(other.id), store.delete(partsOf(other.id))]);
      }
      return true;
    };
    const failed = (error: unknown): never => {
      try {
        transaction.abort();
      } catch {
        // The failure has ended it already.
      }
      throw transaction.error ?? error;
    };
    const [saved] = await Promise.all([write().catch(failed), transaction.done.catch(failed)]);
    return saved;
  }

  /** For good. */
  async remove(id: string): Promise<void> {
    const transaction = this.db.transaction(['maps', 'parts'], 'readwrite');
    await Promise.all([
      transaction.objectStore('maps').delete(id),
      transaction.objectStore('parts').delete(partsOf(id)),
      transaction.done,
    ]);
  }
}
