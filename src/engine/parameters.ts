import { CLIMATE_PARAMETERS } from '../climate/parameters.ts';
import { MAP_PARAMETERS } from '../domain/map-parameters.ts';
import type { Values } from '../domain/parameters.ts';
import { DRAINAGE_PARAMETERS } from '../drainage/parameters.ts';
import { RIVER_PARAMETERS } from '../landforms/rivers/parameters.ts';
import { AGES_PARAMETERS } from '../processes/ages/parameters.ts';
import { SIMPLE_PARAMETERS } from '../processes/simple/parameters.ts';
import { STORM_PARAMETERS } from '../processes/storm/parameters.ts';

/** Every name is unique across the subjects, so `--set` and recipes need no prefix. */
export const TERRAIN_PARAMETERS = {
  ...MAP_PARAMETERS,
  ...STORM_PARAMETERS,
  ...AGES_PARAMETERS,
  ...SIMPLE_PARAMETERS,
  ...DRAINAGE_PARAMETERS,
  ...CLIMATE_PARAMETERS,
  ...RIVER_PARAMETERS,
} as const;

export type TerrainParameters = Values<typeof TERRAIN_PARAMETERS>;
