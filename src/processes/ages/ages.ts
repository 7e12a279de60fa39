import type { CounterSet } from '../../compute/field.ts';
import { call } from '../../compute/pass.ts';
import { Pool } from '../../compute/pool.ts';
import type { Scheduler } from '../../compute/scheduler.ts';
import { type Scope, scoped } from '../../compute/scope.ts';
import { isLarge } from '../../core/grid.ts';
import { hash } from '../../core/hash.ts';
import { rowAreasOf } from '../../core/row-areas.ts';
import { toGround } from '../../domain/cells.ts';
import { type Flows, minus, plus } from '../../domain/flows.ts';
import type { ProcessMap, Simulation, StepInputs } from '../process.ts';
import { CARRY_COUNTERS, LOAD_BITS } from './carry.ts';
import { carveSurface } from './carving.ts';
import { shiftFaces, shiftUniforms, substepsOf, upliftM } from './coefficients.ts';
import { AGES_COUNTERS, type AgesCounter } from './counters.ts';
import { FACE_TABLE, planCreep } from './creep.ts';
import type { AgesParameters } from './parameters.ts';
import { settle } from './settle.ts';
import { upliftAndCreep } from './uplift-creep.ts';

/** Strips copy the cells twice, so more calls than this are given a whole second copy instead. */
const MAX_CALLS_IN_STRIPS = 4;

/** The counters of Ages, and the pipeline of a step. */
export class Ages implements Simulation<AgesParameters> {
  private pool?: Pool;
  private readonly carried: CounterSet<(typeof CARRY_COUNTERS)[number]>;
  private readonly counterSet: CounterSet<AgesCounter>;

  constructor(private readonly map: ProcessMap) {
    this.counterSet = map.backend.createCounterSet(AGES_COUNTERS, rowAreasOf(map.grid));
    this.carried = map.backend.createCounterSet(CARRY_COUNTERS);
  }

  /** Its result follows from the cells, the paint, the parameters and the clock, and from nothing else. */
  async step({ parameters: wanted, masked, routing }: StepInputs<AgesParameters>): Promise<void> {
    const { grid, scale, fields, clock } = this.map;
    const { uninterrupted, onCopy } = routing;
    const { count, parameters } = substepsOf(wanted);
    for (let left = count - 1; left >= 0; left--) {
      // An edit may come in only during the last sub-step.
      const carver = left === 0 ? onCopy : uninterrupted;
      const seed = hash(clock.agesSteps, left, 0);
      await this.raise(uninterrupted, parameters, { seed, masked });
      await this.withScope(async (scope) => {
        const surface = await routing.copyGround(scope);
        const rainfall = await routing.rainfallOn(scope, surface);
        const bedrock = {
          grid,
          scale,
          seed,
          surface,
          paint: fields.paint,
          rainfall,
          counterSet: this.carried,
          raisedM: clock.raisedM,
        };
        const gains = await carveSurface(carver, scope, bedrock, parameters);
        const p = { soil: toGround(parameters.soilDepthM), masked: Number(masked) };
        await uninterrupted.run({
          ...call(settle, { fields: { ...fields, gains }, p, counterSet: this.counterSet }),
          inStrips: true,
        });
      });
    }
    clock.agesYears += wanted.yearsPerStep;
  }

  async flows(): Promise<Partial<Flows>> {
    const [sums, { leftLow, leftHigh }] = await Promise.all([this.counterSet.readSums(), this.carried.read()]);
    const carriedOff = leftLow + (leftHigh << BigInt(LOAD_BITS));
    return {
      evaporated: sums.dried,
      uplifted: minus(sums.uplifted, sums.subsided),
      incised: sums.eroded,
      deposited: sums.deposited,
      groundLeft: plus(sums.left, { units: carriedOff, volume: carriedOff }),
      groundResized: sums.resized,
    };
  }

  freeMemory(): void {
    this.pool?.destroy();
    this.pool = undefined;
  }

  destroy(): void {
    this.freeMemory();
    this.carried.destroy();
    this.counterSet.destroy();
  }

  private withScope(work: (scope: Scope) => Promise<void>): Promise<void> {
    const { backend, grid, fields } = this.map;
    if (!this.pool) backend.freeBackBuffer(fields.cells);
    this.pool ??= new Pool(backend);
    return scoped(backend, grid, work, this.pool);
  }

  private async raise(
    scheduler: Scheduler,
    parameters: AgesParameters,
    { seed, masked }: { seed: number; masked: boolean },
  ): Promise<void> {
    const { counterSet } = this;
    const { backend, grid, clock } = this.map;
    const levels = planCreep(grid, parameters.creepM2PerYear * parameters.yearsPerStep);
    const inStrips = levels.reduce((sum, { calls }) => sum + calls, 0) <= MAX_CALLS_IN_STRIPS;
    const makesRoom = !inStrips && isLarge(grid);
    if (makesRoom) this.freeMemory();
    await this.withScope(async (scope) => {
      const fields = { ...this.map.fields, faces: await scope.field(FACE_TABLE) };
      for (const [index, level] of levels.entries()) {
        const last = index === levels.length - 1;
        await backend.write(fields.faces, shiftFaces(grid, parameters, level, last));
        for (let done = 0; done < level.calls; done++) {
          const p = shiftUniforms(parameters, level, { last, masked, seed: hash(index, done, seed) });
          await scheduler.run({ ...call(upliftAndCreep, { fields, p, counterSet }), inStrips });
        }
      }
    });
    if (makesRoom) backend.freeBackBuffer(this.map.fields.cells);
    clock.raisedM += upliftM(parameters);
  }
}
