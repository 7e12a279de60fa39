import type { Field } from '../compute/field.ts';
import { type JobOptions, Scheduler, type SchedulerOptions } from '../compute/scheduler.ts';
import { shown } from '../core/arguments.ts';
import { InputError } from '../core/errors.ts';
import { isLarge, isWhole, type Rect, sharedRect, wholeRect } from '../core/grid.ts';
import { WATER_UNITS_PER_M } from '../domain/cells.ts';
import { copySurface } from '../drainage/surface.ts';
import { pourSprings } from '../landforms/brushes/springs.ts';
import { keepFlows } from '../processes/fields.ts';
import type { Simulation, StepRouting } from '../processes/process.ts';
import { RIM } from '../processes/storm/rim.ts';
import type { MapContext } from './context.ts';
import type { TerrainParameters } from './parameters.ts';
import type { TerrainProcess } from './processes.ts';
import type { Products } from './products.ts';
import { regionRimTable } from './region-rim.ts';
import { rainfallOn } from './routing.ts';
import { freeWorkingMemory, layerField, type MapState, uploadPaint } from './state.ts';
import { rimTable } from './window-rim.ts';

/** Its rim does not erode, so a smaller window has next to nothing inside. */
const MIN_WINDOW_CELLS = 8;

/** What the flow across a window's rim follows from, apart from the run itself. */
function rimKeyOf({ edits, parameters: { edges, sea, seaLevelM } }: MapState): string {
  return `${[edits, edges, sea, seaLevelM]}`;
}

/** Runs processes on a map, a whole step at a time. */
export class Stepper {
  /** Runs the passes of a step, which brushes may interrupt. */
  readonly scheduler: Scheduler;
  private readonly routing: StepRouting;
  private rim?: { readonly key: string; readonly field: Field<'rgba32float'> };
  private edges?: { readonly key: string; readonly field?: Field<'rgba32float'> };

  constructor(
    private readonly map: MapContext,
    private readonly products: Products,
    options: SchedulerOptions,
  ) {
    const { state, queue } = map;
    this.scheduler = new Scheduler(state.backend, options);
    this.scheduler.betweenSlices = (admit) => queue.admitSmallEdits(admit);
    const onCopy = new Scheduler(state.backend, options);
    onCopy.betweenSlices = () => queue.admitSmallEdits((_, work) => work().then(() => true));
    this.routing = {
      uninterrupted: map.scheduler,
      onCopy,
      copyGround: (scope) => copySurface(map.scheduler, scope, state.fields.cells),
      rainfallOn: async (scope, surface) =>
        (await rainfallOn(products.scheduler, scope, surface, { ...state, texels: state.painting.texels })).field,
    };
  }

  get window(): Rect | undefined {
    return this.map.state.window;
  }

  /** Keeps Storm to the part of `window` that is on the map, or with none gives it all of the map again. */
  async confine(window: Rect | undefined): Promise<void> {
    const { state } = this.map;
    const rect = window && sharedRect(window, wholeRect(state.grid));
    if (window && (!rect || Math.min(rect.width, rect.height) < MIN_WINDOW_CELLS)) {
      throw new InputError(`Storm’s window must cover at least ${MIN_WINDOW_CELLS} cells of the map each way.`);
    }
    return this.map.queue.large(() => this.setWindow(rect && !isWhole(state.grid, rect) ? rect : undefined));
  }

  /** Works out anew what flows into the window, if the map has been edited since that was last done. */
  renewRim(): Promise<void> {
    const { state, queue } = this.map;
    return queue.large(async () => {
      if (state.window && this.rim?.key !== rimKeyOf(state)) await this.setWindow(state.window);
    });
  }

  /** Undo takes a run back as one. With `continues`, these steps are part of the one that is going on. */
  async run(process: TerrainProcess, steps: number, job: JobOptions = {}, continues = false): Promise<void> {
    if (!Number.isSafeInteger(steps) || steps < 0) {
      throw new InputError(`${process.label} cannot run ${shown(steps)} steps: it must be a whole number, 0 or more.`);
    }
    const { queue } = this.map;
    for (let done = 1; done <= steps; done++) {
      const step = (): Promise<void> => queue.betweenSteps(() => this.step(process, continues || done > 1));
      job.signal?.throwIfAborted();
      await (this.needsMuchMemory(process) ? queue.large(step) : step());
      job.onProgress?.(done / steps);
    }
    await this.scheduler.finish();
  }

  private async setWindow(window: Rect | undefined): Promise<void> {
    const { state, queue } = this.map;
    const key = rimKeyOf(state);
    this.products.release();
    const table = window && (await rimTable(this.map, this.products.scheduler, window));
    await queue.betweenSteps(async () => {
      if (table) {
        this.rim = { key, field: this.rim?.field ?? (await state.scope.field(RIM)) };
        await state.backend.write(this.rim.field, table);
      }
      state.window = window;
      state.backend.freeBackBuffer(state.fields.cells);
    });
  }

  private async regionRim(): Promise<Field<'rgba32float'> | undefined> {
    const { grid, scope, backend, parameters } = this.map.state;
    if (this.edges?.key !== parameters.edges) {
      const table = regionRimTable(grid, parameters.edges === 'open');
      const field = table && (this.edges?.field ?? (await scope.field(RIM)));
      if (table && field) await backend.write(field, table);
      this.edges = { key: parameters.edges, field };
    }
    return this.edges.field;
  }

  private windowOf(process: TerrainProcess): Rect | undefined {
    return process.water?.windowed ? this.map.state.window : undefined;
  }

  /** A small window needs no second copy of the whole map, so it need not wait for routing to give that back. */
  private needsMuchMemory(process: TerrainProcess): boolean {
    const { grid } = this.map.state;
    const { width, height } = this.windowOf(process) ?? grid;
    return !process.water || (isLarge(grid) && 16 * width * height > grid.width * grid.height);
  }

  private async step(process: TerrainProcess, continues: boolean): Promise<void> {
    const { state, undoHistory } = this.map;
    const { painting, clock } = state;
    const window = this.windowOf(process);
    const rect = window ?? wholeRect(state.grid);
    this.products.invalidate();
    freeWorkingMemory(state, process);
    await keepFlows(state.scope, state.fields, process.water !== undefined);
    const simulation = state.simulations.get(process) ?? (await this.start(process));
    if (!continues) undoHistory.endRun();
    await undoHistory.beforeStep(process, window);
    // Sculpting changes only the uplift in the paint, which a process of water does not read.
    if (!process.water) await uploadPaint(state);
    if (!process.water || painting.uneven) await painting.send(state.backend);
    const springUnits =
      process.water && (await this.pourSprings(rect, process.water.usualRainM(state.grid, state.scale)));
    const { scheduler, routing } = this;
    try {
      await simulation.step({
        scheduler,
        routing,
        window,
        rim: window ? this.rim?.field : process.water?.windowed ? await this.regionRim() : undefined,
        springUnits,
        parameters: state.parameters,
        painted: painting.uneven,
        masked: painting.masked,
      });
      clock[process.clock[0]]++;
    } finally {
      // A step that ran out of memory may have done its first passes.
      this.map.changed(rect, process);
    }
  }

  private async start(process: TerrainProcess): Promise<Simulation<TerrainParameters>> {
    const { state } = this.map;
    for (const name of Object.keys(process.layers ?? {})) await layerField(state, name);
    const simulation = state.scope.own(process.create(state));
    state.simulations.set(process, simulation);
    return simulation;
  }

  /** Returns what they pour, in water units on one cell. */
  private async pourSprings(area: Rect, rainM: number): Promise<number> {
    const { state, scheduler } = this.map;
    const springs = state.painting.springs.filter(({ place: [x, y] }) =>
      sharedRect(area, { x, y, width: 1, height: 1 }),
    );
    await pourSprings(scheduler, { ...state, counterSet: state.accounts.brushes }, springs, {
      rainM,
      area,
      boundary: state.parameters,
    });
    return springs.reduce((sum, { cells }) => sum + cells * rainM * WATER_UNITS_PER_M, 0);
  }
}
