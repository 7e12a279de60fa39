/**
 * What follows from a map and is no part of it: its drainage with its rain and biomes, and its rivers. Each is worked out
 * when it is first asked for, and kept until the map or a parameter that it depends on changes. None writes to the map.
 */

import type { JobOptions, Scheduler } from '../compute/scheduler.ts';
import { bands, type Rect, unionRect, wholeRect } from '../core/grid.ts';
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

const STRIP_CELLS = 1 << 20;

/** The map's own waterways and parameters are added. */
export type RiverRequest = Omit<RiverMapOptions, 'waterways' | 'heights'>;

/** Does the host's share of mapping rivers, which the app gives to a worker. It hands the input's heights back. */
export type RiverTracer = (input: RiverMapInput) => Promise<{ map: RiverMap; heights: Float32Array }>;

const traceHere: RiverTracer = async (input) => ({ map: drawRiverMap(input), heights: input.heights });

function joined(a: Rect | undefined, b: Rect | undefined): Rect | undefined {
  return a && b ? unionRect(a, b) : (a ?? b);
}

export class Products {
  /** Counts the changes to the map. */
  private version = 0;
  private drainage?: { readonly key: string; readonly value: Drainage };
  private rivers?: { readonly key: string; readonly value: RiverMap };
  private inUse = false;
  /** The cells that have changed since the ground was last copied for a drainage. */
  private changed?: Rect;
  /** The heights that the rivers on screen were traced on, and where the latest drainage's differ. */
  private ground: { heights?: Float32Array; stale?: Rect } = {};

  constructor(
    private readonly map: MapContext,
    readonly scheduler: Scheduler,
  ) {}

  /** For any change to the map's cells, paint, rivers or biomes. */
  invalidate(rect?: Rect): void {
    this.changed = joined(this.changed, rect);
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
  riverMapInput(drainage: Drainage, request: RiverRequest = {}, heights?: Float32Array): Promise<RiverMapInput> {
    const { waterways, parameters } = this.map.state;
    return readRiverMapInput(drainage, {
      heights,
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
      trace = traceHere,
      alongside,
      ...job
    }: JobOptions & { trace?: RiverTracer; alongside?(drainage: Drainage): Promise<void> } = {},
  ): Promise<RiverMap> {
    const { key, known, input, ground } = await this.withDrainage(async (drainage) => {
      const key = JSON.stringify([this.drainage?.key, request, pick(RIVER_PARAMETERS, this.map.state.parameters)]);
      const known = this.rivers?.key === key ? this.rivers.value : undefined;
      const kept = !known && request.forDisplay ? await this.takeGround(drainage) : undefined;
      const input = known ? undefined : await this.riverMapInput(drainage, request, kept);
      await alongside?.(drainage);
      return { key, known, input, ground: kept && this.ground };
    }, job);
    if (known) return known;
    const { map, heights } = await trace(input as RiverMapInput);
    if (ground) ground.heights = heights;
    this.rivers = { key, value: map };
    return map;
  }

  /** The drainage's heights, of which only the cells that have changed are read back. */
  private async takeGround(drainage: Drainage): Promise<Float32Array> {
    const { heights, stale } = this.ground;
    this.ground = {};
    // Voids and breaches make the ground that is routed differ far from an edit.
    const conditioned = this.map.state.hasVoids || drainage.parameters.breachDepthM > 0;
    if (conditioned) this.ground.stale = wholeRect(drainage.grid);
    if (!heights || conditioned) return drainage.heights();
    const { fields, scheduler, grid } = drainage.network;
    for (const band of stale ? bands(stale, STRIP_CELLS) : []) {
      const values = await scheduler.backend.read(fields.surface, band);
      for (let row = 0; row < band.height; row++)
        heights.set(values.subarray(row * band.width, (row + 1) * band.width), (band.y + row) * grid.width + band.x);
    }
    return heights;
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
      this.ground.stale = joined(this.ground.stale, this.changed);
      this.changed = undefined;
    };
    const value = await drainMap(map, this.scheduler, 'yearly', { ...job, onCopy });
    return { key, value };
  }
}
