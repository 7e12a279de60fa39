import { CLIMATE_PARAMETERS } from '../climate/parameters.ts';
import { MAP_PARAMETERS } from '../domain/map-parameters.ts';
import type { Values } from '../domain/parameters.ts';
import { DRAINAGE_PARAMETERS } from '../drainage/parameters.ts';
import { RIVER_PARAMETERS } from '../landforms/rivers/parameters.ts';
import { PROCESSES } from '../processes/processes.ts';

type Intersection<Union> = (Union extends unknown ? (each: Union) => void : never) extends (all: infer All) => void
  ? All
  : never;

const PROCESS_PARAMETERS: Intersection<(typeof PROCESSES)[number]['parameters']> = Object.assign(
  {},
  ...PROCESSES.map(({ parameters }) => parameters),
);

/** Every name is unique across the subjects, so `--set` and recipes need no prefix. */
export const TERRAIN_PARAMETERS = {
  ...MAP_PARAMETERS,
  ...PROCESS_PARAMETERS,
  ...DRAINAGE_PARAMETERS,
  ...CLIMATE_PARAMETERS,
  ...RIVER_PARAMETERS,
} as const;

export type TerrainParameters = Values<typeof TERRAIN_PARAMETERS>;
