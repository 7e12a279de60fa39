/** Makes the surface that is routed: small inner voids get heights, and depressions are breached if that is asked for. */

import type { Backend } from '../compute/backend.ts';
import type { Field } from '../compute/field.ts';
import { call } from '../compute/pass.ts';
import type { JobOptions, Scheduler } from '../compute/scheduler.ts';
import type { Scope } from '../compute/scope.ts';
import { discard } from '../core/discard.ts';
import { bands, type Size, wholeRect } from '../core/grid.ts';
import type { Heightmap } from '../core/heightmap.ts';
import { fillVoids, findInnerVoids } from '../core/inner-voids.ts';
import { yieldIfDue } from '../core/time-slicer.ts';
import { breachDepressions } from './breach.ts';
import { findClippedBasin, holdsItsWater } from './clipped-basin.ts';
import { Network, routeUniforms } from './network.ts';
import type { DrainageParameters } from './parameters.ts';
import { route } from './route.ts';
import { SMALLEST_FLOAT, VOID_HEIGHT } from './routes.ts';

/** A void of more than this share of the map is likelier to be a sea, or land that was left out, than a gap. */
const MAX_CROSSED_SHARE = 0.02;
const ALWAYS_CROSSED_CELLS = 64;
const STRIP_CELLS = 1 << 19;

/** The cells of each void that water crosses. */
export function crossedVoids(size: Size, heights: Float32Array): Int32Array[] {
  if (!heights.includes(NaN)) return [];
  return findInnerVoids(size, heights, Math.max(ALWAYS_CROSSED_CELLS, MAX_CROSSED_SHARE * heights.length));
}

/** Heights as routing takes them: voids marked, and one kind of zero. */
export async function writeSurface(backend: Backend, surface: Field<'r32float'>, heights: Float32Array): Promise<void> {
  for (const strip of bands(wholeRect(surface), STRIP_CELLS)) {
    await yieldIfDue();
    const values = heights.slice(strip.y * strip.width, (strip.y + strip.height) * strip.width);
    for (let i = 0; i < values.length; i++) {
      if (!(Math.abs(values[i]) >= SMALLEST_FLOAT)) values[i] = Number.isNaN(values[i]) ? VOID_HEIGHT : 0;
    }
    await backend.write(surface, values, strip);
  }
}

export interface ConditionedNetwork {
  readonly network: Network;
  /** The cells of each void that was given heights. */
  readonly crossedVoids?: readonly Int32Array[];
}

/** As `Network.route`, for ground that has voids or is to be breached. It uses `heights` up, and overwrites `surface`. */
export async function routeConditioned(
  scheduler: Scheduler,
  scope: Scope,
  { grid, heights }: Heightmap,
  surface: Field<'r32float'>,
  parameters: DrainageParameters,
  job: JobOptions,
): Promise<ConditionedNetwork> {
  const voids = crossedVoids(grid, heights);
  fillVoids(grid, heights, voids);
  const basin = findClippedBasin(grid, heights, parameters);
  const { breachDepthM } = parameters;
  if (breachDepthM > 0) await breachDepressions(grid, heights, { ...parameters, ...basin }, breachDepthM, job.signal);
  await writeSurface(scheduler.backend, surface, heights);
  const p = routeUniforms(parameters);
  const sealed = basin && { ...p, openEdges: 0, onlyOutlet: basin.outlet };
  const network = await Network.route(scheduler, scope, grid, surface, sealed ?? p, job);
  if (basin && !holdsItsWater(basin, heights, await scheduler.backend.read(network.fields.filled))) {
    await network.run(call(route, { fields: network.fields, p }));
  }
  discard([heights.buffer]);
  return { network, crossedVoids: voids };
}
