import type { Grid } from '../core/grid.ts';
import { clamp, radians } from '../core/math.ts';
import type { ClimateParameters } from './parameters.ts';

const LAPSE_C_PER_M = 0.0065;
const METRES_PER_DEGREE = 111_200;
/** The yearly mean at sea level is EQUATOR_C − POLAR_DROP_C × |sin(latitude)|³, which is close to the Earth's. */
export const TEMPERATURE_CONSTANTS = { LAPSE_C_PER_M, EQUATOR_C: 27, POLAR_DROP_C: 46 } as const;

/** The latitudes of the map's north and south edges, in degrees. */
export function latitudesOf(
  { georeference, height, cellSizeM }: Grid,
  { latitudeDeg }: Pick<ClimateParameters, 'latitudeDeg'>,
): [number, number] {
  if (georeference?.frame === 'degrees')
    return [georeference.origin[1], georeference.origin[1] - height * georeference.step[1]];
  const half = (height * cellSizeM[1]) / METRES_PER_DEGREE / 2;
  return [clamp(latitudeDeg + half, -90, 90), clamp(latitudeDeg - half, -90, 90)];
}

/** The height from which the air cools. */
export function baseM({ sea, seaLevelM }: Pick<ClimateParameters, 'sea' | 'seaLevelM'>): number {
  return sea ? seaLevelM : 0;
}

/** The yearly mean. The twin of `shaders/climate/habitat.wgsl`. */
export function temperatureC(latitudeDeg: number, heightM: number, warmingC: number): number {
  const { EQUATOR_C, POLAR_DROP_C } = TEMPERATURE_CONSTANTS;
  return (
    EQUATOR_C +
    warmingC -
    POLAR_DROP_C * Math.abs(Math.sin(radians(latitudeDeg))) ** 3 -
    LAPSE_C_PER_M * Math.max(heightM, 0)
  );
}
