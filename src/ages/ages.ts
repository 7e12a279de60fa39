import type { Backend } from '../core/backend.ts';
import { type MapFields, toGround } from '../core/cells.ts';
import type { Field, Tally } from '../core/field.ts';
import type { Grid } from '../core/grid.ts';
import type { MapScale } from '../core/parameters.ts';
import { call, type Kernel } from '../core/pass.ts';
import type { JobOptions, Scheduler } from '../core/scheduler.ts';
import type { Scope } from '../core/scope.ts';
import { discharge } from '../drainage/discharge.ts';
import { createRows } from '../drainage/network.ts';
import { route } from '../drainage/route.ts';
import { runoff } from '../drainage/runoff.ts';
import { takeSurface } from '../drainage/surface.ts';
import { carry } from './carry.ts';
import { type Carving, carveSurface } from './carving.ts';
import { shiftUniforms, upliftM } from './coefficients.ts';
import { AGES_COUNTERS, type AgesCounter } from './counters.ts';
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

/** What Ages keeps beside the map's cells, and a step in its three parts. Only `raise` and `settle` touch the cells. */
export class Ages {
  steps = 0;
  years = 0;
  /** How far the strata have been lifted. */
  raisedM = 0;
  /** Whether any ground is protected. */
  masked = false;
  private carriedOff = 0n;
  private readonly tally: Tally<AgesCounter>;

  constructor(
    private readonly backend: Backend,
    private readonly grid: Grid,
    private readonly scale: MapScale,
    private readonly fields: MapFields,
  ) {
    this.tally = backend.createTally(AGES_COUNTERS);
  }

  async raise(scheduler: Scheduler, scope: Scope, parameters: AgesParameters): Promise<void> {
    const fields = { ...this.fields, rows: await createRows(this.backend, scope, this.grid) };
    await scheduler.run(call(shift, { fields, p: shiftUniforms(parameters, Number(this.masked)), tally: this.tally }));
    this.raisedM += upliftM(parameters);
  }

  /** `scope` must own `surface`, which is used up. */
  carve(
    scheduler: Scheduler,
    scope: Scope,
    surface: Field<'r32float'>,
    parameters: AgesParameters,
    job: JobOptions = {},
  ): Promise<Carving> {
    const { grid, scale, raisedM } = this;
    return carveSurface(scheduler, scope, { grid, scale, raisedM, surface, paint: this.fields.paint }, parameters, job);
  }

  async settle(scheduler: Scheduler, { gains, left }: Carving, parameters: AgesParameters): Promise<void> {
    const p = { soil: toGround(parameters.soilDepthM), masked: Number(this.masked) };
    await scheduler.run(call(settle, { fields: { ...this.fields, gains }, p, tally: this.tally }));
    this.carriedOff += left;
    this.steps++;
    this.years += parameters.yearsPerStep;
  }

  async counts(): Promise<Record<AgesCounter, bigint>> {
    const counts = await this.tally.read();
    return { ...counts, left: counts.left + this.carriedOff };
  }

  destroy(): void {
    this.tally.destroy();
  }
}
