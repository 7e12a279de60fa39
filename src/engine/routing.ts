/** Routes water over a copy of a map's ground. That takes long, and brushes do not wait for it. It writes nothing to the map. */

import type { ClimateParameters } from '../climate/parameters.ts';
import { rainOn } from '../climate/rain.ts';
import type { Field } from '../compute/field.ts';
import type { JobOptions, Scheduler } from '../compute/scheduler.ts';
import { Scope } from '../compute/scope.ts';
import { isLarge } from '../core/grid.ts';
import type { Heightmap } from '../core/heightmap.ts';
import { RAINFALL, yearlyRainOf } from '../domain/paint.ts';
import { type ConditionedNetwork, routeConditioned } from '../drainage/condition.ts';
import { Drainage, yearlyWeather } from '../drainage/drainage.ts';
import { Network, routeUniforms } from '../drainage/network.ts';
import { VOID_HEIGHT } from '../drainage/routes.ts';
import { copySurface } from '../drainage/surface.ts';
import type { MapContext } from './context.ts';
import { type MapState, makeRoom } from './state.ts';

/** The yearly rain that falls on a surface under the paint's `texels`, on the backend and as its texels, and the winds' part in it. */
export async function rainfallOn(
  scheduler: Scheduler,
  scope: Scope,
  surface: Field<'r32float'>,
  { grid, texels, parameters }: Pick<MapState, 'grid'> & { texels: Float32Array; parameters: ClimateParameters },
): Promise<{ field: Field<'r32float'>; rainfall: Float32Array; winds?: Float32Array }> {
  const winds = parameters.climate ? await rainOn(scheduler, grid, surface, parameters, scope.pool) : undefined;
  const [field, rainfall] = [await scope.field(RAINFALL), yearlyRainOf(texels, grid, winds)];
  await scheduler.backend.write(field, rainfall);
  return { field, rainfall, winds };
}

async function heightsOf({ backend, grid }: MapState, surface: Field<'r32float'>): Promise<Heightmap> {
  const heights = await backend.read(surface);
  for (let i = 0; i < heights.length; i++) if (heights[i] === VOID_HEIGHT) heights[i] = NaN;
  return { grid, heights };
}

/**
 * Under the yearly rain, or else under Storm's, which the winds do not change. It must be called as large work.
 * `onCopy` is told at the moment that the ground is copied.
 */
export async function drainMap(
  map: MapContext,
  scheduler: Scheduler,
  rain: 'yearly' | 'storm',
  job: JobOptions & { onCopy?(): void },
): Promise<Drainage> {
  const { state, queue } = map;
  const { backend, grid, scale } = state;
  const scope = new Scope(backend, grid);
  const signal = AbortSignal.any([queue.signal, ...(job.signal ? [job.signal] : [])]);
  try {
    if (isLarge(grid)) await state.copier.idle();
    const { surface, parameters, biomes, texels } = await queue.betweenSteps(async () => {
      job.onCopy?.();
      makeRoom(state);
      return {
        ...state,
        texels: state.painting.texels,
        surface: await copySurface(map.scheduler, scope, state.fields.cells),
      };
    });
    const climate = parameters.climate && rain === 'yearly';
    const { field, rainfall, winds } = await rainfallOn(scheduler, scope, surface, {
      grid,
      texels,
      parameters: { ...parameters, climate },
    });
    // The rain is the terrain's, and goes with it.
    const release = (): void => field.destroy();
    queue.signal.addEventListener('abort', release);
    scope.own({ destroy: () => queue.signal.removeEventListener('abort', release) });
    // Storm's water runs on the ground as it is.
    const asItIs = rain === 'storm' || (!state.hasVoids && parameters.breachDepthM === 0);
    const { network, crossedVoids }: ConditionedNetwork = asItIs
      ? { network: await Network.route(scheduler, scope, grid, surface, routeUniforms(parameters), { signal }) }
      : await routeConditioned(scheduler, scope, await heightsOf(state, surface), surface, parameters, { signal });
    job.onProgress?.(0.7);
    const { rainMmPerHour, evaporationMmPerHour } = parameters;
    const weather =
      rain === 'yearly'
        ? yearlyWeather(parameters, field)
        : { rain: rainMmPerHour / 3.6e6, evaporation: evaporationMmPerHour / 3.6e6, rainfall: field };
    return await Drainage.of(network, {
      parameters,
      scale,
      biomes,
      weather,
      rainfall,
      winds,
      crossedVoids,
      hasVoids: state.hasVoids,
    });
  } catch (error) {
    scope.destroy();
    throw error;
  }
}
