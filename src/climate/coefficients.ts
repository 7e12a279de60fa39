/** Turns parameters and a map's scale into the uniforms of the climate's passes. */

import type { UniformValues } from '../compute/pass.ts';
import type { Grid } from '../core/grid.ts';
import type { MapScale } from '../domain/parameters.ts';
import { routeUniforms } from '../drainage/network.ts';
import { metresPerSecond, riverDischarge, shoalM } from '../drainage/parameters.ts';
import type { findHabitats } from './habitat.ts';
import type { ClimateParameters } from './parameters.ts';
import type { seepage } from './seepage.ts';
import { baseM, latitudesOf } from './temperature.ts';

/** A river's reach into its banks follows the map, so that it shows on a map of any extent. */
export function seepageUniforms(
  { extentM, reliefM }: Pick<MapScale, 'extentM' | 'reliefM'>,
  parameters: ClimateParameters,
): UniformValues<typeof seepage.uniforms> {
  return {
    ...routeUniforms(parameters),
    riverFlow: (metresPerSecond(1000) * extentM ** 2) / 1000,
    perRiseM: 90 / Math.max(reliefM, 1e-3),
    perLengthM: 160 / extentM,
  };
}

export function habitatUniforms(
  grid: Grid,
  { reliefM }: MapScale,
  parameters: ClimateParameters,
): UniformValues<typeof findHabitats.uniforms> {
  return {
    latitudes: latitudesOf(grid, parameters),
    baseM: baseM(parameters),
    warmingC: parameters.warmingC,
    rainMm: parameters.rainMmPerYear,
    riverFlow: Math.max(riverDischarge(parameters), 1e-18),
    shoalM: shoalM(reliefM),
  };
}
