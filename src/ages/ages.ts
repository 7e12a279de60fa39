import type { Backend } from '../core/backend.ts';
import { type MapFields, toGround } from '../core/cells.ts';
import { type Field, FLOATS, type Tally } from '../core/field.ts';
import type { Grid } from '../core/grid.ts';
import type { MapScale } from '../core/parameters.ts';
import { call, type Kernel } from '../core/pass.ts';
import type { JobOptions, Scheduler } from '../core/scheduler.ts';
import type { Scope } from '../core/scope.ts';
import { discharge } from '../drainage/discharge.ts';
import { createRows, Network, routeUniforms } from '../drainage/network.ts';
import { metresPerSecond } from '../drainage/parameters.ts';
import { route } from '../drainage/route.ts';
import { runoff } from '../drainage/runoff.ts';
import { takeSurface } from '../drainage/surface.ts';
import { CARRY_COUNTERS, carry, GAINS, LOAD_BITS } from './carry.ts';
import { inciseUniforms, rockUniforms, shiftUniforms, upliftM } from './coefficients.ts';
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

/** Each candidate receiver's slope is scaled by up to this much less, anew in each step, which hides the grid. */
export const JITTER = 0.7;

/** What the rivers do to a surface in one step. */
export interface Carving {
  readonly gains: Field<'r32uint'>;
  /** The ground units that they carry off the map. */
  readonly left: bigint;
}

/** What Ages keeps beside the map's cells, and a step in its three parts. Only `raise` and `settle` touch the cells. */
export class Ages {
  steps = 0;
  years = 0;
  private raisedM = 0;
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
    await scheduler.run(call(shift, { fields, p: shiftUniforms(parameters), tally: this.tally }));
    this.raisedM += upliftM(parameters);
  }

  /** `scope` must own `surface`, which is used up. */
  async carve(
    scheduler: Scheduler,
    scope: Scope,
    surface: Field<'r32float'>,
    parameters: AgesParameters,
    job: JobOptions = {},
  ): Promise<Carving> {
    const { grid, scale } = this;
    const { paint } = this.fields;
    const p = routeUniforms(parameters, JITTER, 0);
    const network = await Network.route(scheduler, scope, grid, surface, p, job);
    scope.free(network.fields.filled);
    // Over such times every lake overflows now and then.
    const { discharge } = await network.discharge({
      rain: metresPerSecond(parameters.rainMmPerYear),
      evaporation: 0,
      paint,
    });

    const fields = { ...network.fields, paint, discharge, hardness: await scope.field(FLOATS), change: surface };
    await network.run(call(rock, { fields, p: rockUniforms(grid, scale, parameters, this.raisedM) }));
    await network.run(call(incise, { fields, p: inciseUniforms(grid, scale, parameters) }));
    scope.free(discharge, fields.hardness);

    const gains = await scope.field(GAINS);
    const tally = scope.own(this.backend.createTally(CARRY_COUNTERS));
    await network.run(call(carry, { fields: { ...fields, gains }, p, tally }));
    const { leftLow, leftHigh } = await tally.read();
    scope.free(surface, fields.routes);
    return { gains, left: leftLow + (leftHigh << BigInt(LOAD_BITS)) };
  }

  async settle(scheduler: Scheduler, { gains, left }: Carving, parameters: AgesParameters): Promise<void> {
    const p = { soil: toGround(parameters.soilDepthM) };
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
