import { dab } from '../brushes/dab.ts';
import { checkStroke, isPaintTool, planDab, type Stroke } from '../brushes/stroke.ts';
import { type BiomeTable, checkBiomeTable, STANDARD_BIOMES } from '../climate/biomes.ts';
import { rainOn } from '../climate/rain.ts';
import type { Backend } from '../core/backend.ts';
import { CELLS, type MapFields, toGround } from '../core/cells.ts';
import { InputError } from '../core/errors.ts';
import { type Field, FLOATS } from '../core/field.ts';
import { type Grid, meanCellSizeM, type Rect, wholeRect } from '../core/grid.ts';
import { type Heightmap, heightStatistics } from '../core/heightmap.ts';
import { scaleOf, seaLevel } from '../core/map-parameters.ts';
import { PAINT } from '../core/paint.ts';
import { defaults, type MapScale, withChanges } from '../core/parameters.ts';
import { call } from '../core/pass.ts';
import { Queue } from '../core/queue.ts';
import { type JobOptions, Scheduler, type SchedulerOptions } from '../core/scheduler.ts';
import { Scope, scoped } from '../core/scope.ts';
import { Drainage, yearlyWeather } from '../drainage/drainage.ts';
import { Network, routeUniforms, type Weather } from '../drainage/network.ts';
import { takeSurface } from '../drainage/surface.ts';
import type { Earthworks } from '../rivers/earthworks.ts';
import { NO_WATERWAYS, type Waterways } from '../rivers/waterways.ts';
import { stepSeconds } from '../storm/coefficients.ts';
import { cover } from '../storm/cover.ts';
import { flood, steady } from '../storm/steady.ts';
import { Storm } from '../storm/storm.ts';
import { History } from './history.ts';
import { checkLayers, type Layer, readLayers, writeLayers } from './layers.ts';
import { balance, type Ledger } from './ledger.ts';
import { takeStock } from './measure.ts';
import { TERRAIN_PARAMETERS, type TerrainParameters } from './parameters.ts';
import { applyPatch, worksOn } from './patching.ts';

export interface TerrainOptions extends SchedulerOptions, JobOptions {
  /** Changes to the defaults. */
  readonly parameters?: Partial<TerrainParameters>;
  /** In place of the standard biomes. */
  readonly biomes?: BiomeTable;
  /** Metres of water in each cell at the start. */
  readonly waterDepths?: Float32Array;
}

/** From this size, routing borrows the memory of the cells' second copy, and so takes turns with Storm. */
const TIGHT_CELLS = 2 ** 22;
/** Ranges change slowly, so the winds are followed anew only this often. */
const AGES_STEPS_PER_CLIMATE = 4;

/**
 * A map on a backend, and all that acts on it. Its methods take effect in the order called, between whole steps. Routing
 * takes long, so it works aside on a copy of the ground, and brushes do not wait for it.
 */
export class Terrain {
  /** Told which cells have changed, once they have. */
  onChange?: (rect: Rect) => void;
  private readonly queue = new Queue();
  private readonly aside = new Queue();
  private readonly lifetime = new AbortController();
  private readonly scheduler: Scheduler;
  private readonly asideScheduler: Scheduler;
  private table = STANDARD_BIOMES;
  private built = NO_WATERWAYS;
  private history!: History;

  private constructor(
    private readonly backend: Backend,
    readonly grid: Grid,
    /** @internal */
    readonly scale: MapScale,
    private readonly scope: Scope,
    /** @internal For the view. */
    readonly fields: MapFields,
    private readonly storm: Storm,
    private values: TerrainParameters,
    options: SchedulerOptions,
  ) {
    this.scheduler = new Scheduler(backend, options);
    this.asideScheduler = new Scheduler(backend, options);
  }

  static async create(
    backend: Backend,
    map: Heightmap & { readonly waterways?: Waterways },
    options: TerrainOptions = {},
  ): Promise<Terrain> {
    const { grid, heights, waterways = NO_WATERWAYS } = map;
    checkLayers(map, options.waterDepths);
    const changed = (scale?: MapScale): TerrainParameters =>
      withChanges(
        TERRAIN_PARAMETERS,
        { ...defaults(TERRAIN_PARAMETERS, scale), ...waterways.style },
        options.parameters ?? {},
      );
    const scale = scaleOf(grid, heightStatistics(heights), changed());
    const scope = new Scope(backend, grid);
    try {
      const fields = { cells: await scope.field(CELLS), paint: await scope.field(PAINT) };
      const storm = scope.own(await Storm.create(backend, grid, fields));
      const terrain = new Terrain(backend, grid, scale, scope, fields, storm, changed(scale), options);
      if (options.biomes) terrain.table = checkBiomeTable(options.biomes);
      terrain.built = waterways;
      await terrain.load(heights, options.waterDepths, options);
      return terrain;
    } catch (error) {
      scope.destroy();
      throw error;
    }
  }

  get parameters(): Readonly<TerrainParameters> {
    return this.values;
  }

  get biomes(): BiomeTable {
    return this.table;
  }

  /** The rivers and deltas that have been built on it, for `mapRivers`. */
  get waterways(): Waterways {
    return this.built;
  }

  /** Storm steps done so far. */
  get stormSteps(): number {
    return this.storm.steps;
  }

  /** The simulated time that one Storm step covers. It follows from the cell size. */
  get stormStepSeconds(): number {
    return stepSeconds(this.grid);
  }

  get agesSteps(): number {
    return this.history.ages.steps;
  }

  /** The time that Ages has covered so far. */
  get agesYears(): number {
    return this.history.ages.years;
  }

  /** Changes parameters, during a run too. If one is out of range it rejects, and none is changed. */
  set(changes: Partial<TerrainParameters>): Promise<void> {
    return this.enqueue(async () => {
      const before = this.values;
      this.values = withChanges(TERRAIN_PARAMETERS, before, changes);
      const { soilDepthM } = this.values;
      if (soilDepthM !== before.soilDepthM) await this.addSoil(before.soilDepthM, soilDepthM);
      await this.uploadPaint();
      this.changed();
    });
  }

  /** Replaces the table of biomes. If it is faulty it rejects, and the old one stays. */
  setBiomes(table: BiomeTable): Promise<void> {
    return this.enqueue(async () => {
      this.table = checkBiomeTable(table);
      this.changed();
    });
  }

  /** Runs Storm. Other calls take their turn between its steps, and cancelling stops it after a whole step. */
  runStorm(steps: number, job: JobOptions = {}): Promise<void> {
    const step = (): Promise<void> => this.enqueue(() => this.storm.step(this.scheduler, this.values));
    return this.repeat('Storm', steps, job, this.tight ? () => this.aside.add(step) : step);
  }

  /** Runs Ages, as `runStorm` runs Storm. It dries any standing water. */
  runAges(steps: number, job: JobOptions = {}): Promise<void> {
    const step = async (scope: Scope): Promise<void> => {
      const { history, values, surface } = await this.enqueue(async () => {
        await this.uploadPaint();
        await this.history.ages.raise(this.scheduler, scope, this.values);
        return { history: this.history, values: this.values, surface: await this.copyGround(scope) };
      });
      if (history.ages.steps % AGES_STEPS_PER_CLIMATE === 0) await this.blow(surface);
      const carving = await history.ages.carve(this.asideScheduler, scope, surface, values, this.lifetime);
      await this.enqueue(async () => {
        if (history === this.history) await history.ages.settle(this.scheduler, carving, values);
      });
    };
    return this.repeat('Ages', steps, job, () => this.aside.add(() => scoped(this.backend, this.grid, step)));
  }

  /** The drainage of the ground as it is now, under the yearly rain. Destroy it after use. */
  drain(job: JobOptions = {}): Promise<Drainage> {
    return this.aside.add(() => this.route(yearlyWeather, job));
  }

  /** @internal As `drain`, but the memory is given back before any other large work starts. */
  withDrainage<T>(use: (drainage: Drainage) => Promise<T>, job: JobOptions = {}, weather = yearlyWeather): Promise<T> {
    return this.aside.add(async () => {
      const drainage = await this.route(weather, job);
      return use(drainage).finally(() => drainage.destroy());
    });
  }

  /** Tops up the rivers and lakes to where Storm's rain would bring them in the end. */
  fillRivers(job: JobOptions = {}): Promise<void> {
    const weather = (_: unknown, paint: Weather['paint']): Weather => {
      const [rain, evaporation] = [this.values.rainMmPerHour, this.values.evaporationMmPerHour].map((mm) => mm / 3.6e6);
      return { rain, evaporation, paint };
    };
    const fill = async ({ network, discharge }: Drainage): Promise<void> => {
      const fields = { ...this.fields, ...network.fields, discharge, heads: await network.scope.field(FLOATS) };
      const p = { ...network.p, roughness: this.values.roughness, cellSizeM: meanCellSizeM(this.grid) };
      await network.run(call(steady, { fields, p }));
      network.scope.free(discharge);
      await this.enqueue(() => this.scheduler.run(call(flood, { fields, p: {}, tally: this.history.floods })));
      this.changed();
    };
    return this.withDrainage(fill, job, weather);
  }

  brush(stroke: Stroke): Promise<void> {
    return this.enqueue(async () => {
      checkStroke(stroke);
      const plan = planDab(this.grid, stroke, seaLevel(this.values));
      if (!plan) return;
      this.history.painting.dab(stroke, plan);
      if (isPaintTool(stroke.tool)) await this.uploadPaint();
      else await this.scheduler.run(call(dab, { fields: this.fields, tally: this.history.brushes, ...plan }));
      this.onChange?.(isPaintTool(stroke.tool) ? wholeRect(this.grid) : plan.rect);
    });
  }

  /** @internal Shapes rivers on a copy of the ground. Only if that succeeds is the change made to the map. */
  rework(work: (works: Earthworks) => Promise<Waterways>, signal?: AbortSignal): Promise<void> {
    return this.aside.add(async () => {
      const { backend, grid, values } = this;
      if (this.tight) await this.enqueue(async () => backend.trim(this.fields.cells));
      const { height: heights } = await this.read('height');
      const { works, patch } = worksOn(this.asideScheduler, { grid, heights }, values, signal);
      const waterways = await work(works);
      await this.enqueue(async () => {
        const rect = await applyPatch(backend, this.fields.cells, patch, this.history.earthworks);
        this.built = waterways;
        if (rect) this.onChange?.(rect);
      });
    });
  }

  /** Starts again from these heights, dry and unpainted, with a new ledger. The parameters stay. */
  reset(heights: Float32Array, waterways = NO_WATERWAYS): Promise<void> {
    return this.enqueue(async () => {
      checkLayers({ grid: this.grid, heights });
      const before = this.history;
      this.storm.reset(this.backend);
      await this.load(heights);
      this.built = waterways;
      this.scope.free(before);
      this.changed();
    });
  }

  /** Layers of one moment, in metres, north row first, with NaN in voids. */
  read<L extends Layer>(...layers: L[]): Promise<Record<L, Float32Array>> {
    return this.enqueue(() => readLayers(this.backend, this.fields.cells, layers));
  }

  ledger(): Promise<Ledger> {
    return this.enqueue(async () => {
      const { history } = this;
      const [now, storm, ages, brushes, { flooded }] = await Promise.all([
        takeStock(this.scheduler, this.fields.cells),
        this.storm.tally.read(),
        history.ages.counts(),
        history.brushes.read(),
        history.floods.read(),
      ]);
      return balance(this.grid, {
        initial: history.initial,
        now,
        storm,
        ages,
        brushes,
        flooded,
        earthworks: history.earthworks,
      });
    });
  }

  /** Frees the map's memory, after the calls made so far. Routing that is under way is given up. */
  async destroy(): Promise<void> {
    await this.queue.add(() =>
      this.lifetime.abort(new InputError('This terrain has been destroyed. Create a new one.')),
    );
    await this.aside.add(() => this.scope.destroy());
  }

  private get tight(): boolean {
    return this.grid.width * this.grid.height >= TIGHT_CELLS;
  }

  private changed(): void {
    this.onChange?.(wholeRect(this.grid));
  }

  private enqueue<T>(task: () => Promise<T>): Promise<T> {
    return this.queue.add(() => {
      this.lifetime.signal.throwIfAborted();
      return task();
    });
  }

  private async repeat(model: string, steps: number, job: JobOptions, step: () => Promise<void>): Promise<void> {
    if (!Number.isSafeInteger(steps) || steps < 0) {
      throw new InputError(`${model} cannot run ${steps} steps: it must be a whole number, 0 or more.`);
    }
    for (let done = 1; done <= steps; done++) {
      job.signal?.throwIfAborted();
      await step();
      this.changed();
      job.onProgress?.(done / steps);
    }
    await this.scheduler.finish();
  }

  private async copyGround(scope: Scope): Promise<Field<'r32float'>> {
    if (this.tight) this.backend.trim(this.fields.cells);
    const surface = await scope.field(FLOATS);
    await this.scheduler.run(call(takeSurface, { fields: { ...this.fields, surface }, p: {} }));
    return surface;
  }

  private async route(weather: typeof yearlyWeather, job: JobOptions): Promise<Drainage> {
    const scope = new Scope(this.backend, this.grid);
    const signal = AbortSignal.any([this.lifetime.signal, ...(job.signal ? [job.signal] : [])]);
    try {
      const surface = await this.enqueue(() => this.copyGround(scope));
      await this.blow(surface);
      const { values, scale, biomes } = this;
      const network = await Network.route(this.asideScheduler, scope, this.grid, surface, routeUniforms(values), {
        signal,
      });
      job.onProgress?.(0.7);
      return await Drainage.of(network, {
        parameters: values,
        scale,
        biomes,
        weather: weather(values, this.fields.paint),
      });
    } catch (error) {
      scope.destroy();
      throw error;
    }
  }

  /** Brings the yearly rain up to date with a copy of the ground. */
  private async blow(surface: Field<'r32float'>): Promise<void> {
    const rain = this.values.climate ? await rainOn(this.asideScheduler, this.grid, surface, this.values) : undefined;
    await this.enqueue(() => {
      this.history.painting.setRain(rain);
      return this.uploadPaint();
    });
  }

  private async load(heights: Float32Array, waterDepths?: Float32Array, job?: JobOptions): Promise<void> {
    const { scheduler, grid, fields } = this;
    await writeLayers(this.backend, fields.cells, heights, waterDepths, job);
    await this.addSoil(0, this.values.soilDepthM);
    const initial = await takeStock(scheduler, fields.cells);
    this.history = this.scope.own(new History(this.backend, { grid, heights }, this.scale, fields, initial));
    await this.uploadPaint();
  }

  private uploadPaint(): Promise<void> {
    const { painting } = this.history;
    this.storm.painted = painting.uneven;
    return painting.upload(this.backend, this.values);
  }

  private addSoil(fromM: number, toM: number): Promise<void> {
    const p = { addedSoil: toGround(toM) - toGround(fromM) };
    return this.scheduler.run(call(cover, { fields: this.fields, p }));
  }
}
