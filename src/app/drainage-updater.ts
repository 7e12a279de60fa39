import { type DrainageRequest, drainageToShow, type RiverTracer, type ShownDrainage } from '../api/maps.ts';
import { Observable, whenChanged } from './observable.ts';
import { report, sleep } from './page.ts';
import { RiverMapper } from './river-mapper.ts';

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
        const trace = this.tracer(signal);
        const next = await drainageToShow(request, { signal, trace, onRiverError: report });
        if (signal.aborted) return next.drainageTextures?.destroy();
        this.show(next);
        const [end, took] = [performance.now(), performance.now() - start];
        do await sleep(20);
        while (performance.now() < end + this.rest() * took && !signal.aborted);
      }
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      if (this.controller === controller) this.controller = undefined;
    }
  }

  /** Traces rivers in the worker. */
  tracer(signal: AbortSignal): RiverTracer {
    return (input) => this.mapper.draw(input, signal);
  }
}
