import type { Backend } from '../../compute/backend.ts';
import type { CounterSet, Field, Sum } from '../../compute/field.ts';
import { call, type Kernel } from '../../compute/pass.ts';
import type { JobOptions, Scheduler } from '../../compute/scheduler.ts';
import { type Scope, scoped } from '../../compute/scope.ts';
import type { Grid } from '../../core/grid.ts';
import { hash } from '../../core/hash.ts';
import { rowAreasOf } from '../../core/row-areas.ts';
import { type MapFields, toGround } from '../../domain/cells.ts';
import type { MapScale } from '../../domain/parameters.ts';
import { discharge } from '../../drainage/discharge.ts';
import { route } from '../../drainage/route.ts';
import { runoff } from '../../drainage/runoff.ts';
import { takeSurface } from '../../drainage/surface.ts';
import { carry } from './carry.ts';
import { type Carving, carveSurface } from './carving.ts';
import { shiftFaces, shiftUniforms, substepsOf, upliftM } from './coefficients.ts';
import { AGES_COUNTERS, type AgesCounter } from './counters.ts';
import { FACE_TABLE, planCreep } from './creep.ts';
import { incise } from './incise.ts';
import type { AgesParameters } from './parameters.ts';
import { rock } from './rock.ts';
import { settle } from './settle.ts';
import { shift } from './shift.ts';

export const AGES_PASSES: readonly Kernel[] = [
  shift,
  takeSurface,
  route,
  runoff,
  discharge,
  rock,
  incise,
  carry,
  settle,
];

/** What runs the parts of a step. */
export interface AgesRunners extends JobOptions {
  /** For passes that must not be interrupted by an edit. */
  readonly scheduler: Scheduler;
  /** For the last routing and cutting, which work on a copy of the ground, and for putting that into the cells. */
  readonly carver?: Scheduler;
  readonly settler?: Scheduler;
  /** Takes the ground out of the cells. */
  copyGround(scope: Scope): Promise<Field<'r32float'>>;
  /** The paint, with the yearly rain that falls on that ground. */
  paintFor(scope: Scope, surface: Field<'r32float'>): Promise<Field<'rgba32float'>>;
}

/** What Ages keeps beside the map's cells, and the pipeline of a step. */
export class Ages {
  steps = 0;
  years = 0;
  /** How far the strata have been lifted. */
  raisedM = 0;
  /** Whether any ground is protected. */
  masked = false;
  private carriedOff = 0n;
  private readonly counterSet: CounterSet<AgesCounter>;

  constructor(
    private readonly backend: Backend,
    private readonly grid: Grid,
    private readonly scale: MapScale,
    private readonly fields: MapFields,
  ) {
    this.counterSet = backend.createCounterSet(AGES_COUNTERS, rowAreasOf(grid));
  }

  /** Its result follows from the cells, the paint, the parameters and the three figures above, and from nothing else. */
  async step(wanted: AgesParameters, runners: AgesRunners): Promise<void> {
    const { backend, grid, scale } = this;
    const { count, parameters } = substepsOf(wanted);
    for (let left = count - 1; left >= 0; left--) {
      const { scheduler } = runners;
      const { carver = scheduler, settler = scheduler } = left === 0 ? runners : {};
      const seed = hash(this.steps, left, 0);
      await scoped(backend, grid, async (scope) => {
        await this.raise(scheduler, scope, parameters, seed);
        const surface = await runners.copyGround(scope);
        const bedrock = {
          grid,
          scale,
          seed,
          surface,
          raisedM: this.raisedM,
          paint: await runners.paintFor(scope, surface),
        };
        await this.settle(settler, await carveSurface(carver, scope, bedrock, parameters, runners), parameters);
      });
    }
    this.steps++;
    this.years += wanted.yearsPerStep;
  }

  async sums(): Promise<Record<AgesCounter, Sum>> {
    const { carriedOff } = this;
    const { left, ...sums } = await this.counterSet.readSums();
    return { ...sums, left: { units: left.units + carriedOff, volume: left.volume + carriedOff } };
  }

  destroy(): void {
    this.counterSet.destroy();
  }

  private async raise(scheduler: Scheduler, scope: Scope, parameters: AgesParameters, seed: number): Promise<void> {
    const { backend, grid, masked, counterSet } = this;
    const fields = { ...this.fields, faces: await scope.field(FACE_TABLE) };
    const levels = planCreep(grid, parameters.creepM2PerYear * parameters.yearsPerStep);
    for (const [index, level] of levels.entries()) {
      const last = index === levels.length - 1;
      await backend.write(fields.faces, shiftFaces(grid, parameters, level, last));
      for (let done = 0; done < level.calls; done++) {
        const p = shiftUniforms(parameters, level, { last, masked, seed: hash(index, done, seed) });
        await scheduler.run(call(shift, { fields, p, counterSet }));
      }
    }
    this.raisedM += upliftM(parameters);
  }

  private async settle(scheduler: Scheduler, { gains, left }: Carving, parameters: AgesParameters): Promise<void> {
    const p = { soil: toGround(parameters.soilDepthM), masked: Number(this.masked) };
    await scheduler.run(call(settle, { fields: { ...this.fields, gains }, p, counterSet: this.counterSet }));
    this.carriedOff += left;
  }
}
