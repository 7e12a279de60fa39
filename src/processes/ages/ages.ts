import type { CounterSet } from '../../compute/field.ts';
import { call } from '../../compute/pass.ts';
import type { Scheduler } from '../../compute/scheduler.ts';
import { type Scope, scoped } from '../../compute/scope.ts';
import { hash } from '../../core/hash.ts';
import { rowAreasOf } from '../../core/row-areas.ts';
import { toGround } from '../../domain/cells.ts';
import { type Flows, minus, plus } from '../../domain/flows.ts';
import type { ProcessMap, Simulation, StepInputs } from '../process.ts';
import { carveSurface } from './carving.ts';
import { shiftFaces, shiftUniforms, substepsOf, upliftM } from './coefficients.ts';
import { AGES_COUNTERS, type AgesCounter } from './counters.ts';
import { FACE_TABLE, planCreep } from './creep.ts';
import type { AgesParameters } from './parameters.ts';
import { settle } from './settle.ts';
import { upliftAndCreep } from './uplift-creep.ts';

/** The counters of Ages, and the pipeline of a step. */
export class Ages implements Simulation<AgesParameters> {
  private carriedOff = 0n;
  private readonly counterSet: CounterSet<AgesCounter>;

  constructor(private readonly map: ProcessMap) {
    this.counterSet = map.backend.createCounterSet(AGES_COUNTERS, rowAreasOf(map.grid));
  }

  /** Its result follows from the cells, the paint, the parameters and the clock, and from nothing else. */
  async step({ parameters: wanted, scheduler, masked, routing }: StepInputs<AgesParameters>): Promise<void> {
    const { backend, grid, scale, fields, clock } = this.map;
    const { uninterrupted, onCopy } = routing;
    const { count, parameters } = substepsOf(wanted);
    for (let left = count - 1; left >= 0; left--) {
      // An edit may come in only during the last sub-step.
      const [carver, settler] = left === 0 ? [onCopy, scheduler] : [uninterrupted, uninterrupted];
      const seed = hash(clock.agesSteps, left, 0);
      await scoped(backend, grid, async (scope) => {
        await this.raise(uninterrupted, scope, parameters, { seed, masked });
        const surface = await routing.copyGround(scope);
        const paint = await routing.paintFor(scope, surface);
        const bedrock = { grid, scale, seed, surface, paint, raisedM: clock.raisedM };
        const { gains, left: carriedOff } = await carveSurface(carver, scope, bedrock, parameters);
        const p = { soil: toGround(parameters.soilDepthM), masked: Number(masked) };
        await settler.run(call(settle, { fields: { ...fields, gains }, p, counterSet: this.counterSet }));
        this.carriedOff += carriedOff;
      });
    }
    clock.agesYears += wanted.yearsPerStep;
  }

  async flows(): Promise<Partial<Flows>> {
    const { carriedOff } = this;
    const sums = await this.counterSet.readSums();
    return {
      evaporated: sums.dried,
      uplifted: minus(sums.uplifted, sums.subsided),
      incised: sums.eroded,
      deposited: sums.deposited,
      groundLeft: plus(sums.left, { units: carriedOff, volume: carriedOff }),
      groundResized: sums.resized,
    };
  }

  destroy(): void {
    this.counterSet.destroy();
  }

  private async raise(
    scheduler: Scheduler,
    scope: Scope,
    parameters: AgesParameters,
    { seed, masked }: { seed: number; masked: boolean },
  ): Promise<void> {
    const { counterSet } = this;
    const { backend, grid, clock } = this.map;
    const fields = { ...this.map.fields, faces: await scope.field(FACE_TABLE) };
    const levels = planCreep(grid, parameters.creepM2PerYear * parameters.yearsPerStep);
    for (const [index, level] of levels.entries()) {
      const last = index === levels.length - 1;
      await backend.write(fields.faces, shiftFaces(grid, parameters, level, last));
      for (let done = 0; done < level.calls; done++) {
        const p = shiftUniforms(parameters, level, { last, masked, seed: hash(index, done, seed) });
        await scheduler.run(call(upliftAndCreep, { fields, p, counterSet }));
      }
    }
    clock.raisedM += upliftM(parameters);
  }
}
