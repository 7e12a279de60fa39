/** The tables of parameters, and the functions that check and parse their values. */

export { CLIMATE_PARAMETERS, type ClimateParameters } from '../climate/parameters.ts';
export { BOUNDARY_PARAMETERS, type Boundary, MAP_PARAMETERS } from '../domain/map-parameters.ts';
export {
  checkValue,
  defaults,
  type NumberParameter,
  numberOrText,
  type Parameter,
  type ParameterTable,
  parseAssignments,
  pick,
  rangeOf,
  type Values,
  withChanges,
} from '../domain/parameters.ts';
export { DRAINAGE_PARAMETERS } from '../drainage/parameters.ts';
export { TERRAIN_PARAMETERS } from '../engine/parameters.ts';
export { LAND_PARAMETERS, WORLD_PARAMETERS, type WorldParameters } from '../generation/world/parameters.ts';
export { NO_SHAPING, RIVER_PARAMETERS, SHAPING_PARAMETERS, SITE_PARAMETERS } from '../landforms/rivers/parameters.ts';
