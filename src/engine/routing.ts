/** Work on a map's drainage. It takes long, so it is done on a copy of the ground, and brushes do not wait for it. */

import type { ClimateParameters } from '../climate/parameters.ts';
import { rainOn } from '../climate/rain.ts';
import { type Field, FLOATS } from '../compute/field.ts';
import { call } from '../compute/pass.ts';
import type { JobOptions, Scheduler } from '../compute/scheduler.ts';
import { Scope } from '../compute/scope.ts';
import { meanCellSizeM, type Rect, wholeRect } from '../core/grid.ts';
import type { Heightmap } from '../core/heightmap.ts';
import { PAINT, withWinds } from '../domain/paint.ts';
import { type ConditionedNetwork, routeConditioned } from '../drainage/condition.ts';
import { Drainage, yearlyWeather } from '../drainage/drainage.ts';

import { Network, routeUniforms } from '../drainage/network.ts';
import { VOID_HEIGHT } from '../drainage/routes.ts';
import { copySurface } from '../drainage/surface.ts';
import { flood, steady } from '../processes/storm/steady.ts';
import type { EditContext } from './editor.ts';
import { uploadPaint } from './state.ts';

/** From this size, routing borrows the memory of the cells' second copy, and so takes turns with Storm. */
export const LARGE_MAP_CELLS = 2 ** 22;

export interface StepContext extends EditContext {
  /** Runs the passes of a step, which brushes may interrupt. */
  readonly stepper: Scheduler;
  /** Tells of a model's step. */
  stepped(rect: Rect): void;
  /** Aborted when the map is destroyed. */
  readonly signal: AbortSignal;
}

/** The paint of one moment, and the winds that blow over the ground then. */
interface Rainfall {
  readonly paint: Field<'rgba32float'>;
  readonly winds?: Float32Array;
}

/** Its methods must be called one at a time. Draining a map writes nothing to it. */
export class Routing {
  constructor(
    private readonly map: StepContext,
    readonly scheduler: Scheduler,
    /** Lets edits in between its slices. Its passes must not touch the cells. */
    private readonly carver: Scheduler,
  ) {}

  get sharesMemory(): boolean {
    const { width, height } = this.map.state.grid;
    return width * height >= LARGE_MAP_CELLS;
  }

  /** Under the yearly rain, or else under Storm's, which the winds do not change. */
  async drain(rain: 'yearly' | 'storm', job: JobOptions): Promise<Drainage> {
    const { state, enqueue, signal: lifetime } = this.map;
    const { backend, grid, scale } = state;
    const scope = new Scope(backend, grid);
    const signal = AbortSignal.any([lifetime, ...(job.signal ? [job.signal] : [])]);
    try {
      const { surface, parameters, biomes, texels } = await enqueue(async () => ({
        ...state,
        texels: state.models.painting.texels,
        surface: await this.copyGround(scope),
      }));
      const climate = parameters.climate && rain === 'yearly';
      const { paint, winds } = await this.rainfallOn(scope, surface, texels, { ...parameters, climate });
      // The rain is the terrain's, and goes with it.
      const release = (): void => paint.destroy();
      lifetime.addEventListener('abort', release);
      scope.own({ destroy: () => lifetime.removeEventListener('abort', release) });
      // Storm's water runs on the ground as it is.
      const asItIs = rain === 'storm' || (!state.hasVoids && parameters.breachDepthM === 0);
      const { network, crossedVoids }: ConditionedNetwork = asItIs
        ? { network: await Network.route(this.scheduler, scope, grid, surface, routeUniforms(parameters), { signal }) }
        : await routeConditioned(this.scheduler, scope, await this.heightsOf(surface), surface, parameters, { signal });
      job.onProgress?.(0.7);
      const { rainMmPerHour, evaporationMmPerHour } = parameters;
      const weather =
        rain === 'yearly'
          ? yearlyWeather(parameters, paint)
          : { rain: rainMmPerHour / 3.6e6, evaporation: evaporationMmPerHour / 3.6e6, paint };
      return await Drainage.of(network, { parameters, scale, biomes, weather, winds, crossedVoids });
    } catch (error) {
      scope.destroy();
      throw error;
    }
  }

  async fillRivers(job: JobOptions): Promise<void> {
    const { state, undoHistory, scheduler, enqueue } = this.map;
    const drainage = await this.drain('storm', job);
    try {
      const { network, discharge } = drainage;
      const fields = { ...state.fields, ...network.fields, discharge, heads: await network.scope.field(FLOATS) };
      const p = { ...network.p, roughness: state.parameters.roughness, cellSizeM: meanCellSizeM(state.grid) };
      await network.run(call(steady, { fields, p }));
      network.scope.free(discharge);
      await enqueue(() =>
        undoHistory.trackAll({ label: 'Fill rivers' }, () =>
          scheduler.run(call(flood, { fields, p: {}, counterSet: state.models.floods })),
        ),
      );
    } finally {
      drainage.destroy();
    }
  }

  /** The map is held for all of it, so that nothing reads half a step. Only brushes get in. */
  stepAges(): Promise<void> {
    const { state, undoHistory, scheduler, stepper, enqueue } = this.map;
    return enqueue(async () => {
      const { grid, models, parameters } = state;
      await undoHistory.beforeStep('Ages', wholeRect(grid));
      await uploadPaint(state);
      await models.ages.step(parameters, {
        scheduler,
        carver: this.carver,
        settler: stepper,
        copyGround: (scope) => this.copyGround(scope),
        paintFor: async (scope, surface) =>
          (await this.rainfallOn(scope, surface, models.painting.texels, parameters)).paint,
      });
      state.storm.substeps.alert();
      this.map.stepped(wholeRect(grid));
    });
  }

  private async heightsOf(surface: Field<'r32float'>): Promise<Heightmap> {
    const { backend, grid } = this.map.state;
    const heights = await backend.read(surface);
    for (let i = 0; i < heights.length; i++) if (heights[i] === VOID_HEIGHT) heights[i] = NaN;
    return { grid, heights };
  }

  private copyGround(scope: Scope): Promise<Field<'r32float'>> {
    const { state, scheduler } = this.map;
    if (this.sharesMemory) state.backend.trim(state.fields.cells);
    return copySurface(scheduler, scope, state.fields.cells);
  }

  private async rainfallOn(
    scope: Scope,
    surface: Field<'r32float'>,
    texels: Float32Array,
    parameters: ClimateParameters,
  ): Promise<Rainfall> {
    const { backend, grid } = this.map.state;
    const winds = parameters.climate ? await rainOn(this.scheduler, grid, surface, parameters) : undefined;
    const paint = await scope.field(PAINT);
    await backend.write(paint, withWinds(texels, winds));
    return { paint, winds };
  }
}
