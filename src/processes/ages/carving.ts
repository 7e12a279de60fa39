import { type CounterSet, type Field, FLOATS } from '../../compute/field.ts';
import { call } from '../../compute/pass.ts';
import type { JobOptions, Scheduler } from '../../compute/scheduler.ts';
import type { Scope } from '../../compute/scope.ts';
import type { Grid } from '../../core/grid.ts';
import type { MapScale } from '../../domain/parameters.ts';
import { yearlyWeather } from '../../drainage/drainage.ts';
import { Network, routeUniforms } from '../../drainage/network.ts';
import { type CARRY_COUNTERS, carry, GAINS } from './carry.ts';
import { inciseUniforms, rockUniforms } from './coefficients.ts';
import { incise } from './incise.ts';
import type { AgesParameters } from './parameters.ts';
import { rock } from './rock.ts';
import { SHELF_CALLS, shelf } from './shelf.ts';

/** Each candidate receiver's slope is scaled by up to this much less, anew in each step, which hides the grid. */
export const JITTER = 0.7;

export interface Bedrock {
  readonly grid: Grid;
  readonly scale: MapScale;
  /** The scope must own it, and it is used up. */
  readonly surface: Field<'r32float'>;
  readonly paint: Field<'rgba32float'>;
  readonly rainfall: Field<'r32float'>;
  /** Counts what leaves the map, in ground units on the cell at its centre. */
  readonly counterSet?: CounterSet<(typeof CARRY_COUNTERS)[number]>;
  /** How far the strata have been lifted. */
  readonly raisedM: number;
  /** For rounding. */
  readonly seed: number;
}

/** Gives what each cell gains or loses by the rivers in one step. */
export async function carveSurface(
  scheduler: Scheduler,
  scope: Scope,
  { grid, scale, surface, paint, rainfall, counterSet, raisedM, seed }: Bedrock,
  parameters: AgesParameters,
  job: JobOptions = {},
): Promise<Field<'r32uint'>> {
  const p = routeUniforms(parameters, JITTER, 0);
  const network = await Network.route(scheduler, scope, grid, surface, p, job);
  scope.free(network.fields.filled);
  const discharge = await network.discharge(yearlyWeather(parameters, rainfall));

  const fields = { ...network.fields, paint, discharge, hardness: await scope.field(FLOATS), change: surface };
  await network.run(call(rock, { fields, p: rockUniforms(grid, scale, parameters, raisedM) }));
  await network.run(call(incise, { fields, p: inciseUniforms(grid, scale, parameters, seed) }));
  scope.free(discharge, fields.hardness);

  const gains = await scope.field(GAINS);
  const keptAtSea = parameters.sea && parameters.alluviumPercent > 0 ? Math.round(2.56 * parameters.deltaPercent) : 0;
  await network.run(call(carry, { fields: { ...fields, gains }, p: { ...p, keptAtSea }, counterSet }));
  for (let left = keptAtSea > 0 ? SHELF_CALLS : 0; left > 0; left--)
    await network.run(call(shelf, { fields: { ...fields, gains }, p: { ...p, last: Number(left === 1) }, counterSet }));
  scope.free(surface, fields.routes);
  return gains;
}
