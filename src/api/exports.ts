/** Planning an export, and writing layers. */

export { type ExportOrder, LayerWriter } from '../io/export/layer-writer.ts';
export { EXPORT_LAYERS, type ExportLayer, LAYER_GROUPS, type PlainLayer, plainFileOf } from '../io/export/layers.ts';
export type { Layout } from '../io/export/layout.ts';
export { formatForInput, numbersOf } from '../io/export/numbers.ts';
export { worldFile } from '../io/export/picture-files.ts';
export { checkChoice, type ExportChoice, type ExportPlan, planExport } from '../io/export/plan.ts';
export {
  type ExportSource,
  type HeightmapSource,
  type HeightmapSourceOptions,
  sourceOfHeightmap,
  sourceOfTerrain,
} from '../io/export/source.ts';
export { HEIGHT_FORMATS, type HeightFormat, TARGETS, type TargetName, targetOf } from '../io/export/targets.ts';
export { streamZip } from '../io/export/zip.ts';
export { planTiles, TILE_LAYERS, type TileOrder, tileAt, tileLayersOf } from '../io/tiles/plan.ts';
