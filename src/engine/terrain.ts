import { type Cartography, checkCartography, type Names } from '../cartography/cartography.ts';
import type { MaterialTable } from '../cartography/materials.ts';
import { type BiomeTable, checkBiomeTable, STANDARD_BIOMES } from '../climate/biomes.ts';
import type { Backend } from '../compute/backend.ts';
import { type JobOptions, Scheduler, type SchedulerOptions } from '../compute/scheduler.ts';
import { Scope } from '../compute/scope.ts';
import { shown } from '../core/arguments.ts';
import { InputError } from '../core/errors.ts';
import { type Grid, isLarge, type Rect, wholeRect } from '../core/grid.ts';
import type { Heightmap } from '../core/heightmap.ts';
import { scaleOf } from '../domain/map-parameters.ts';
import { defaults, type MapScale, withChanges } from '../domain/parameters.ts';
import type { Drainage } from '../drainage/drainage.ts';
import { Painting } from '../landforms/brushes/painting.ts';
import type { Spring } from '../landforms/brushes/springs.ts';
import type { Stamp } from '../landforms/brushes/stamp.ts';
import type { Stroke } from '../landforms/brushes/stroke.ts';
import { NO_WATERWAYS, type Waterways } from '../landforms/rivers/waterways.ts';
import { createFields } from '../processes/fields.ts';
import type { Clock } from '../processes/process.ts';
import { stepSeconds } from '../processes/storm/coefficients.ts';
import { Accounts } from './accounts.ts';
import { CellCopier } from './cell-copier.ts';
import type { MapContext } from './context.ts';
import { Editor } from './editor.ts';
import { fillRivers } from './fill-rivers.ts';
import { type Action, UndoHistory } from './history/undo-history.ts';
import { checkLayers, type Layer, readLayers } from './layers.ts';
import type { Ledger } from './ledger.ts';
import { MapQueue } from './map-queue.ts';
import { TERRAIN_PARAMETERS, type TerrainParameters } from './parameters.ts';
import { newClock, type ProcessName, processNamed } from './processes.ts';
import { Products } from './products.ts';
import { RiverEdits } from './river-edits.ts';
import { setParameters } from './set-parameters.ts';
import { loadStart } from './start.ts';
import { cartographyOf, type MapState, type Start } from './state.ts';
import { Stepper } from './stepper.ts';
import { Evaluator } from './steps/evaluator.ts';
import type { Step } from './steps/step.ts';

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
  /** @internal */
  readonly cartography?: Partial<Cartography>;
  /** The host memory that Undo may use. */
  readonly undoBytes?: number;
  /** @internal In place of the one that follows from the heights. */
  readonly scale?: MapScale;
  /** @internal In place of the map's own ground. */
  readonly start?: Start;
}

function startOf(
  { grid, heights }: Heightmap,
  waterways: Waterways,
  { waterDepths, springs, mask }: InitialState,
): Start {
  return { grid, heights, waterways, waterDepths, paint: { ...(springs && { springs }), ...(mask && { mask }) } };
}

/** A map on a backend, and all that acts on it. Its methods take effect in the order called, between whole steps. */
export class Terrain {
  /** @internal Told which cells have changed, once they have, and whether a step changed them. */
  onChange?: (rect: Rect, stepped?: boolean) => void;
  readonly grid: Grid;
  /** @internal */
  readonly undoHistory: UndoHistory;
  /** @internal */
  readonly editor: Editor;
  /** @internal */
  readonly stepper: Stepper;
  /** @internal */
  readonly products: Products;
  /** @internal */
  readonly rivers: RiverEdits;
  /** @internal */
  readonly evaluator: Evaluator;
  private readonly queue = new MapQueue();
  private readonly context: MapContext;

  private constructor(
    /** @internal */
    readonly state: MapState,
    options: SchedulerOptions,
  ) {
    this.grid = state.grid;
    this.undoHistory = new UndoHistory(state);
    this.context = {
      state,
      queue: this.queue,
      undoHistory: this.undoHistory,
      scheduler: new Scheduler(state.backend, options),
      changed: (rect, process) => {
        this.products.invalidate(rect ?? wholeRect(this.grid));
        this.announce(rect, process);
      },
    };
    this.editor = new Editor(this.context);
    this.products = new Products(this.context, new Scheduler(state.backend, options));
    this.rivers = new RiverEdits(this.context, this.products);
    this.stepper = new Stepper(this.context, this.products, options);
    this.evaluator = new Evaluator(this.context, this.products, options);
  }

  static async create(
    backend: Backend,
    map: Heightmap & { readonly waterways?: Waterways },
    options: TerrainOptions = {},
  ): Promise<Terrain> {
    const { grid, waterways = NO_WATERWAYS } = map;
    const { start = startOf(map, waterways, options) } = options;
    const statistics = await checkLayers(map, options.waterDepths);
    const changed = (scale?: MapScale): TerrainParameters =>
      withChanges(
        TERRAIN_PARAMETERS,
        { ...defaults(TERRAIN_PARAMETERS, scale), ...waterways.style },
        options.parameters ?? {},
      );
    const scale = options.scale ?? scaleOf(grid, statistics, changed());
    const scope = new Scope(backend, grid);
    try {
      const [fields, simulations] = [await createFields(scope, false), new Map()];
      const state: MapState = {
        backend,
        grid,
        scale,
        scope,
        fields,
        layers: {},
        painting: new Painting(grid, fields, scope),
        clock: newClock(),
        simulations,
        accounts: scope.own(new Accounts(backend, grid, fields.cells, simulations)),
        copier: new CellCopier(backend, scope, fields.cells),
        start,
        steps: [],
        parameters: changed(scale),
        waterways,
        biomes: options.biomes ? checkBiomeTable(options.biomes) : STANDARD_BIOMES,
        cartography: checkCartography(options.cartography),
        edits: 0,
        hasVoids: statistics.voids > 0,
      };
      const terrain = new Terrain(state, options);
      terrain.undoBytes = options.undoBytes ?? 0;
      await loadStart(state, terrain.context.scheduler, start, options);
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

  /** @internal How far each process has run. */
  get clock(): Readonly<Clock> {
    return this.state.clock;
  }

  /** @internal How many edits it holds. */
  get edits(): number {
    return this.state.edits;
  }

  /** @internal The springs and the painted fields. */
  get painting(): Pick<Painting, 'springs' | 'paintLayer'> {
    return this.state.painting;
  }

  get parameters(): Readonly<TerrainParameters> {
    return this.state.parameters;
  }

  get biomes(): BiomeTable {
    return this.state.biomes;
  }

  get materials(): MaterialTable {
    return this.state.cartography.materials;
  }

  get names(): Names {
    return this.state.cartography.names;
  }

  /** @internal With all of its painted materials. */
  get cartography(): Cartography {
    return cartographyOf(this.state);
  }

  /** The rivers and deltas that have been built on it, for `mapRivers`. */
  get waterways(): Waterways {
    return this.state.waterways;
  }

  /** Storm steps done so far. */
  get stormSteps(): number {
    return this.state.clock.stormSteps;
  }

  /** The simulated time that one Storm step covers. It follows from the cell size. */
  get stormStepSeconds(): number {
    return stepSeconds(this.grid);
  }

  get agesSteps(): number {
    return this.state.clock.agesSteps;
  }

  /** The time that Ages has covered so far. */
  get agesYears(): number {
    return this.state.clock.agesYears;
  }

  get simpleTicks(): number {
    return this.state.clock.simpleTicks;
  }

  /** All that has been done to the map, in order. */
  get steps(): readonly Step[] {
    return this.state.steps;
  }

  /** Gives the map another list. Only what follows the first difference is done again. If it fails, nothing changes. */
  async setSteps(steps: readonly Step[], job: JobOptions = {}): Promise<void> {
    await this.evaluator.edit(() => steps, { label: 'Edit the steps' }, job);
  }

  async addStep(step: Step, job: JobOptions = {}): Promise<void> {
    await this.evaluator.edit((steps) => [...steps, step], { label: 'Add a step' }, job);
  }

  /** Changes parameters, during a run too. If one is out of range it rejects, and none is changed. */
  set(changes: Partial<TerrainParameters>): Promise<void> {
    return this.setAs({ label: 'Parameters' }, changes);
  }

  /** @internal Changes that are made with one action, one after another, are undone together. */
  setAs(action: Action, changes: Partial<TerrainParameters>): Promise<void> {
    return this.queue.betweenSteps(async () => {
      const { parameters } = this.state;
      const next = withChanges(TERRAIN_PARAMETERS, parameters, changes);
      if (JSON.stringify(next) === JSON.stringify(parameters)) return;
      await this.undoHistory.beforeSettings(action);
      await setParameters(this.context, next);
      // The products know which parameters they depend on.
      this.announce();
    });
  }

  /** Replaces the table of biomes. If it is faulty it rejects, and the old one stays. */
  setBiomes(table: BiomeTable): Promise<void> {
    return this.queue.edit(async () => {
      const { state } = this;
      const biomes = checkBiomeTable(table);
      if (JSON.stringify(biomes) === JSON.stringify(state.biomes)) return;
      await this.undoHistory.beforeSettings({ label: 'Biomes' });
      state.biomes = biomes;
      this.context.changed();
    });
  }

  /** Replaces the table of materials. If it is faulty it rejects, and the old one stays. */
  setMaterials(table: MaterialTable): Promise<void> {
    return this.setCartography({ label: 'Materials' }, { materials: table ?? null });
  }

  setNames(names: Names): Promise<void> {
    return this.setCartography({ label: 'Names' }, { names });
  }

  /** @internal A function is given what the calls before it have left. */
  setCartography(
    action: Action,
    asked: Partial<Cartography> | ((now: Cartography) => Partial<Cartography>),
  ): Promise<void> {
    return this.queue.betweenSteps(async () => {
      const { state } = this;
      const changes = typeof asked === 'function' ? asked(state.cartography) : asked;
      const all = checkCartography(changes);
      const names = Object.keys(changes) as (keyof Cartography)[];
      if (names.every((name) => JSON.stringify(all[name]) === JSON.stringify(state.cartography[name]))) return;
      await this.undoHistory.beforeSettings(action);
      state.cartography = { ...state.cartography, ...Object.fromEntries(names.map((name) => [name, all[name]])) };
      this.announce();
    });
  }

  /** Runs a model. Other calls take their turn between its steps, and cancelling stops it after a whole step. */
  async run(model: ProcessName, steps: number, job: JobOptions = {}): Promise<void> {
    return this.stepper.run(processNamed(model), steps, job);
  }

  runStorm(steps: number, job: JobOptions = {}): Promise<void> {
    return this.run('storm', steps, job);
  }

  /** Runs the teaching model. */
  runSimple(ticks: number, job: JobOptions = {}): Promise<void> {
    return this.run('simple', ticks, job);
  }

  /** Ages dries any standing water. */
  runAges(steps: number, job: JobOptions = {}): Promise<void> {
    return this.run('ages', steps, job);
  }

  /** The drainage of the ground as it is now, under the yearly rain. Destroy it after use, and before the terrain. */
  drain(job: JobOptions = {}): Promise<Drainage> {
    return this.products.takeDrainage(job);
  }

  /** Tops up the rivers and lakes to where Storm's rain would bring them in the end. */
  fillRivers(job: JobOptions = {}): Promise<void> {
    return this.largeWork(() => fillRivers(this.context, this.products.scheduler, job));
  }

  brush(stroke: Stroke): Promise<void> {
    return this.editor.stroke(stroke, { label: stroke.tool }, false);
  }

  /** Presses a picture of heights into the ground. */
  stamp(stamp: Stamp): Promise<void> {
    return this.editor.stamp(stamp);
  }

  /** The host memory that Undo may use. It starts at 0, so nothing can be undone until this is set. */
  get undoBytes(): number {
    return this.undoHistory.budgetBytes;
  }

  set undoBytes(bytes: number) {
    if (typeof bytes !== 'number' || !(bytes >= 0))
      throw new InputError(`undoBytes cannot be ${shown(bytes)}: it must be a number, 0 or more.`);
    this.undoHistory.budgetBytes = bytes;
  }

  /** Takes back the last edit, run or change of parameters. False if there is none. */
  undo(): Promise<boolean> {
    return this.evaluator.undoOrRedo('undo');
  }

  redo(): Promise<boolean> {
    return this.evaluator.undoOrRedo('redo');
  }

  /** Starts again from these heights, dry and unpainted, with no steps and a new ledger. The parameters stay. */
  async reset(heights: Float32Array, waterways = NO_WATERWAYS, initial: InitialState = {}): Promise<void> {
    const { state, grid } = this;
    await this.evaluator.reset(async () => {
      const { voids } = await checkLayers({ grid, heights }, initial.waterDepths);
      state.hasVoids ||= voids > 0;
      const { start, steps } = state;
      const same =
        start.heights === heights && start.waterways === waterways && start.waterDepths === initial.waterDepths;
      if (steps.length === 0 && !start.layers && this.undoHistory.entries.redo.length > 0) {
        const { height } = await readLayers(state.backend, state.fields.cells, ['height']);
        if (height.every((own, cell) => !(Math.abs(own - heights[cell]) > 2 ** -16))) return undefined;
      }
      return same ? start : startOf({ grid, heights }, waterways, initial);
    });
  }

  /** Layers of one moment, in metres, north row first, with NaN in voids. */
  read<L extends Layer>(...layers: L[]): Promise<Record<L, Float32Array>> {
    return this.queue.betweenSteps(() => readLayers(this.state.backend, this.fields.cells, layers, this.state.layers));
  }

  /** @internal Looks at the map between whole steps. */
  inspect<T>(look: (state: MapState) => Promise<T>): Promise<T> {
    return this.queue.betweenSteps(() => look(this.state));
  }

  /** @internal As `inspect`, for a look that copies the cells. A large map has no room for that beside other large work. */
  async inspectWithRoom<T>(look: (state: MapState) => Promise<T>): Promise<T> {
    if (!isLarge(this.grid)) return this.inspect(look);
    await this.state.copier.idle();
    return this.queue.large(() => this.inspect(look));
  }

  ledger(): Promise<Ledger> {
    return this.inspect(({ accounts }) => accounts.ledger(this.context.scheduler));
  }

  /** Frees the map's memory, after the calls made so far. Routing that is under way is given up. */
  async destroy(): Promise<void> {
    await this.queue.close();
    this.undoHistory.clear();
    await this.largeWork(() => this.state.scope.destroy());
  }

  private announce(rect = wholeRect(this.grid), stepped?: object): void {
    for (const [process, simulation] of this.state.simulations) if (process !== stepped) simulation.mapChanged?.();
    this.onChange?.(rect, stepped !== undefined);
  }

  /** It is given the memory that the cached drainage holds. */
  private largeWork(work: () => void | Promise<void>): Promise<void> {
    return this.queue.large(() => {
      this.products.release();
      return work();
    });
  }
}
