import { type Field, FLOATS } from '../../compute/field.ts';
import { call } from '../../compute/pass.ts';
import type { JobOptions, Scheduler } from '../../compute/scheduler.ts';
import type { Scope } from '../../compute/scope.ts';
import type { Grid } from '../../core/grid.ts';
import type { MapScale } from '../../domain/parameters.ts';
import { Network, routeUniforms } from '../../drainage/network.ts';
import { metresPerSecond } from '../../drainage/parameters.ts';
import { CARRY_COUNTERS, carry, GAINS, LOAD_BITS } from './carry.ts';
import { inciseUniforms, rockUniforms } from './coefficients.ts';
import { incise } from './incise.ts';
import type { AgesParameters } from './parameters.ts';
import { rock } from './rock.ts';

/** Each candidate receiver's slope is scaled by up to this much less, anew in each step, which hides the grid. */
export const JITTER = 0.7;

/** What the rivers do to a surface in one step. */
export interface Carving {
  readonly gains: Field<'r32uint'>;
  /** What they carry off the map, in ground units on the cell at its centre. */
  readonly left: bigint;
}

export interface Bedrock {
  readonly grid: Grid;
  readonly scale: MapScale;
  /** The scope must own it, and it is used up. */
  readonly surface: Field<'r32float'>;
  readonly paint: Field<'rgba32float'>;
  /** How far the strata have been lifted. */
  readonly raisedM: number;
  /** For rounding. */
  readonly seed: number;
}

export async function carveSurface(
  scheduler: Scheduler,
  scope: Scope,
  { grid, scale, surface, paint, raisedM, seed }: Bedrock,
  parameters: AgesParameters,
  job: JobOptions = {},
): Promise<Carving> {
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
  await network.run(call(rock, { fields, p: rockUniforms(grid, scale, parameters, raisedM) }));
  await network.run(call(incise, { fields, p: inciseUniforms(grid, scale, parameters, seed) }));
  scope.free(discharge, fields.hardness);

  const gains = await scope.field(GAINS);
  const counterSet = scope.own(scheduler.backend.createCounterSet(CARRY_COUNTERS));
  await network.run(call(carry, { fields: { ...fields, gains }, p, counterSet }));
  const { leftLow, leftHigh } = await counterSet.read();
  scope.free(surface, fields.routes);
  return { gains, left: leftLow + (leftHigh << BigInt(LOAD_BITS)) };
}
