import type { Point } from '../core/grid.ts';
import { type Chart, chooseCatchment, drawChart } from '../drainage/chart.ts';
import type { Drainage, DrainageLayers } from '../drainage/drainage.ts';
import { type LakeWater, measureLakeWater } from '../engine/lake-water.ts';
import type { Terrain } from '../engine/terrain.ts';
import { type RiverMapOptions, type Soundings, takeSoundings } from '../landforms/rivers/river-map.ts';
import type { ShownRivers } from '../render/view.ts';
import { report, sleep } from './page.ts';
import { RiverMapper } from './river-mapper.ts';

/** What the Inspect tool reads. */
interface Census extends Pick<DrainageLayers, 'biomes'> {
  readonly areasM2: Float32Array;
}

type Found = Pick<Follower, 'chart' | 'riverMap' | 'census' | 'lakeWater'>;

export interface Followed {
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
  onChart(): void;
}

/** Keeps a chart of the drainage up to date. Requests collapse into one running and one pending. */
export class Follower {
  chart?: Chart;
  riverMap?: ShownRivers;
  census?: Census;
  /** In the chosen catchment's lake. */
  lakeWater?: LakeWater;
  /** Counts changes to those. */
  charts = 0;
  /** The place whose catchment is marked. */
  chosen?: { readonly place: Point; readonly snapCells: number };
  private readonly mapper = new RiverMapper();
  private stale = true;
  private controller?: AbortController;

  constructor(private readonly followed: Followed) {}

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
    if (this.chart) this.show({});
  }

  private async survey(terrain: Terrain, drainage: Drainage): Promise<Found & { chart: Chart; soundings?: Soundings }> {
    const { followed, chosen } = this;
    const wanted = followed.rivers(terrain);
    const soundings = wanted && (await takeSoundings(drainage, wanted));
    const census = followed.counted()
      ? { areasM2: await drainage.catchmentAreas(), ...(await drainage.read('biomes')) }
      : undefined;
    const found = chosen && (await chooseCatchment(drainage, chosen));
    const lake = found?.catchment.lake;
    const lakeWater =
      lake && (await terrain.inspect((state) => measureLakeWater(state, drainage.network, { ...found, ...lake })));
    // The chart comes last, since it uses the drainage up.
    return {
      soundings,
      census,
      lakeWater,
      chart: await drawChart(drainage, followed.soaked(), chosen !== undefined, found),
    };
  }

  private show({ chart, riverMap, census, lakeWater }: Found): void {
    const old = this.chart;
    Object.assign(this, { chart, riverMap, census, lakeWater, charts: this.charts + 1 });
    old?.destroy();
    this.followed.onChart();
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
        const { soundings, ...found } = await terrain.withDrainage((drainage) => this.survey(terrain, drainage), {
          signal,
        });
        const failed = (error: unknown): undefined => void report(error);
        const riverMap = soundings && (await this.mapper.draw(soundings, signal).catch(failed));
        if (signal.aborted) return found.chart.destroy();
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
