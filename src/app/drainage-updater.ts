import type { CellPoint } from '../core/grid.ts';
import type { Drainage, DrainageLayers } from '../drainage/drainage.ts';
import { chooseCatchment, type DrainageTextures, makeDrainageTextures } from '../drainage/textures.ts';
import { type LakeWater, measureLakeWater } from '../engine/lake-water.ts';
import type { RiverRequest } from '../engine/products.ts';
import type { Terrain } from '../engine/terrain.ts';
import type { ShownRivers } from '../render/scene.ts';
import { Observable, whenChanged } from './observable.ts';
import { report, sleep } from './page.ts';
import { RiverMapper } from './river-mapper.ts';

/** What the screen needs of a map's drainage. */
export interface DrainageRequest {
  readonly terrain: Terrain;
  readonly revision: number;
  /** Biomes need the water in the soil. */
  readonly soaked: boolean;
  readonly cellDetails: boolean;
  readonly rivers?: RiverRequest;
  readonly catchmentAt?: { readonly place: CellPoint; readonly snapCells: number };
}

/** All of one moment. It stays on screen while the next is worked out. */
export interface ShownDrainage {
  readonly drainageTextures?: DrainageTextures;
  readonly riverMap?: ShownRivers;
  /** Each cell's catchment and biome, for the Inspect tool. */
  readonly cellDetails?: Pick<DrainageLayers, 'biomes'> & { readonly areasM2: Float32Array };
  /** In the chosen catchment's lake. */
  readonly lakeWater?: LakeWater;
}

async function readForScreen(
  drainage: Drainage,
  { terrain, soaked, catchmentAt, ...wanted }: DrainageRequest,
): Promise<ShownDrainage> {
  const cellDetails = wanted.cellDetails
    ? { areasM2: await drainage.catchmentAreas(), ...(await drainage.read('biomes')) }
    : undefined;
  const found = catchmentAt && (await chooseCatchment(drainage, catchmentAt));
  const lake = found?.catchment.lake;
  const lakeWater =
    lake && (await terrain.inspect((state) => measureLakeWater(state, drainage.network, { ...found, ...lake })));
  return {
    cellDetails,
    lakeWater,
    drainageTextures: await makeDrainageTextures(drainage, soaked, catchmentAt !== undefined, found),
  };
}

/** Keeps the drainage and the rivers on screen up to date. Requests collapse into one running and one pending. */
export class DrainageUpdater extends Observable {
  shown: ShownDrainage = {};
  private readonly mapper = new RiverMapper();
  private stale = true;
  private controller?: AbortController;

  constructor(
    private readonly request: () => DrainageRequest | undefined,
    /** It rests for this many times as long as the last update took. Infinity holds it back. */
    private readonly rest: () => number,
  ) {
    super();
    const key = (): unknown[] => {
      const { terrain, ...plain } = request() ?? {};
      return [terrain, JSON.stringify(plain)];
    };
    whenChanged(key, () => {
      this.stale = true;
      if (!request()) this.forget();
      else if (this.idle) void this.catchUp().catch(report);
    });
  }

  get idle(): boolean {
    return this.controller === undefined;
  }

  /** For a map that is about to go. */
  forget(): void {
    this.controller?.abort();
    this.controller = undefined;
    if (this.shown.drainageTextures) this.show({});
  }

  private show(next: ShownDrainage): void {
    this.shown.drainageTextures?.destroy();
    this.shown = next;
  }

  private async update(request: DrainageRequest, signal: AbortSignal): Promise<void> {
    const { products } = request.terrain;
    let read: ShownDrainage = {};
    const alongside = async (drainage: Drainage): Promise<void> => {
      read = await readForScreen(drainage, request);
    };
    const riverMap = await (request.rivers
      ? products
          .riverMap(request.rivers, { signal, alongside, trace: (input) => this.mapper.draw(input, signal) })
          // The lakes can be shown without the rivers.
          .catch((error) => (read.drainageTextures ? report(error) : Promise.reject(error)))
      : products.withDrainage(alongside, { signal }));
    if (signal.aborted) read.drainageTextures?.destroy();
    else this.show({ ...read, riverMap: riverMap ?? undefined });
  }

  private async catchUp(): Promise<void> {
    const controller = new AbortController();
    const { signal } = controller;
    this.controller = controller;
    try {
      while (this.stale && !signal.aborted) {
        while (this.rest() === Infinity && !signal.aborted) await sleep(50);
        const request = this.request();
        if (!request || signal.aborted) return;
        this.stale = false;
        const start = performance.now();
        await this.update(request, signal);
        const [end, took] = [performance.now(), performance.now() - start];
        do await sleep(20);
        while (performance.now() < end + this.rest() * took);
      }
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      if (this.controller === controller) this.controller = undefined;
    }
  }
}
