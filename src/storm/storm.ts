import type { Backend } from '../core/backend.ts';
import type { MapFields } from '../core/cells.ts';
import type { Field, Tally } from '../core/field.ts';
import type { Grid } from '../core/grid.ts';
import { hash } from '../core/hash.ts';
import { call, type Kernel } from '../core/pass.ts';
import type { Scheduler } from '../core/scheduler.ts';
import { advance, type StagePass } from './advance.ts';
import { flowUniforms, stageUniforms, talusUniforms, waterPerStep } from './coefficients.ts';
import { FACES } from './faces.ts';
import { flow } from './flow.ts';
import type { StormParameters } from './parameters.ts';
import { STAGE_COUNTERS, type StageCounter } from './stage.ts';
import { talus } from './talus.ts';

/** Slopes change far more slowly than water moves, so talus runs once in this many steps. */
export const TALUS_INTERVAL = 8;

/** Storm's passes, each with how often it runs in a step. */
export const STORM_PASSES: readonly (readonly [pass: Kernel, runsPerStep: number])[] = [
  [flow, 1],
  [advance, 1],
  [talus, 1 / TALUS_INTERVAL],
];

/** Hands out a fractional amount a step in whole units, carrying the remainder. */
class Trickle {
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
  private rain = new Trickle();
  private evaporation = new Trickle();

  private constructor(
    private readonly grid: Grid,
    readonly fields: MapFields & { axisFlow: Field<'r32uint'>; diagonalFlow: Field<'r32uint'> },
    public tally: Tally<StageCounter>,
  ) {}

  static async create(backend: Backend, grid: Grid, map: MapFields): Promise<Storm> {
    await Promise.all(STORM_PASSES.map(([pass]) => backend.prepare(pass)));
    const axisFlow = await backend.createField(FACES, grid.width, grid.height);
    try {
      const diagonalFlow = await backend.createField(FACES, grid.width, grid.height);
      return new Storm(grid, { ...map, axisFlow, diagonalFlow }, backend.createTally(STAGE_COUNTERS));
    } catch (error) {
      axisFlow.destroy();
      throw error;
    }
  }

  async step(
    scheduler: Scheduler,
    parameters: StormParameters,
    stages: readonly StagePass[] = [advance],
  ): Promise<void> {
    const { grid, fields, tally } = this;
    await scheduler.run(call(flow, { fields, p: flowUniforms(grid, parameters, hash(this.steps, 0, 0)) }));
    const p = stageUniforms(grid, parameters, {
      rain: this.rain.take(parameters.raining ? waterPerStep(grid, parameters.rainMmPerHour) : 0),
      evaporation: this.evaporation.take(waterPerStep(grid, parameters.evaporationMmPerHour)),
      painted: Number(this.painted),
      masked: Number(this.masked),
      seed: hash(this.steps, 1, 0),
    });
    for (const stage of stages) await scheduler.run(call(stage, { fields, p, tally }));
    if ((this.steps + 1) % TALUS_INTERVAL === 0 && parameters.slumping > 0) {
      await scheduler.run(call(talus, { fields, p: talusUniforms(grid, parameters, p.masked) }));
    }
    this.steps++;
  }

  /** For a map that is dry again. The faces need no clearing: the flow pass zeroes every dry one. */
  reset(backend: Backend): void {
    this.steps = 0;
    this.rain = new Trickle();
    this.evaporation = new Trickle();
    this.tally.destroy();
    this.tally = backend.createTally(STAGE_COUNTERS);
  }

  destroy(): void {
    this.fields.axisFlow.destroy();
    this.fields.diagonalFlow.destroy();
    this.tally.destroy();
  }
}
