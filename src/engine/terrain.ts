import { type BiomeTable, checkBiomeTable, STANDARD_BIOMES } from '../climate/biomes.ts';
import type { Backend } from '../compute/backend.ts';
import { call } from '../compute/pass.ts';
import { type JobOptions, Scheduler, type SchedulerOptions } from '../compute/scheduler.ts';
import { Scope } from '../compute/scope.ts';
import { InputError } from '../core/errors.ts';
import { type Grid, type Rect, wholeRect } from '../core/grid.ts';
import { type Heightmap, heightStatistics } from '../core/heightmap.ts';
import { Queue } from '../core/queue.ts';
import { CELLS, toGround } from '../domain/cells.ts';
import { scaleOf } from '../domain/map-parameters.ts';
import { MASK } from '../domain/mask.ts';
import { PAINT } from '../domain/paint.ts';
import { defaults, type MapScale, withChanges } from '../domain/parameters.ts';
import type { Drainage } from '../drainage/drainage.ts';
import type { Spring } from '../landforms/brushes/springs.ts';
import type { Stroke } from '../landforms/brushes/stroke.ts';
import type { Earthworks } from '../landforms/rivers/earthworks.ts';
import { NO_WATERWAYS, type Waterways } from '../landforms/rivers/waterways.ts';
import { stepSeconds } from '../processes/storm/coefficients.ts';
import { cover } from '../processes/storm/cover.ts';
import { Storm } from '../processes/storm/storm.ts';
import { Editor } from './editor.ts';
import { checkLayers, type Layer, readLayers, writeLayers } from './layers.ts';
import type { Ledger } from './ledger.ts';
import { ModelState } from './model-state.ts';
import { TERRAIN_PARAMETERS, type TerrainParameters } from './parameters.ts';
import { applyPatch, maskNewCourses, worksOn } from './patching.ts';
import { Routing, type StepContext } from './routing.ts';
import { Running } from './running.ts';
import { type MapState, uploadPaint } from './state.ts';
import { type Action, UndoHistory } from './undo-history.ts';

/** What a map may start with, apart from its ground. */
export interface InitialState {
  /** Metres of water in each cell. */
  readonly waterDepths?: Float32Array;
  /** @internal */
  readonly springs?: readonly Spring[];
  /** @internal On the paint's grid. */
  readonly mask?: Float32Array;
}

export interface TerrainOptions extends SchedulerOptions, JobOptions, InitialState {
  /** Changes to the defaults. */
  readonly parameters?: Partial<TerrainParameters>;
  /** In place of the standard biomes. */
  readonly biomes?: BiomeTable;
  /** @internal In place of the one that follows from the heights. */
  readonly scale?: MapScale;
}

/** A map on a backend, and all that acts on it. Its methods take effect in the order called, between whole steps. */
export class Terrain {
  /** @internal Told which cells have changed, once they have, and whether a model's step changed them. */
  onChange?: (rect: Rect, stepped?: boolean) => void;
  readonly grid: Grid;
  /** @internal */
  readonly undoHistory: UndoHistory;
  /** @internal */
  readonly editor: Editor;
  /** @internal */
  readonly running: Running;
  private readonly routing: Routing;
  private readonly queue = new Queue();
  private readonly largeJobs = new Queue();
  private readonly lifetime = new AbortController();
  private readonly scheduler: Scheduler;

  private constructor(
    /** @internal */
    readonly state: MapState,
    private readonly scope: Scope,
    options: SchedulerOptions,
  ) {
    this.grid = state.grid;
    this.scheduler = new Scheduler(state.backend, options);
    const stepper = new Scheduler(state.backend, options);
    this.undoHistory = new UndoHistory(state);
    const { scheduler, undoHistory } = this;
    const map: StepContext = {
      state,
      undoHistory,
      scheduler,
      stepper,
      signal: this.lifetime.signal,
      enqueue: (task) => this.enqueue(task),
      changed: (rect) => this.changed(rect),
      stepped: (rect) => this.onChange?.(rect, true),
    };
    this.editor = new Editor(map);
    const carver = new Scheduler(state.backend, options);
    this.routing = new Routing(map, new Scheduler(state.backend, options), carver);
    this.running = new Running(map, this.routing, this.largeJobs);
    stepper.betweenSlices = (admit) => this.editor.editQueue.admitAll(admit);
    carver.betweenSlices = () => this.editor.editQueue.admitAll((_, work) => work().then(() => true));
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
    const scale = options.scale ?? scaleOf(grid, heightStatistics(heights), changed());
    const scope = new Scope(backend, grid);
    try {
      const own = { cells: await scope.field(CELLS), paint: await scope.field(PAINT), mask: await scope.field(MASK) };
      const storm = scope.own(await Storm.create(backend, grid, own));
      const models = scope.own(new ModelState(backend, grid, scale, storm));
      const [parameters, biomes] = [changed(scale), options.biomes ? checkBiomeTable(options.biomes) : STANDARD_BIOMES];
      const state = {
        backend,
        grid,
        scale,
        fields: storm.fields,
        storm,
        models,
        parameters,
        waterways,
        biomes,
        edits: 0,
        hasVoids: false,
      };
      const terrain = new Terrain(state, scope, options);
      await terrain.load(heights, options, options);
      return terrain;
    } catch (error) {
      scope.destroy();
      throw error;
    }
  }

  /** @internal For the view. */
  get fields(): MapState['fields'] {
    return this.state.fields;
  }

  /** @internal */
  get scale(): MapScale {
    return this.state.scale;
  }

  get parameters(): Readonly<TerrainParameters> {
    return this.state.parameters;
  }

  get biomes(): BiomeTable {
    return this.state.biomes;
  }

  /** The rivers and deltas that have been built on it, for `mapRivers`. */
  get waterways(): Waterways {
    return this.state.waterways;
  }

  /** Storm steps done so far. */
  get stormSteps(): number {
    return this.state.storm.steps;
  }

  /** The simulated time that one Storm step covers. It follows from the cell size. */
  get stormStepSeconds(): number {
    return stepSeconds(this.grid);
  }

  get agesSteps(): number {
    return this.state.models.ages.steps;
  }

  /** The time that Ages has covered so far. */
  get agesYears(): number {
    return this.state.models.ages.years;
  }

  get simpleTicks(): number {
    return this.state.models.simpleTicks;
  }

  /** Changes parameters, during a run too. If one is out of range it rejects, and none is changed. */
  set(changes: Partial<TerrainParameters>): Promise<void> {
    return this.enqueue(async () => {
      const { state } = this;
      const before = state.parameters;
      state.parameters = withChanges(TERRAIN_PARAMETERS, before, changes);
      const { soilDepthM } = state.parameters;
      if (soilDepthM !== before.soilDepthM) await this.addSoil(before.soilDepthM, soilDepthM);
      await uploadPaint(state);
      this.changed();
    });
  }

  /** Replaces the table of biomes. If it is faulty it rejects, and the old one stays. */
  setBiomes(table: BiomeTable): Promise<void> {
    return this.editor.editQueue.inTurn(async () => {
      const biomes = checkBiomeTable(table);
      await this.undoHistory.track({ label: 'Biomes' }, [], async () => void Object.assign(this.state, { biomes }));
      this.changed();
    });
  }

  /** Runs Storm. Other calls take their turn between its steps, and cancelling stops it after a whole step. */
  runStorm(steps: number, job: JobOptions = {}): Promise<void> {
    return this.running.storm(steps, job);
  }

  /** Runs the teaching model, as `runStorm` runs Storm. */
  runSimple(ticks: number, job: JobOptions = {}): Promise<void> {
    return this.running.simple(ticks, job);
  }

  /** Runs Ages, as `runStorm` runs Storm. It dries any standing water. */
  runAges(steps: number, job: JobOptions = {}): Promise<void> {
    return this.running.ages(steps, job);
  }

  /** The drainage of the ground as it is now, under the yearly rain. Destroy it after use, and before the terrain. */
  drain(job: JobOptions = {}): Promise<Drainage> {
    return this.largeJobs.add(() => this.routing.drain('yearly', job));
  }

  /** @internal As `drain`, but the memory is given back before any other large work starts. */
  withDrainage<T>(use: (drainage: Drainage) => Promise<T>, job: JobOptions = {}): Promise<T> {
    return this.largeJobs.add(async () => {
      const drainage = await this.routing.drain('yearly', job);
      return use(drainage).finally(() => drainage.destroy());
    });
  }

  /** Tops up the rivers and lakes to where Storm's rain would bring them in the end. */
  fillRivers(job: JobOptions = {}): Promise<void> {
    return this.largeJobs.add(() => this.routing.fillRivers(job)).then(() => this.changed());
  }

  brush(stroke: Stroke): Promise<void> {
    return this.editor.stroke(stroke, { label: stroke.tool }, false);
  }

  /** @internal Shapes rivers on a copy of the ground. Only if that succeeds is the change made to the map. */
  rework(action: Action, work: (works: Earthworks) => Promise<Waterways>, signal?: AbortSignal): Promise<void> {
    return this.largeJobs.add(async () => {
      const { state, grid, undoHistory } = this;
      if (this.routing.sharesMemory) await this.enqueue(async () => state.backend.trim(state.fields.cells));
      const { height: heights } = await this.read('height');
      const { works, patch } = worksOn(this.routing.scheduler, { grid, heights }, state.parameters, signal);
      const waterways = await work(works);
      if (!works.changed && waterways.courses.length === state.waterways.courses.length) return;
      await this.enqueue(async () => {
        const rect = await applyPatch(state, patch, (block, write) => undoHistory.track(action, [block], write));
        maskNewCourses(state, waterways);
        await undoHistory.track(action, [], async () => void Object.assign(state, { waterways }));
        this.changed(rect);
      });
    });
  }

  /** Starts again from these heights, dry and unpainted, with a new ledger. The parameters stay. */
  reset(heights: Float32Array, waterways = NO_WATERWAYS, start: InitialState = {}): Promise<void> {
    return this.editor.editQueue.inTurn(async () => {
      const { state } = this;
      checkLayers({ grid: this.grid, heights }, start.waterDepths);
      await this.undoHistory.trackAll({ label: 'Reset terrain' }, async () => {
        state.storm.reset();
        Object.assign(state.models.ages, { steps: 0, years: 0, raisedM: 0 });
        state.models.simpleTicks = 0;
        Object.assign(state, { waterways, edits: 0 });
        await this.load(heights, start);
      });
      this.changed();
    });
  }

  /** Layers of one moment, in metres, north row first, with NaN in voids. */
  read<L extends Layer>(...layers: L[]): Promise<Record<L, Float32Array>> {
    return this.enqueue(() => readLayers(this.state.backend, this.fields.cells, layers));
  }

  /** @internal Looks at the map between whole steps. */
  inspect<T>(look: (state: MapState) => Promise<T>): Promise<T> {
    return this.enqueue(() => look(this.state));
  }

  ledger(): Promise<Ledger> {
    return this.inspect(({ models }) => models.ledger(this.scheduler));
  }

  /** Frees the map's memory, after the calls made so far. Routing that is under way is given up. */
  async destroy(): Promise<void> {
    await this.queue.add(() =>
      this.lifetime.abort(new InputError('This terrain has been destroyed. Create a new one.')),
    );
    this.undoHistory.clear();
    await this.largeJobs.add(() => this.scope.destroy());
  }

  private changed(rect = wholeRect(this.grid)): void {
    this.state.storm.substeps.alert();
    this.onChange?.(rect);
  }

  private enqueue<T>(task: () => Promise<T>): Promise<T> {
    return this.queue.add(() => {
      this.lifetime.signal.throwIfAborted();
      return task();
    });
  }

  private async load(
    heights: Float32Array,
    { waterDepths, springs = [], mask }: InitialState,
    job?: JobOptions,
  ): Promise<void> {
    this.state.hasVoids ||= heights.includes(NaN);
    const { state, fields } = this;
    await writeLayers(state.backend, fields.cells, heights, waterDepths, job);
    await this.addSoil(0, state.parameters.soilDepthM);
    await state.models.restartLedger(this.scheduler);
    state.models.painting.start(heights, state.parameters.edges === 'wrapped');
    state.models.painting.restore({ springs, ...(mask && { mask }) });
    await uploadPaint(state);
  }

  private addSoil(fromM: number, toM: number): Promise<void> {
    const p = { addedSoil: toGround(toM) - toGround(fromM) };
    return this.scheduler.run(call(cover, { fields: this.fields, p }));
  }
}
