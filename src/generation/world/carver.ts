import { rainfall } from '../../climate/rain.ts';
import { type Checks, optimistically } from '../../compute/checks.ts';
import { type Field, type FieldData, type FieldFormat, type FieldType, FLOATS } from '../../compute/field.ts';
import { type Call, call } from '../../compute/pass.ts';
import { Pool } from '../../compute/pool.ts';
import { readSamples, sample } from '../../compute/sample.ts';
import type { Scheduler } from '../../compute/scheduler.ts';
import { type Scope, scoped } from '../../compute/scope.ts';
import type { Grid, Size } from '../../core/grid.ts';
import { seedFrom } from '../../core/hash.ts';
import { type Heightmap, heightStatistics } from '../../core/heightmap.ts';
import { clamp, mix, radians } from '../../core/math.ts';
import { resample } from '../../core/raster.ts';
import { COARSER, PLAN } from '../../domain/lookup.ts';
import type { Boundary } from '../../domain/map-parameters.ts';
import { paintSize, RAINFALL } from '../../domain/paint.ts';
import { Network, routeUniforms } from '../../drainage/network.ts';
import { JITTER } from '../../processes/ages/carving.ts';
import { carve } from './carve.ts';
import type { WorldPlan } from './plan.ts';
import { PRESETS, type Preset } from './presets.ts';
import { type FullRecipe, gridOf } from './recipe.ts';
import { AXES, axesOf, coastOf, enlarge, refine } from './refine.ts';
import { smoothSlopes } from './smooth-slopes.ts';
import { subside } from './subside.ts';

const TALUS_DEG = 46;
/** The first level's peaks are brought to this share of the mountain height. Finer ones add the rest. */
const FIRST_PEAK = 0.72;
const FIRST_GAIN = 7;
/** A map with no sea has its lowest valley at this share of the mountain height. */
const INLAND_BASE = 0.15;

const LAST_DROWNING = 0.12;
/** On a level of up to this many cells, a round costs less than its read-backs would, so it may be done twice. */
const OPTIMISTIC_CELLS = 600 ** 2;

const BENCHES = 7;

/** Turns even slopes into cliffs and benches of unequal height. It always rises, so every stream keeps its course. */
function benched(share: number): number {
  const stepped = (value: number, count: number, depth: number): number =>
    value - (depth * Math.sin(2 * Math.PI * count * value)) / (2 * Math.PI * count);
  return stepped(stepped(share, 2, 0.45), BENCHES, 0.8);
}

type Floats = Field<'r32float'>;

interface Working {
  readonly grid: Grid;
  readonly surface: Floats;
  readonly steepness: Floats;
  readonly rainfall: Floats;
  /** For the rounds of this level. */
  readonly pool: Pool;
}

/** The fields of a world while it is carved. Its scope owns them. Heights are shares of the mountain height. */
export class Carver {
  private readonly preset: Preset;
  private readonly boundary: Boundary;
  private readonly p: { wrap: number; planSize: number[]; seed: number };
  private plans!: Record<'rock' | 'shore', Field<'rgba32float'>>;
  private working?: Working;
  private level = 0;
  /** The coast once it is settled, and how much of its drowning is left for the end. */
  private settled?: { readonly coast: Floats; readonly depth: number };
  private gain = FIRST_GAIN;
  /** On the plate grid, as a multiple of the mean. */
  private rain: Float32Array;

  constructor(
    private readonly scheduler: Scheduler,
    private readonly scope: Scope,
    private readonly recipe: FullRecipe,
    private readonly plan: WorldPlan,
    private readonly signal?: AbortSignal,
  ) {
    const { plateGrid } = plan;
    this.preset = PRESETS[recipe.preset];
    // With closed edges, the land runs on to the border as if the map were cut from a larger one.
    this.boundary = { edges: plateGrid.wrap ? 'wrapped' : 'closed', sea: true, seaLevelM: 0 };
    this.p = {
      wrap: Number(plateGrid.wrap),
      planSize: [plateGrid.width, plateGrid.height],
      seed: seedFrom(recipe.seed),
    };
    this.rain = plateGrid.field(() => 1);
  }

  /** Moves on to a level of this size. */
  async refine({ width, height }: Size): Promise<void> {
    const { plan, scope, working } = this;
    const { plateGrid } = plan;
    const grid = gridOf(this.recipe, width, height);
    this.plans ??= {
      rock: await this.create(PLAN, plateGrid, plan.rock),
      shore: await this.create(PLAN, plateGrid, plan.shore),
    };
    if (working) scope.free(working.steepness, working.rainfall, working.pool);
    const coarser = working?.surface ?? (await this.create(COARSER, plateGrid, plan.start));
    const axes = await this.create(AXES, { width: Math.max(width, height), height: 1 }, axesOf(grid, plateGrid.wrap));
    const [surface, steepness] = [await this.create(FLOATS, grid), await this.create(FLOATS, grid)];
    const coast = this.settled?.coast ?? coarser;
    const p = {
      ...this.p,
      coastSize: [coast.width, coast.height],
      coarserSize: [coarser.width, coarser.height],
      level: this.level++,
      cellsPerUnit: Math.sqrt(width * height),
    };
    await this.run(
      call(this.settled ? enlarge : refine, {
        fields: { ...this.plans, surface, steepness, coarser, coast, axes },
        p,
      }),
    );
    scope.free(coarser, axes);
    this.working = {
      grid,
      surface,
      steepness,
      rainfall: await this.create(RAINFALL, paintSize(grid)),
      pool: scope.own(new Pool(this.scheduler.backend)),
    };
    await this.paintRain();
  }

  /** Routes, carves and smooths the level once. */
  carve(): Promise<void> {
    const { grid, surface, pool } = this.now;
    const { backend } = this.scheduler;
    if (grid.width * grid.height > OPTIMISTIC_CELLS || backend.kind === 'cpu') return this.round();
    const copy = (source: Floats, samples: Floats): Promise<void> =>
      this.run(call(sample, { fields: { samples, source }, p: { sourceSize: [grid.width, grid.height] } }));
    const work = async (scope: Scope): Promise<void> => {
      const before = await scope.field(FLOATS);
      await copy(surface, before);
      await optimistically(
        (checks) => this.round(checks),
        () => copy(before, surface),
      );
    };
    return scoped(backend, grid, work, pool);
  }

  /** Sets the gain by the peaks so far, and the rain by the ranges. Only on the first level, which every size shares. */
  async calibrate(): Promise<void> {
    const { plateGrid } = this.plan;
    const { grid, surface } = this.now;
    const { parameters } = this.recipe;
    const heights = await this.scheduler.backend.read(surface);
    const { max } = heightStatistics(heights);
    if (!this.preset.tableland && max > 0) this.gain *= clamp(FIRST_PEAK / max, 0.4, 2.5);
    const weather = { ...this.boundary, ...parameters, windTurnDeg: 0 };
    const rain = await rainfall(
      grid,
      grid,
      heights.map((height) => (height * parameters.mountainHeightM * FIRST_PEAK) / Math.max(max, 1e-3)),
      weather,
      plateGrid,
    );
    // The climate has shifted over the ages, so it marks the land less than today's rain would.
    this.rain = rain.map(Math.sqrt);
    await this.paintRain();
  }

  /** Drowns most of the coast for good, or finer levels would move it. The rest is left to show their small valleys. */
  async settleCoast(): Promise<void> {
    if (this.settled || this.plan.landShare === 1) return;
    const depth = await this.drowningDepth();
    const surface = await this.sunken(this.scope, (1 - LAST_DROWNING) * depth, 0);
    this.scope.free(this.now.surface);
    this.working = { ...this.now, surface };
    const sides = coastOf({ ...this.now.grid, wrap: this.p.wrap }, await this.scheduler.backend.read(surface));
    this.settled = { coast: await this.create(COARSER, surface, sides), depth: LAST_DROWNING * depth };
  }

  /** The level in metres, with its coast drowned to the plan's share of land and its peak at the mountain height. */
  async heightmap(): Promise<Heightmap> {
    const { backend } = this.scheduler;
    const { landShare } = this.plan;
    const { grid } = this.now;
    const depth = this.settled?.depth ?? (await this.drowningDepth());
    const heights = await scoped(backend, grid, async (scope) => backend.read(await this.sunken(scope, depth, 1)));
    const { mountainHeightM } = this.recipe.parameters;
    const peak = Math.max(heightStatistics(heights).max, 1e-6);
    for (let index = 0; index < heights.length; index++) {
      const share = heights[index] > 0 ? heights[index] / peak : Math.max(heights[index], -1.3);
      const shaped = this.preset.tableland && share > 0 ? benched(share) : share;
      heights[index] = mountainHeightM * (landShare < 1 ? shaped : mix(INLAND_BASE, 1, Math.max(shaped, 0)));
    }
    return { grid, heights };
  }

  private get now(): Working {
    return this.working as Working;
  }

  private async drowningDepth(): Promise<number> {
    const { plateGrid, shore, landShare } = this.plan;
    const samples = await readSamples(this.scheduler, this.now.surface, plateGrid);
    const isLand = (index: number, depth: number): boolean => samples[index] > depth * shore[4 * index + 2];
    return landShare < 1 ? plateGrid.levelFor(landShare, isLand, 0, 1) : 0;
  }

  private async sunken(scope: Scope, depth: number, sagging: number): Promise<Floats> {
    const { grid, surface } = this.now;
    const heights = scope.own(await this.scheduler.backend.createField(FLOATS, grid.width, grid.height));
    await this.run(call(subside, { fields: { ...this.plans, surface, heights }, p: { ...this.p, depth, sagging } }));
    return heights;
  }

  private run(work: Call): Promise<void> {
    return this.scheduler.run(work, { signal: this.signal });
  }

  private paintRain(): Promise<void> {
    const { rainfall } = this.now;
    return this.scheduler.backend.write(rainfall, resample(this.plan.plateGrid, this.rain, rainfall));
  }

  private round(checks?: Checks): Promise<void> {
    const { scheduler, signal, now, recipe } = this;
    const { grid, surface, rainfall, pool } = now;
    const areaM2 = grid.width * grid.cellSizeM[0] * grid.height * grid.cellSizeM[1];
    const work = async (scope: Scope): Promise<void> => {
      const routing = routeUniforms(this.boundary, JITTER, this.p.seed);
      const network = await Network.route(scheduler, scope, grid, surface, routing, { signal, checks });
      scope.free(network.fields.filled);
      const discharge = await network.discharge({ rain: 1 / areaM2, evaporation: 0, rainfall }, checks);
      const fields = { ...network.fields, ...this.plans, surface, steepness: now.steepness, discharge };
      const talus = (Math.tan(radians(TALUS_DEG)) * Math.sqrt(areaM2)) / recipe.parameters.mountainHeightM;
      const { strata, concavity } = this.preset;
      const p = { ...this.p, perM: 1 / Math.sqrt(areaM2), gain: this.gain, talus, strata, concavity };
      await network.run(call(carve, { fields, p }), checks);
      await this.run(call(smoothSlopes, { fields, p }));
    };
    return scoped(scheduler.backend, grid, work, pool);
  }

  private async create<F extends FieldFormat>(
    type: FieldType<F>,
    { width, height }: Size,
    data?: FieldData<F>,
  ): Promise<Field<F>> {
    const { backend } = this.scheduler;
    const field = this.scope.own(await backend.createField(type, width, height));
    if (data) await backend.write(field, data);
    return field;
  }
}
