import { DAB_COUNTERS, type DabCounter, dab } from '../brushes/dab.ts';
import { checkStroke, planDab, type Stroke } from '../brushes/stroke.ts';
import type { Backend } from '../core/backend.ts';
import { CELLS, toGround } from '../core/cells.ts';
import { InputError } from '../core/errors.ts';
import type { Field, Tally } from '../core/field.ts';
import { type Grid, meanCellSizeM, type Rect, wholeRect } from '../core/grid.ts';
import type { Heightmap } from '../core/heightmap.ts';
import { defaults, withChanges } from '../core/parameters.ts';
import { call } from '../core/pass.ts';
import { Queue } from '../core/queue.ts';
import { type JobOptions, Scheduler, type SchedulerOptions } from '../core/scheduler.ts';
import { seaLevel, stepSeconds } from '../storm/coefficients.ts';
import { cover } from '../storm/cover.ts';
import { STORM_PARAMETERS, type StormParameters } from '../storm/parameters.ts';
import { Storm } from '../storm/storm.ts';
import { checkLayers, type Layer, readLayers, writeLayers } from './layers.ts';
import { balance, type Ledger, type Stock } from './ledger.ts';
import { MEASURE_COUNTERS, measure } from './measure.ts';

export interface TerrainOptions extends SchedulerOptions, JobOptions {
  /** Changes to Storm's defaults. */
  readonly storm?: Partial<StormParameters>;
  /** Metres of water in each cell at the start. */
  readonly waterDepths?: Float32Array;
}

/** A map on a backend, and all that acts on it. Its methods take effect in the order called, between whole steps. */
export class Terrain {
  /** Told which cells have changed, once they have. */
  onChange?: (rect: Rect) => void;
  private readonly queue = new Queue();
  private brushTally: Tally<DabCounter>;
  private initial?: Stock;
  private destroyed = false;

  private constructor(
    readonly grid: Grid,
    private readonly scheduler: Scheduler,
    /** @internal For the view. */
    readonly cells: Field<'rgba32uint'>,
    private readonly storm: Storm,
    private parameters: StormParameters,
  ) {
    this.brushTally = scheduler.backend.createTally(DAB_COUNTERS);
  }

  static async create(backend: Backend, map: Heightmap, options: TerrainOptions = {}): Promise<Terrain> {
    const { grid } = map;
    checkLayers(map, options.waterDepths);
    const initial = defaults(STORM_PARAMETERS, meanCellSizeM(grid));
    const parameters = withChanges(STORM_PARAMETERS, initial, options.storm ?? {});
    let owner: { destroy(): unknown } | undefined;
    try {
      const cells = await backend.createField(CELLS, grid.width, grid.height);
      owner = cells;
      const storm = await Storm.create(backend, grid, cells);
      const terrain = new Terrain(grid, new Scheduler(backend, options), cells, storm, parameters);
      owner = terrain;
      await terrain.load(map.heights, options.waterDepths, options);
      return terrain;
    } catch (error) {
      await owner?.destroy();
      throw error;
    }
  }

  get stormParameters(): Readonly<StormParameters> {
    return this.parameters;
  }

  /** Storm steps done so far. */
  get stormSteps(): number {
    return this.storm.steps;
  }

  /** The simulated time that one Storm step covers. It follows from the cell size. */
  get stormStepSeconds(): number {
    return stepSeconds(this.grid);
  }

  /** Changes parameters, during a run too. If one is out of range it rejects, and none is changed. */
  setStorm(changes: Partial<StormParameters>): Promise<void> {
    return this.enqueue(async () => {
      const before = this.parameters;
      this.parameters = withChanges(STORM_PARAMETERS, before, changes);
      const { soilDepthM } = this.parameters;
      if (soilDepthM !== before.soilDepthM) await this.addSoil(before.soilDepthM, soilDepthM);
      this.onChange?.(wholeRect(this.grid));
    });
  }

  /** Runs Storm. Other calls take their turn between its steps, and cancelling stops it after a whole step. */
  async runStorm(steps: number, { signal, onProgress }: JobOptions = {}): Promise<void> {
    if (!Number.isSafeInteger(steps) || steps < 0) {
      throw new InputError(`Storm cannot run ${steps} steps: it must be a whole number, 0 or more.`);
    }
    for (let done = 1; done <= steps; done++) {
      signal?.throwIfAborted();
      await this.enqueue(() => this.storm.step(this.scheduler, this.parameters));
      this.onChange?.(wholeRect(this.grid));
      onProgress?.(done / steps);
    }
    await this.scheduler.finish();
  }

  brush(stroke: Stroke): Promise<void> {
    return this.enqueue(async () => {
      checkStroke(stroke);
      const plan = planDab(this.grid, stroke, seaLevel(this.parameters));
      if (!plan) return;
      await this.scheduler.run(call(dab, { fields: { cells: this.cells }, tally: this.brushTally, ...plan }));
      this.onChange?.(plan.rect);
    });
  }

  /** Starts again from these heights, dry, with a new ledger. The parameters stay. */
  reset(heights: Float32Array): Promise<void> {
    return this.enqueue(async () => {
      checkLayers({ grid: this.grid, heights });
      this.storm.reset(this.scheduler.backend);
      this.brushTally.destroy();
      this.brushTally = this.scheduler.backend.createTally(DAB_COUNTERS);
      await this.load(heights);
      this.onChange?.(wholeRect(this.grid));
    });
  }

  /** Layers of one moment, in metres, north row first, with NaN in voids. */
  read<L extends Layer>(...layers: L[]): Promise<Record<L, Float32Array>> {
    return this.enqueue(() => readLayers(this.scheduler.backend, this.cells, layers));
  }

  ledger(): Promise<Ledger> {
    return this.enqueue(async () => {
      const now = await this.measure();
      const [storm, brushes] = await Promise.all([this.storm.tally.read(), this.brushTally.read()]);
      return balance(this.grid, { initial: this.initial ?? now, now, storm, brushes });
    });
  }

  /** Frees the map's memory, after the calls made so far. */
  destroy(): Promise<void> {
    return this.queue.add(() => {
      this.destroyed = true;
      for (const resource of [this.storm, this.cells, this.brushTally]) resource.destroy();
    });
  }

  private enqueue<T>(task: () => Promise<T>): Promise<T> {
    return this.queue.add(() => {
      if (this.destroyed) throw new InputError('This terrain has been destroyed. Create a new one.');
      return task();
    });
  }

  private async load(heights: Float32Array, waterDepths?: Float32Array, job?: JobOptions): Promise<void> {
    await writeLayers(this.scheduler.backend, this.cells, heights, waterDepths, job);
    await this.addSoil(0, this.parameters.soilDepthM);
    this.initial = await this.measure();
  }

  private addSoil(fromM: number, toM: number): Promise<void> {
    const p = { addedSoil: toGround(toM) - toGround(fromM) };
    return this.scheduler.run(call(cover, { fields: { cells: this.cells }, p }));
  }

  private async measure(): Promise<Stock> {
    const tally = this.scheduler.backend.createTally(MEASURE_COUNTERS);
    try {
      await this.scheduler.run(call(measure, { fields: { cells: this.cells }, p: {}, tally }));
      return await tally.read();
    } finally {
      tally.destroy();
    }
  }
}
