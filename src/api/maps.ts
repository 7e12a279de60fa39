/** The processes, and the readings and the drainage of an open map. */

export {
  type Cartography,
  changesOf,
  checkCartography,
  type NamedPlace,
  PLACE_KINDS,
  readMaterialTable,
  STANDARD_CARTOGRAPHY,
  warningsOf,
} from '../cartography/cartography.ts';
export {
  MAX_MATERIALS,
  QUANTITIES,
  type Quantity,
  type Rule,
  STANDARD_MATERIALS,
  TEXTURES,
  WATERS,
} from '../cartography/materials.ts';
export { findPlaces, namedAt } from '../cartography/places.ts';
export { checkBiomeTable, classesOf, isStandard, readBiomeTable, STANDARD_BIOMES } from '../climate/biomes.ts';
export { paintStride } from '../domain/paint.ts';
export { type ResampleOptions, resampledGrid, sizeWithin } from '../domain/resample.ts';
export { crossedVoids } from '../drainage/condition.ts';
export {
  BIOME_PASSES,
  DRAIN_PARAMETERS,
  DRAINAGE_LAYERS,
  DRAINAGE_PASSES,
  HYDROLOGY_LAYERS,
} from '../drainage/drainage.ts';
export { MAX_SNAP_CELLS } from '../drainage/snap.ts';
export type { DrainageTextures } from '../drainage/textures.ts';
export { DETAIL_PERCENT, type DetailOptions, enlargeWithDetail } from '../engine/detail.ts';
export type { LakeWater } from '../engine/lake-water.ts';
export { ledgerWarnings } from '../engine/ledger.ts';
export { type Column, nearestCell } from '../engine/probe.ts';
export { ALL_PROCESSES, type ProcessName, processNamed, stepsOf, type TerrainProcess } from '../engine/processes.ts';
export type { RiverTracer } from '../engine/products.ts';
export { type CellReading, readCell, readDeepestM, readSection } from '../engine/readings.ts';
export { type DrainageRequest, drainageToShow, type ShownDrainage } from '../engine/shown-drainage.ts';
export type { InitialState, TerrainOptions } from '../engine/terrain.ts';
export { buffersOfInput } from '../landforms/rivers/river-map.ts';
export { SIMPLE } from '../processes/simple/process.ts';
export { STORM } from '../processes/storm/process.ts';
