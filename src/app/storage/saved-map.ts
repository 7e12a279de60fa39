/** One open map's place in the browser's store, and how it differs from what is there. */

import { captureProject, type PreviousSave, type SavedParts } from '../../api/projects.ts';
import { type Rect, unionRect } from '../../core/grid.ts';
import { Observable } from '../observable.ts';
import { linkOfMap, type OpenMap } from '../open-map.ts';
import type { Capture } from './checkpoint.ts';
import type { MapStore, StoredMap } from './map-store.ts';
import type { Packer } from './packer.ts';
import type { WorkCheck } from './work.ts';

/** So many parts may wait to be packed, which frees the GPU's copy of a map of 8192² at once: 512 MiB. */
const PARTS_IN_FLIGHT = 128;

/** What a save held. The three differ in how soon a change must be saved. */
export interface Version {
  /** The count of edits, and the app's settings. */
  readonly edits: string;
  readonly steps: number;
  readonly camera: string;
}

/** The app, at the moment that its map is held still for a save. */
export interface Moment {
  readonly version: Version;
  readonly worked: boolean;
  readonly app: Record<string, unknown>;
}

export interface SaveOrder {
  readonly map: OpenMap;
  readonly packer: Packer;
  readonly parent?: string;
  store(): Promise<MapStore>;
  now(): Moment;
  /** Whether this save takes the place of a map that holds no work. */
  replaces(other: StoredMap): boolean;
}

function uniqueId(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join('-');
}

export class SavedMap extends Observable {
  id = uniqueId();
  /** Undefined until it is in the store. */
  stamp?: string;
  savedAt?: number;
  saved?: Version & { readonly worked: boolean; readonly parts?: SavedParts };
  /** How many edits and steps have changed the map. */
  edits = 0;
  steps = 0;
  dirty?: Rect;
  /** The last save that the store did not take, which is kept in memory. */
  unstored?: Capture;

  constructor(public work: WorkCheck) {
    super();
  }

  touch(rect: Rect): void {
    this.dirty = this.dirty ? unionRect(this.dirty, rect) : rect;
  }

  /** Leaves what is in the store as it is. The next save is a new map there. */
  branch(): void {
    Object.assign(this, { id: uniqueId(), stamp: undefined, saved: undefined, unstored: undefined });
  }

  /** Resolves with whether another tab had changed the map too, in which case this version is now a map of its own. */
  async write(order: SaveOrder): Promise<boolean> {
    const { map, packer, now } = order;
    const { stamp: after, saved: before } = this;
    const parts = new Map<string, Blob>();
    const held: Moment & { parts?: SavedParts; dirty?: Rect } = now();
    const earlier = (parts: SavedParts): PreviousSave | undefined => {
      const { app, ...moment } = now();
      Object.assign(held.app, app);
      Object.assign(held, moment, { parts, dirty: this.dirty });
      this.dirty = undefined;
      return after === undefined ? undefined : { ...before?.parts, dirty: held.dirty };
    };
    const packing: Promise<unknown>[] = [];
    const sink = async (name: string, words: Uint32Array<ArrayBuffer>): Promise<void> => {
      const packed = packer.pack(words).then((bytes) => parts.set(name, new Blob([bytes])));
      packed.catch(() => undefined);
      await packing[packing.push(packed) - PARTS_IN_FLIGHT];
    };
    try {
      const manifest = await captureProject(map, sink, { wet: false, withHistory: true, app: held.app, earlier });
      const at = Date.now();
      await Promise.all(packing);
      this.unstored = { after, manifest, parts, at };
      const { worked, version, dirty } = held;
      // A change of view is no new version, so it cannot put this tab's map ahead of another's.
      const same = after !== undefined && !dirty && before?.worked === worked;
      const kept: StoredMap = {
        id: this.id,
        stamp: same ? after : uniqueId(),
        name: map.name,
        cells: [map.terrain.grid.width, map.terrain.grid.height],
        savedAt: (same && this.savedAt) || at,
        link: linkOfMap(map),
        worked,
        compared: true,
        lesson: map.lesson !== undefined,
        parent: map.lesson && order.parent,
      };
      const store = await order.store();
      const taken = await store.save(kept, after, manifest, parts, order.replaces);
      const overtaken = !taken && (await store.list()).some(({ id }) => id === this.id);
      if (taken || (overtaken && same)) {
        const saved = { ...version, worked, parts: held.parts };
        Object.assign(this, { stamp: kept.stamp, savedAt: kept.savedAt, saved, unstored: undefined });
        return false;
      }
      this.branch();
      await this.write(order);
      return overtaken;
    } catch (error) {
      if (held.dirty) this.touch(held.dirty);
      throw error;
    }
  }
}
