/** Work on a map's drainage. It takes long, so it is done aside on a copy of the ground, and brushes do not wait for it. */
import type { BiomeTable } from '../climate/biomes.ts';
import { rainOn } from '../climate/rain.ts';
import { type Field, FLOATS } from '../core/field.ts';
import { meanCellSizeM } from '../core/grid.ts';
import type { MapScale } from '../core/parameters.ts';
import { call } from '../core/pass.ts';
import type { JobOptions, Scheduler } from '../core/scheduler.ts';
import { Scope } from '../core/scope.ts';
import { Drainage, type yearlyWeather } from '../drainage/drainage.ts';
import { Network, routeUniforms, type Weather } from '../drainage/network.ts';
import { takeSurface } from '../drainage/surface.ts';
import { flood, steady } from '../storm/steady.ts';
import type { Editing } from './editor.ts';
import { uploadPaint } from './state.ts';

/** From this size, routing borrows the memory of the cells' second copy, and so takes turns with Storm. */
export const TIGHT_CELLS = 2 ** 22;
/** Ranges change slowly, so the winds are followed anew only this often. */
const AGES_STEPS_PER_CLIMATE = 4;

export interface Routed extends Editing {
  /** Runs the passes of a step, which brushes may interrupt. */
  readonly stepper: Scheduler;
  /** Aborted when the map is destroyed. */
  readonly signal: AbortSignal;
}

/** Its methods must be called one at a time. */
export class Routing {
  constructor(
    private readonly map: Routed,
    readonly scheduler: Scheduler,
    private readonly scale: MapScale,
  ) {}

  get tight(): boolean {
    const { width, height } = this.map.state.grid;
    return width * height >= TIGHT_CELLS;
  }

  async drain(weather: typeof yearlyWeather, biomes: BiomeTable, job: JobOptions): Promise<Drainage> {
    const { state, enqueue } = this.map;
    const scope = new Scope(state.backend, state.grid);
    const signal = AbortSignal.any([this.map.signal, ...(job.signal ? [job.signal] : [])]);
    try {
      const surface = await enqueue(() => this.copyGround(scope));
      await this.blow(surface);
      const { grid, parameters, fields } = state;
      const network = await Network.route(this.scheduler, scope, grid, surface, routeUniforms(parameters), { signal });
      job.onProgress?.(0.7);
      return await Drainage.of(network, {
        parameters,
        scale: this.scale,
        biomes,
        weather: weather(parameters, fields.paint),
      });
    } catch (error) {
      scope.destroy();
      throw error;
    }
  }

  async fillRivers(biomes: BiomeTable, job: JobOptions): Promise<void> {
    const { state, journal, scheduler, enqueue } = this.map;
    const weather = (_: unknown, paint: Weather['paint']): Weather => {
      const { rainMmPerHour, evaporationMmPerHour } = state.parameters;
      return { rain: rainMmPerHour / 3.6e6, evaporation: evaporationMmPerHour / 3.6e6, paint };
    };
    const drainage = await this.drain(weather, biomes, job);
    try {
      const { network, discharge } = drainage;
      const fields = { ...state.fields, ...network.fields, discharge, heads: await network.scope.field(FLOATS) };
      const p = { ...network.p, roughness: state.parameters.roughness, cellSizeM: meanCellSizeM(state.grid) };
      await network.run(call(steady, { fields, p }));
      network.scope.free(discharge);
      await enqueue(async () => {
        await journal.snapshot({ label: 'Fill rivers' });
        await scheduler.run(call(flood, { fields, p: {}, tally: state.history.floods }));
      });
    } finally {
      drainage.destroy();
    }
  }

  async stepAges(scope: Scope): Promise<void> {
    const { state, journal, stepper, enqueue, signal } = this.map;
    const { history, parameters, surface, turns } = await enqueue(async () => {
      await journal.beforeStep('Ages');
      await uploadPaint(state);
      await state.history.ages.raise(stepper, scope, state.parameters);
      return { ...state, turns: journal.turns, surface: await this.copyGround(scope) };
    });
    if (history.ages.steps % AGES_STEPS_PER_CLIMATE === 0) await this.blow(surface);
    const carving = await history.ages.carve(this.scheduler, scope, surface, parameters, { signal });
    await enqueue(async () => {
      // After a reset, an undo or a redo, the ground that was carved is gone.
      if (history === state.history && turns === journal.turns) await history.ages.settle(stepper, carving, parameters);
    });
  }

  private async copyGround(scope: Scope): Promise<Field<'r32float'>> {
    const { state, scheduler } = this.map;
    if (this.tight) state.backend.trim(state.fields.cells);
    const surface = await scope.field(FLOATS);
    await scheduler.run(call(takeSurface, { fields: { ...state.fields, surface }, p: {} }));
    return surface;
  }

  /** Brings the yearly rain up to date with a copy of the ground. */
  private async blow(surface: Field<'r32float'>): Promise<void> {
    const { state, enqueue } = this.map;
    const rain = state.parameters.climate
      ? await rainOn(this.scheduler, state.grid, surface, state.parameters)
      : undefined;
    await enqueue(() => {
      state.history.painting.setRain(rain);
      return uploadPaint(state);
    });
  }
}
