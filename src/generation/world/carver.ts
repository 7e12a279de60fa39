import { rainfall } from '../../climate/rain.ts';
import { type Checks, optimistically } from '../../compute/checks.ts';
import { type Field, FLOATS } from '../../compute/field.ts';
import { type Call, call } from '../../compute/pass.ts';
import { Pool } from '../../compute/pool.ts';
import { sample } from '../../compute/sample.ts';
import { type Scope, scoped } from '../../compute/scope.ts';
import { type Grid, wholeRect } from '../../core/grid.ts';
import { heightStatistics } from '../../core/heightmap.ts';
import { clamp, radians } from '../../core/math.ts';
import { resample } from '../../core/raster.ts';
import type { Boundary } from '../../domain/map-parameters.ts';
import { paintSize, RAINFALL } from '../../domain/paint.ts';
import { Network, routeUniforms } from '../../drainage/network.ts';
import { JITTER } from '../../processes/ages/carving.ts';
import { createGeometry } from '../refine/refine.ts';
import { carve } from './carve.ts';
import { seat } from './seat.ts';
import { smoothSlopes } from './smooth-slopes.ts';
import type { WorldJob } from './world-job.ts';

/** Young peaks are brought to this share of the mountain height. */
const FIRST_PEAK = 0.72;
/** The size of a province of one rock. */
const PROVINCE_M = 4000;
const FIRST_GAIN = 7;
const YOUNG_TALUS_DEG = 46;
/** The flood plain of a river that drains the whole map reaches this share of its side. */
const PLAIN_WIDTH = 0.022;

type Floats = Field<'r32float'>;

/** How the hillslopes behave in a round. */
export interface Hillslopes {
  /** Where the rock is average. */
  readonly slope: number;
  /** At 0, streams only fill their pits. */
  readonly cutting: number;
  /** Creep fills the valley of a stream with a smaller catchment. */
  readonly valleyM2: number;
  /** How many times the ground is smoothed. It need not be whole. */
  readonly creep: number;
  /** How many times as wide as usual the flood plains are. */
  readonly plains: number;
  /** What is added to the concavity of rivers. */
  readonly flattening: number;
  /** The catchment at which a channel begins, in average rock. */
  readonly headM2?: number;
}

/** Brings ground towards the balance of uplift and rivers, on one of the coarse levels that every size shares. */
export class Carver {
  /** Young ground is in shares of the mountain height. Once it is in metres, this is the height of one share. */
  private metresPerShare?: number;
  private gain = FIRST_GAIN;
  /** On the plate grid, as a multiple of the mean. */
  private rain: Float32Array;
  private boundary: Boundary;
  private level?: { grid: Grid; surface: Floats; steepness: Floats; rainfall: Floats; pool: Pool };
  private levels = 0;

  constructor(private readonly job: WorldJob) {
    const { plateGrid } = job.plan;
    // With closed edges, the land runs on to the border as if the map were cut from a larger one.
    this.boundary = { edges: plateGrid.wrap ? 'wrapped' : 'closed', sea: true, seaLevelM: 0 };
    this.rain = plateGrid.field(() => 1);
  }

  /** For ground that has been multiplied by `factor`, into metres. */
  scale(factor: number): void {
    this.metresPerShare = factor * (this.metresPerShare ?? 1);
  }

  /** Lets rivers leave the map anywhere, and not only at the plan's mouths. */
  openEdges(): void {
    this.boundary = { ...this.boundary, edges: 'open' };
  }

  /** Steep, with a valley in every cell, which lets the rivers find their courses quickly. */
  youngSlopes(grid: Grid): Hillslopes {
    const valleyM2 = 3 * grid.cellSizeM[0] * grid.cellSizeM[1];
    return { slope: Math.tan(radians(YOUNG_TALUS_DEG)), cutting: 1, valleyM2, creep: 0.5, plains: 1, flattening: 0 };
  }

  /** Starts a level from `coarser`, which it frees. The job's scope owns the surface that it gives. */
  async seat(grid: Grid, coarser: Floats, shape: { bumps: number; bend: number; variety: number }): Promise<Floats> {
    const { scope, scheduler, plan, recipe } = this.job;
    const { backend } = scheduler;
    this.release();
    const [surface, steepness] = [await this.job.floats(grid), await this.job.floats(grid)];
    await scoped(backend, grid, async (own) => {
      const geometry = await createGeometry(own, { world: grid, window: wholeRect(grid) }, plan.plateGrid.wrap);
      const p = {
        ...this.job.p,
        ...shape,
        heightM: this.metresPerShare ? recipe.parameters.mountainHeightM : 1,
        coarserSize: [coarser.width, coarser.height],
        level: this.levels++,
        cellsPerUnit: Math.sqrt(grid.width * grid.height),
      };
      await this.run(call(seat, { fields: { ...this.job.plans, ...geometry, surface, steepness, coarser }, p }));
    });
    scope.free(coarser);
    const rainfall = await this.rainOn(scope, grid);
    this.level = { grid, surface, steepness, rainfall, pool: scope.own(new Pool(backend)) };
    return surface;
  }

  /** Routes, carves and smooths the level once. A round costs less than its read-backs would, so it may be done twice. */
  carve(hillslopes: Hillslopes): Promise<void> {
    const { grid, surface, pool } = this.now;
    const { backend } = this.job.scheduler;
    if (backend.kind === 'cpu') return this.round(hillslopes);
    const copy = (source: Floats, samples: Floats): Promise<void> =>
      this.run(call(sample, { fields: { samples, source }, p: { sourceSize: [grid.width, grid.height] } }));
    const work = async (scope: Scope): Promise<void> => {
      const before = await scope.field(FLOATS);
      await copy(surface, before);
      await optimistically(
        (checks) => this.round(hillslopes, checks),
        () => copy(before, surface),
      );
    };
    return scoped(backend, grid, work, pool);
  }

  /** Sets the gain by the peaks so far, and the rain by the ranges. */
  async calibrate(): Promise<void> {
    const { plan, recipe, preset, scheduler, scope } = this.job;
    const { grid, surface } = this.now;
    const heights = await scheduler.backend.read(surface);
    const peak = heightStatistics(heights).max;
    if (!preset.tableland && peak > 0) this.gain *= clamp(FIRST_PEAK / peak, 0.4, 2.5);
    const weather = { ...this.boundary, ...recipe.parameters, windTurnDeg: 0 };
    const raised = heights.map(
      (height) => (height * recipe.parameters.mountainHeightM * FIRST_PEAK) / Math.max(peak, 1e-3),
    );
    // The climate has shifted over the ages, so it marks the land less than today's rain would.
    this.rain = (await rainfall(grid, grid, raised, weather, plan.plateGrid)).map(Math.sqrt);
    scope.free(this.now.rainfall);
    this.now.rainfall = await this.rainOn(scope, grid);
  }

  /** The rain as a multiple of the mean, in a field that `scope` owns. */
  rainOn(scope: Scope, grid: Grid): Promise<Floats> {
    const size = paintSize(grid);
    return scope.filled(RAINFALL, size.width, resample(this.job.plan.plateGrid, this.rain, size));
  }

  /** Frees all of the level but its surface. */
  release(): void {
    if (this.level) this.job.scope.free(this.level.steepness, this.level.rainfall, this.level.pool);
    this.level = undefined;
  }

  private get now(): NonNullable<Carver['level']> {
    return this.level as NonNullable<Carver['level']>;
  }

  private run(work: Call): Promise<void> {
    return this.job.run(work);
  }

  private round(
    { slope, cutting, valleyM2, creep, plains, flattening, headM2 = 0 }: Hillslopes,
    checks?: Checks,
  ): Promise<void> {
    const { scheduler, signal, preset, plans, recipe } = this.job;
    const { metresPerShare } = this;
    const { grid, surface, steepness, rainfall, pool } = this.now;
    const areaM2 = grid.width * grid.cellSizeM[0] * grid.height * grid.cellSizeM[1];
    const smoothings = Math.ceil(creep);
    const p = {
      ...this.job.p,
      heightM: metresPerShare ?? 1,
      perM: 1 / Math.sqrt(areaM2),
      gain: this.gain * (metresPerShare ? preset.uplift : 1),
      talus: (slope * Math.sqrt(areaM2)) / (metresPerShare ?? recipe.parameters.mountainHeightM),
      strata: preset.strata,
      concavity: [preset.concavity[0], preset.concavity[1] + flattening],
      plainWidth: PLAIN_WIDTH * plains,
      cutting,
      head: headM2 / areaM2,
      provinces: grid.cellSizeM[1] / PROVINCE_M,
      valleyCells: valleyM2 / (grid.cellSizeM[0] * grid.cellSizeM[1]),
      levelEdges: Number(!metresPerShare),
      creep: (0.9 * creep) / Math.max(smoothings, 1),
    };
    const work = async (scope: Scope): Promise<void> => {
      const routing = routeUniforms(this.boundary, JITTER, p.seed);
      const network = await Network.route(scheduler, scope, grid, surface, routing, { signal, checks });
      scope.free(network.fields.filled);
      const discharge = await network.discharge({ rain: 1 / areaM2, evaporation: 0, rainfall }, checks);
      const fields = { ...network.fields, ...plans, steepness, discharge };
      await network.run(call(carve, { fields, p }), checks);
      for (let done = 0; done < smoothings; done++) await this.run(call(smoothSlopes, { fields, p }));
    };
    return scoped(scheduler.backend, grid, work, pool);
  }
}
