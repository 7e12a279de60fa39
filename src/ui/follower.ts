import type { Point } from '../core/grid.ts';
import { type Chart, drawChart } from '../drainage/chart.ts';
import type { Terrain } from '../map/terrain.ts';
import { report, sleep } from './page.ts';

export interface Followed {
  /** The map whose drainage is wanted, if any is. */
  terrain(): Terrain | undefined;
  /** Whether biomes are shown, which need the water in the soil. */
  soaked(): boolean;
  /** How many times as long as the drainage took a running model gets, before that is worked out again. */
  rest(): number;
  onChart(): void;
}

/** Keeps a chart of the drainage up to date. Requests collapse into one running and one pending. */
export class Follower {
  chart?: Chart;
  /** The place whose catchment is marked. */
  chosen?: { readonly place: Point; readonly snapCells: number };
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

  private show(chart?: Chart): void {
    const old = this.chart;
    this.chart = chart;
    old?.destroy();
    this.followed.onChart();
  }

  private async catchUp(): Promise<void> {
    const controller = new AbortController();
    const { signal } = controller;
    this.controller = controller;
    try {
      for (let terrain = this.followed.terrain(); terrain && this.stale && !signal.aborted; ) {
        this.stale = false;
        const start = performance.now();
        const chart = await terrain.withDrainage(
          (drainage) => drawChart(drainage, this.followed.soaked(), this.chosen),
          { signal },
        );
        if (signal.aborted) return chart.destroy();
        this.show(chart);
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
