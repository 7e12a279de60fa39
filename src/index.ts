/** The library. It runs in a browser and, given Dawn's `GPU`, in Node. */
export type { Stroke } from './brushes/stroke.ts';
export type { Backend } from './core/backend.ts';
export { DeviceError, InputError } from './core/errors.ts';
export type { Grid } from './core/grid.ts';
export type { Heightmap } from './core/heightmap.ts';
export type { JobOptions } from './core/scheduler.ts';
export type { Catchment } from './drainage/catchment.ts';
export { type Drainage, drain } from './drainage/drainage.ts';
export type { Lake } from './drainage/lakes.ts';
export type { Reach } from './drainage/rivers.ts';
export { writeGeoTiff } from './formats/geotiff-write.ts';
export { readHeightmap } from './formats/read.ts';
export type { Ledger } from './map/ledger.ts';
export { openBackend } from './map/open-backend.ts';
export type { TerrainParameters } from './map/parameters.ts';
export { Terrain } from './map/terrain.ts';
