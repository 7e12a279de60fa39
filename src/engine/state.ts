import type { BiomeTable } from '../climate/biomes.ts';
import type { Backend } from '../compute/backend.ts';
import type { Grid } from '../core/grid.ts';
import type { MapScale } from '../domain/parameters.ts';
import type { Waterways } from '../landforms/rivers/waterways.ts';
import type { Storm } from '../processes/storm/storm.ts';
import type { ModelState } from './model-state.ts';
import type { TerrainParameters } from './parameters.ts';

/** What a `Terrain` shares with the parts that edit it, undo it and inspect it. */
export interface MapState {
  readonly backend: Backend;
  readonly grid: Grid;
  readonly fields: Storm['fields'];
  readonly storm: Storm;
  readonly scale: MapScale;
  readonly models: ModelState;
  parameters: TerrainParameters;
  waterways: Waterways;
  biomes: BiomeTable;
  /** How many edits the map holds since it was opened or reset. Undo takes them away again. */
  edits: number;
  /** Whether any ground that was loaded had voids. */
  hasVoids: boolean;
}

/** Brings the painted fields up to date on the backend, and tells the models what they need to look at. */
export async function uploadPaint({ backend, storm, models: { painting, ages }, parameters }: MapState): Promise<void> {
  await painting.upload(backend, parameters);
  storm.painted = painting.uneven;
  storm.masked = painting.masked;
  ages.masked = painting.masked;
}
