import type { CellPoint } from '../core/grid.ts';
import type { Drainage, DrainageLayers } from '../drainage/drainage.ts';
import { chooseCatchment, type DrainageTextures, makeDrainageTextures } from '../drainage/textures.ts';
import { type LakeWater, measureLakeWater } from '../engine/lake-water.ts';
import type { Terrain } from '../engine/terrain.ts';
import { type RiverMapInput, type RiverMapOptions, readRiverMapInput } from '../landforms/rivers/river-map.ts';
import type { ShownRivers } from '../render/scene.ts';
import { report, sleep } from './page.ts';
import { RiverMapper } from './river-mapper.ts';

/** What the Inspect tool reads. */
interface CellDetails extends Pick<DrainageLayers, 'biomes'> {
  readonly areasM2: Float32Array;
}

type Found = Pick<DrainageUpdater, 'drainageTextures' | 'riverMap' | 'cellDetails' | 'lakeWater'>;

export interface DrainageRequest {
  /** The map whose drainage is wanted, if any is. */
  terrain(): Terrain | undefined;
  /** Whether biomes are shown, which need the water in the soil. */
  soaked(): boolean;
  /** Whether each cell's catchment and biome are wanted on the host. */
  counted(): boolean;
  /** What is wanted of the rivers, if they are drawn. */
  rivers(terrain: Terrain): RiverMapOptions | undefined;
  /** How many times as long as the drainage took a running model gets, before that is worked out again. Infinity holds it back. */
  rest(): number;
  onUpdate(): void;
}

/** Keeps the drainage textures and the rivers up to date. Requests collapse into one running and one pending. */
export class DrainageUpdater {
  drainageTextures?: DrainageTextures;
  riverMap?: ShownRivers;
  cellDetails?: CellDetails;
  /** In the chosen catchment's lake. */
  lakeWater?: LakeWater;
  /** Counts changes to those. */
  drainageVersion = 0;
  /** The place whose catchment is marked. */
  chosen?: { readonly place: CellPoint; readonly snapCells: number };
  private readonly mapper = new RiverMapper();
  private stale = true;
  private controller?: AbortController;

  constructor(private readonly followed: DrainageRequest) {}

  get idle(): boolean {
    return this.controller === undefined;
  }

  invalidate(): void {
    this.stale = true;
    this.follow();
  }

  /** Starts or stops, as the drainage is wanted or not. */
  follow(): void {
    if (!this.followed.terrain()) this.forget();
    else if (this.stale && this.idle) void this.catchUp().catch(report);
  }

  /** For a map that is about to go. */
  forget(): void {
    this.controller?.abort();
    this.controller = undefined;
    this.stale = true;
    if (this.drainageTextures) this.show({});
  }

  private async snapshot(
    terrain: Terrain,
    drainage: Drainage,
  ): Promise<Found & { drainageTextures: DrainageTextures; riverMapInput?: RiverMapInput }> {
    const { followed, chosen } = this;
    const wanted = followed.rivers(terrain);
    const riverMapInput = wanted && (await readRiverMapInput(drainage, wanted));
    const cellDetails = followed.counted()
      ? { areasM2: await drainage.catchmentAreas(), ...(await drainage.read('biomes')) }
      : undefined;
    const found = chosen && (await chooseCatchment(drainage, chosen));
    const lake = found?.catchment.lake;
    const lakeWater =
      lake && (await terrain.inspect((state) => measureLakeWater(state, drainage.network, { ...found, ...lake })));
    // The textures come last, since they use the drainage up.
    return {
      riverMapInput,
      cellDetails,
      lakeWater,
      drainageTextures: await makeDrainageTextures(drainage, followed.soaked(), chosen !== undefined, found),
    };
  }

  private show({ drainageTextures, riverMap, cellDetails, lakeWater }: Found): void {
    const old = this.drainageTextures;
    Object.assign(this, {
      drainageTextures,
      riverMap,
      cellDetails,
      lakeWater,
      drainageVersion: this.drainageVersion + 1,
    });
    old?.destroy();
    this.followed.onUpdate();
  }

  private async catchUp(): Promise<void> {
    const controller = new AbortController();
    const { signal } = controller;
    this.controller = controller;
    try {
      for (const terrain = this.followed.terrain(); terrain && this.stale && !signal.aborted; ) {
        while (this.followed.rest() === Infinity && !signal.aborted) await sleep(50);
        signal.throwIfAborted();
        this.stale = false;
        const start = performance.now();
        const { riverMapInput, ...found } = await terrain.withDrainage((drainage) => this.snapshot(terrain, drainage), {
          signal,
        });
        const failed = (error: unknown): undefined => void report(error);
        const riverMap = riverMapInput && (await this.mapper.draw(riverMapInput, signal).catch(failed));
        if (signal.aborted) return found.drainageTextures.destroy();
        this.show({ ...found, riverMap });
        const [end, took] = [performance.now(), performance.now() - start];
        do await sleep(20);
        while (performance.now() < end + this.followed.rest() * took);
      }
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      if (this.controller === controller) this.controller = undefined;
    }
  }
}
