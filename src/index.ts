/** The library. Nothing that is exported here can be taken back. Node's entry is `node/index.ts`. */

export type { Biome, BiomeTable } from './climate/biomes.ts';
export type { Backend } from './compute/backend.ts';
export type { JobOptions } from './compute/scheduler.ts';
export { DeviceError, InputError } from './core/errors.ts';
export type { Grid } from './core/grid.ts';
export type { Heightmap } from './core/heightmap.ts';
export { resample } from './domain/resample.ts';
export type { Catchment } from './drainage/catchment.ts';
export { type Drainage, drain } from './drainage/drainage.ts';
export type { Lake } from './drainage/lakes.ts';
export type { Reach } from './drainage/rivers.ts';
export type { Ledger } from './engine/ledger.ts';
export { openBackend } from './engine/open-backend.ts';
export type { TerrainParameters } from './engine/parameters.ts';
export { Terrain } from './engine/terrain.ts';
export { generate, type World } from './generation/world/generate.ts';
export type { Recipe } from './generation/world/recipe.ts';
export { writeHeightmap } from './io/export/write.ts';
export { writeGeoTiff } from './io/formats/geotiff-write.ts';
export { readHeightmap } from './io/formats/read.ts';
export type { Stroke } from './landforms/brushes/stroke.ts';
export type { Bay } from './landforms/rivers/bays.ts';
export { mapRivers, type River, type RiverMap } from './landforms/rivers/river-map.ts';
export { findBays, type ShapedMap, shapeRivers } from './landforms/rivers/shape.ts';
export type { Site } from './landforms/rivers/sites.ts';
