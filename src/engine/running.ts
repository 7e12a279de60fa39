import type { JobOptions } from '../compute/scheduler.ts';
import { InputError } from '../core/errors.ts';
import { isWhole, type Rect, sharedRect, wholeRect } from '../core/grid.ts';
import type { Queue } from '../core/queue.ts';
import { WATER_UNITS_PER_M } from '../domain/cells.ts';
import { defaultOf } from '../domain/parameters.ts';
import { pourSprings } from '../landforms/brushes/springs.ts';
import { stepSimple } from '../processes/simple/simple.ts';
import { waterPerStep } from '../processes/storm/coefficients.ts';
import { TERRAIN_PARAMETERS } from './parameters.ts';
import type { Routing, StepContext } from './routing.ts';

/** Its rim is outlets, so a smaller window has next to nothing inside. */
const MIN_WINDOW_CELLS = 8;

/** Runs the erosion models on a map, a whole step at a time. */
export class Running {
  constructor(
    private readonly map: StepContext,
    private readonly routing: Routing,
    /** The queue of work that needs much memory. */
    private readonly largeJobs: Queue,
  ) {}

  /** Keeps Storm to the part of `window` that is on the map, or with none gives it all of the map again. */
  confine(window: Rect | undefined): Promise<void> {
    const { grid, storm, backend, fields } = this.map.state;
    const rect = window && sharedRect(window, wholeRect(grid));
    return this.map.enqueue(async () => {
      if (window && (!rect || Math.min(rect.width, rect.height) < MIN_WINDOW_CELLS)) {
        throw new InputError(`Storm’s window must cover at least ${MIN_WINDOW_CELLS} cells of the map each way.`);
      }
      storm.window = rect && !isWhole(grid, rect) ? rect : undefined;
      backend.trim(fields.cells);
    });
  }

  storm(steps: number, job: JobOptions): Promise<void> {
    const { state, stepper } = this.map;
    const usualRain = defaultOf(TERRAIN_PARAMETERS.rainMmPerHour, state.scale) as number;
    const rainM = waterPerStep(state.grid, usualRain) / WATER_UNITS_PER_M;
    const area = (): Rect => state.storm.window ?? wholeRect(state.grid);
    return this.rain('Storm', steps, job, rainM, area, () => state.storm.step(stepper, state.parameters));
  }

  simple(ticks: number, job: JobOptions): Promise<void> {
    const { state, stepper } = this.map;
    const area = (): Rect => wholeRect(state.grid);
    return this.rain('Simple', ticks, job, TERRAIN_PARAMETERS.rainPerTick.default, area, async () => {
      await stepSimple(stepper, state.storm, state.parameters);
      state.models.simpleTicks++;
    });
  }

  ages(steps: number, job: JobOptions): Promise<void> {
    return this.repeat('Ages', steps, job, () => this.largeJobs.add(() => this.routing.stepAges()));
  }

  /** Runs a model of water, whose usual rain is `rainM` deep a step. */
  private rain(
    model: string,
    steps: number,
    job: JobOptions,
    rainM: number,
    area: () => Rect,
    flow: () => Promise<void>,
  ): Promise<void> {
    const { state, undoHistory, scheduler, enqueue } = this.map;
    const step = (): Promise<void> =>
      enqueue(async () => {
        const rect = area();
        await undoHistory.beforeStep(model, rect);
        const { painting, brushes: counterSet } = state.models;
        const springs = painting.springs.filter(({ place: [x, y] }) => sharedRect(rect, { x, y, width: 1, height: 1 }));
        await pourSprings(scheduler, { ...state, counterSet }, springs, {
          rainM,
          area: rect,
          boundary: state.parameters,
        });
        state.storm.springUnits = springs.reduce((sum, { cells }) => sum + cells * rainM * WATER_UNITS_PER_M, 0);
        await flow();
        this.map.stepped(rect);
      });
    // A window needs no second copy of the whole map, so it need not wait for routing to give that back.
    const waits = (): boolean =>
      this.routing.sharesMemory && 16 * area().width * area().height > state.grid.width * state.grid.height;
    return this.repeat(model, steps, job, () => (waits() ? this.largeJobs.add(step) : step()));
  }

  private async repeat(model: string, steps: number, job: JobOptions, step: () => Promise<void>): Promise<void> {
    if (!Number.isSafeInteger(steps) || steps < 0) {
      throw new InputError(`${model} cannot run ${steps} steps: it must be a whole number, 0 or more.`);
    }
    for (let done = 1; done <= steps; done++) {
      job.signal?.throwIfAborted();
      await step();
      job.onProgress?.(done / steps);
    }
    await this.map.stepper.finish();
  }
}
