/**
 * What follows from a map and is no part of it: its drainage with its rain and biomes, and its rivers. Each is worked out
 * when it is first asked for, and kept until the map or a parameter that it depends on changes. None writes to the map.
 */
import type { JobOptions, Scheduler } from '../compute/scheduler.ts';
import { pick } from '../domain/parameters.ts';
import { DRAIN_PARAMETERS, type Drainage } from '../drainage/drainage.ts';
import { RIVER_PARAMETERS } from '../landforms/rivers/parameters.ts';
import {
  drawRiverMap,
  type RiverMap,
  type RiverMapInput,
  type RiverMapOptions,
  readRiverMapInput,
} from '../landforms/rivers/river-map.ts';
import type { MapContext } from './context.ts';
import { drainMap } from './routing.ts';

/** The map's own waterways and parameters are added. */
export type RiverRequest = Omit<RiverMapOptions, 'waterways'>;

/** Does the host's share of mapping rivers, which the app gives to a worker. */
export type RiverTracer = (input: RiverMapInput) => RiverMap | Promise<RiverMap>;

export class Products {
  /** Counts the changes to the map. */
  private version = 0;
  private drainage?: { readonly key: string; readonly value: Drainage };
  private rivers?: { readonly key: string; readonly value: RiverMap };
  private inUse = false;

  constructor(
    private readonly map: MapContext,
    readonly scheduler: Scheduler,
  ) {}

  /** For any change to the map's cells, paint, rivers or biomes. */
  invalidate(): void {
    this.version++;
    this.rivers = undefined;
    this.release();
  }

  /** Frees the drainage's memory for other work, unless it is being read. */
  release(): void {
    if (this.inUse) return;
    this.drainage?.value.destroy();
    this.drainage = undefined;
  }

  /** Lends out the drainage of the ground as it is now. Any field that `use` makes in its scope is freed afterwards. */
  withDrainage<T>(use: (drainage: Drainage) => Promise<T>, job: JobOptions = {}): Promise<T> {
    return this.map.queue.large(async () => {
      const { key, value } = await this.current(job);
      [this.drainage, this.inUse] = [{ key, value }, true];
      try {
        return await value.network.scope.lend(() => use(value));
      } finally {
        this.inUse = false;
        if (key !== this.drainageKey) this.release();
      }
    });
  }

  /** As `withDrainage`, but the caller keeps it and must destroy it. */
  takeDrainage(job: JobOptions = {}): Promise<Drainage> {
    return this.map.queue.large(async () => (await this.current(job)).value);
  }

  /** What a `RiverTracer` needs, as plain data. */
  riverMapInput(drainage: Drainage, request: RiverRequest = {}): Promise<RiverMapInput> {
    const { waterways, parameters } = this.map.state;
    return readRiverMapInput(drainage, {
      ...request,
      waterways,
      parameters: { ...pick(RIVER_PARAMETERS, parameters), ...request.parameters },
    });
  }

  /**
   * The rivers, lakes and sites as curves. `alongside` is given the drainage that they come from, so that what it reads
   * is of the same moment.
   */
  async riverMap(
    request: RiverRequest = {},
    {
      trace = drawRiverMap,
      alongside,
      ...job
    }: JobOptions & { trace?: RiverTracer; alongside?(drainage: Drainage): Promise<void> } = {},
  ): Promise<RiverMap> {
    const { key, known, input } = await this.withDrainage(async (drainage) => {
      const key = JSON.stringify([this.drainage?.key, request, pick(RIVER_PARAMETERS, this.map.state.parameters)]);
      const known = this.rivers?.key === key ? this.rivers.value : undefined;
      const input = known ? undefined : await this.riverMapInput(drainage, request);
      await alongside?.(drainage);
      return { key, known, input };
    }, job);
    this.rivers = { key, value: known ?? (await trace(input as RiverMapInput)) };
    return this.rivers.value;
  }

  private get drainageKey(): string {
    return JSON.stringify([this.version, pick(DRAIN_PARAMETERS, this.map.state.parameters)]);
  }

  /** Takes the drainage out of the cache if it still holds once earlier work is done, and else works it out. */
  private async current(job: JobOptions): Promise<{ key: string; value: Drainage }> {
    const { map } = this;
    if (this.drainage)
      await map.queue.betweenSteps(async () => this.drainage?.key === this.drainageKey || this.release());
    const cached = this.drainage;
    this.drainage = undefined;
    if (cached) {
      cached.value.network.signal = AbortSignal.any([map.queue.signal, ...(job.signal ? [job.signal] : [])]);
      return cached;
    }
    let key = '';
    const onCopy = (): void => {
      key = this.drainageKey;
    };
    const value = await drainMap(map, this.scheduler, 'yearly', { ...job, onCopy });
    return { key, value };
  }
}
