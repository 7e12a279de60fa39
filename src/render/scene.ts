import type { CellPoint } from '../core/grid.ts';
import type { HeightStatistics } from '../core/heightmap.ts';
import type { DrainageTextures } from '../drainage/textures.ts';
import type { TerrainProcess } from '../engine/processes.ts';
import type { Terrain } from '../engine/terrain.ts';
import type { PlateRaster } from '../generation/world/plate-raster.ts';
import type { RiverMap } from '../landforms/rivers/river-map.ts';
import type { Camera } from './camera.ts';

/** The lakes are drawn from the drainage textures. */
export type ShownRivers = Omit<RiverMap, 'lakes'>;

/** The map and how it is seen: all that an overlay may read. */
export interface SceneState {
  readonly terrain: Terrain;
  /** Of the heights when the map was opened. */
  readonly heights: HeightStatistics;
  /** Those heights themselves. */
  readonly opened: Float32Array;
  readonly process: TerrainProcess;
  readonly camera: Camera;
  /** Clockwise from north, and up from the horizon. */
  readonly sun: { readonly azimuthDeg: number; readonly elevationDeg: number };
  /** The clock by which water is seen to move. */
  readonly seconds: number;
  readonly contours: boolean;
  /** Whether the map stands alone with its sides cut, and no land or sea around it. */
  readonly slab?: boolean;
  /** If given, water is shaded against this depth and not against a fixed one. */
  readonly deepestM?: number;
  /** If given, the ground is shown as it was opened to the left of this pixel. */
  readonly wipe?: number;
  /** How many times taller than life the ground is drawn. */
  readonly exaggeration: number;
  /** Whether the ground has its biomes' colours, or those of its height. */
  readonly natural: boolean;
  /** Only a generated map has them. */
  readonly plates?: PlateRaster;
  /** The latest drainage. It may be destroyed at any wait. */
  readonly drainageTextures?: DrainageTextures;
  /** Whether the drainage's rivers and lakes are drawn as water. */
  readonly rivers: boolean;
  readonly riverMap?: ShownRivers;
  /** Whether its sites and its navigable rivers are marked. */
  readonly sites: boolean;
  readonly ring?: { readonly centre: CellPoint; readonly radiusCells: number };
}
