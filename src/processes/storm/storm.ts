import type { Backend } from '../../compute/backend.ts';
import type { CounterSet, Field, TileActivity } from '../../compute/field.ts';
import { call, type Kernel } from '../../compute/pass.ts';
import type { Scheduler } from '../../compute/scheduler.ts';
import { type Grid, grownRect, type Rect, wholeRect } from '../../core/grid.ts';
import { hash } from '../../core/hash.ts';
import { rowAreasOf } from '../../core/row-areas.ts';
import { type MapFields, WATER_SHIFT } from '../../domain/cells.ts';
import { advance, type StagePass, slump } from './advance.ts';
import { flowUniforms, stageUniforms, surgeUniforms, waterPerStep } from './coefficients.ts';
import { FACES } from './faces.ts';
import { flow } from './flow.ts';
import type { StormParameters } from './parameters.ts';
import { STAGE_COUNTERS, type StageCounter } from './stage.ts';
import { type SubstepCheck, Substeps } from './substeps.ts';
import { TALUS_INTERVAL } from './talus.ts';

/** Storm's passes, each with how often it runs in a step. */
export const STORM_PASSES: readonly (readonly [pass: Kernel, runsPerStep: number])[] = [
  [flow, 1],
  [advance, 1 - 1 / TALUS_INTERVAL],
  [slump, 1 / TALUS_INTERVAL],
];

const MOVING_ONLY = { rain: 0, evaporation: 0, soilRate: 0, rockRate: 0, settleRate: 0 } as const;

/** Hands out a fractional amount a step in whole units, carrying the remainder. */
class FractionCarrier {
  private remainder = 0;

  take(amount: number): number {
    const whole = Math.floor(this.remainder + amount);
    this.remainder += amount - whole;
    return whole;
  }
}

/** The state that Storm keeps beside the map's cells, and the pipeline of a step. */
export class Storm {
  steps = 0;
  /** Whether the paint's hardness or rainfall differs from place to place. */
  painted = false;
  /** Whether any ground is protected. */
  masked = false;
  /** The only cells that take part, if not all do. The rest stand still. */
  window?: Rect;
  /** What springs pour in a step, in water units on one cell. */
  springUnits = 0;
  /** Counts every sub-step, where Undo and Reset turn `steps` back. */
  private tick = 0;
  private slumpedAt = 0;
  /** What the activity was found under. */
  private conditions: readonly unknown[] = [];
  private rain = new FractionCarrier();
  private evaporation = new FractionCarrier();

  private constructor(
    private readonly grid: Grid,
    readonly fields: MapFields & { axisFlow: Field<'r32uint'>; diagonalFlow: Field<'r32uint'> },
    readonly counterSet: CounterSet<StageCounter>,
    readonly substeps: Substeps,
    private readonly activity?: TileActivity,
  ) {}

  static async create(backend: Backend, grid: Grid, map: MapFields): Promise<Storm> {
    await Promise.all(STORM_PASSES.map(([pass]) => backend.prepare(pass)));
    const axisFlow = await backend.createField(FACES, grid.width, grid.height);
    try {
      const diagonalFlow = await backend.createField(FACES, grid.width, grid.height);
      const fields = { ...map, axisFlow, diagonalFlow };
      const counterSet = backend.createCounterSet(STAGE_COUNTERS, rowAreasOf(grid));
      return new Storm(grid, fields, counterSet, new Substeps(backend), backend.createActivity?.(grid));
    } catch (error) {
      axisFlow.destroy();
      throw error;
    }
  }

  async step(
    scheduler: Scheduler,
    parameters: StormParameters,
    passesOf = (fused: StagePass): readonly StagePass[] => [fused],
  ): Promise<void> {
    const { grid, fields, counterSet, window, painted, masked } = this;
    const rect = window ?? wholeRect(grid);
    const conditions = [parameters, window, painted, masked];
    if (conditions.some((now, index) => now !== this.conditions[index])) this.activity?.wake();
    this.conditions = conditions;
    const rainUnits = parameters.raining ? waterPerStep(grid, parameters.rainMmPerHour) : 0;
    const supply = (rainUnits * rect.width * rect.height + this.springUnits) / 2 ** WATER_SHIFT;
    const before = this.substeps.count;
    const look = (): SubstepCheck => ({ fields, rect, p: surgeUniforms(grid, parameters, rect, before) });
    const substeps = await this.substeps.choose(scheduler, look, supply);
    const step = {
      rain: this.rain.take(rainUnits),
      evaporation: this.evaporation.take(waterPerStep(grid, parameters.evaporationMmPerHour)),
      painted: Number(painted),
      masked: Number(masked),
      seed: hash(this.steps, 1, 0),
    };
    const whole = stageUniforms(grid, parameters, step, rect);

    for (let done = 0, left = substeps - 1; left >= 0; done++, left--) {
      const tick = ++this.tick;
      // A window's result is copied back whole, so none of it may be skipped.
      const skipping = window ? undefined : this.activity && { activity: this.activity, tick };
      const flowing = flowUniforms(
        grid,
        parameters,
        hash(this.steps, 0, left),
        rect,
        substeps,
        done ? substeps : before,
      );
      // The faces to the west and north of a window lie outside it, and must be closed.
      await scheduler.run({ ...call(flow, { fields, p: flowing }), rect: grownRect(grid, rect, 1), skipping });
      // All but the last sub-step only move the water and its load.
      const p =
        left > 0
          ? { ...whole, ...MOVING_ONLY, seed: hash(this.steps, 1, left) }
          : { ...whole, capacity: whole.capacity * substeps };
      const slumps = left === 0 && (this.steps + 1) % TALUS_INTERVAL === 0 && parameters.slumping > 0;
      const changedSince = slumps ? this.slumpedAt : undefined;
      for (const pass of passesOf(slumps ? slump : advance)) {
        await scheduler.run({
          ...call(pass, { fields, p, counterSet, rect }),
          skipping: skipping && { ...skipping, changedSince },
        });
      }
      if (slumps) this.slumpedAt = tick;
    }
    this.steps++;
  }

  /** For a map that is dry again. The faces need no clearing: the flow pass zeroes every dry one. */
  reset(): void {
    this.steps = 0;
    this.rain = new FractionCarrier();
    this.evaporation = new FractionCarrier();
  }

  destroy(): void {
    this.fields.axisFlow.destroy();
    this.fields.diagonalFlow.destroy();
    this.counterSet.destroy();
    this.activity?.destroy();
  }
}
