import type { Point } from '../core/grid.ts';
import { type Chart, drawChart } from '../drainage/chart.ts';
import type { Drainage, DrainageLayers } from '../drainage/drainage.ts';
import type { Terrain } from '../map/terrain.ts';
import { type RiverMapOptions, type Soundings, takeSoundings } from '../rivers/river-map.ts';
import type { ShownRivers } from '../view/view.ts';
import { report, sleep } from './page.ts';
import { RiverMapper } from './river-mapper.ts';

/** What the Inspect tool reads. */
type Census = Pick<DrainageLayers, 'accumulation' | 'biomes'>;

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
    if (this.chart) this.show(undefined);
  }

  private show(chart?: Chart, riverMap?: ShownRivers, census?: Census): void {
    const old = this.chart;
    this.chart = chart;
    this.riverMap = riverMap;
    this.census = census;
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
        const survey = async (drainage: Drainage): Promise<[Soundings | undefined, Census | undefined, Chart]> => {
          const wanted = this.followed.rivers(terrain);
          const soundings = wanted && (await takeSoundings(drainage, wanted));
          const census = this.followed.counted() ? await drainage.read('accumulation', 'biomes') : undefined;
          // The chart comes last, since it uses the drainage up.
          return [soundings, census, await drawChart(drainage, this.followed.soaked(), this.chosen)];
        };
        const [soundings, census, chart] = await terrain.withDrainage(survey, { signal });
        const failed = (error: unknown): undefined => void report(error);
        const riverMap = soundings && (await this.mapper.draw(soundings, signal).catch(failed));
        if (signal.aborted) return chart.destroy();
        this.show(chart, riverMap, census);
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
