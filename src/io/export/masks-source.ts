/** What masks and meshes are made from: a few settings, and layers that are fetched only when one is needed. */

import { type Cartography, STANDARD_CARTOGRAPHY } from '../../cartography/cartography.ts';
import { exaggerationOf } from '../../cartography/exaggeration.ts';
import type { CoverLayer, GroundLook } from '../../cartography/ground-cover.ts';
import { type BiomeTable, STANDARD_BIOMES } from '../../climate/biomes.ts';
import { latitudesOf } from '../../climate/temperature.ts';
import { type Grid, meanCellSizeM } from '../../core/grid.ts';
import { defaults, type MapScale } from '../../domain/parameters.ts';
import { riverDischarge } from '../../drainage/parameters.ts';
import { TERRAIN_PARAMETERS, type TerrainParameters } from '../../engine/parameters.ts';
import type { PaintTool } from '../../landforms/brushes/stroke.ts';

/** How the app draws the map. */
export type Appearance = Pick<GroundLook, 'natural' | 'exaggeration'>;

/** Plain data, which a worker can be sent. It still holds once the layers are resampled. */
export interface SourceSettings extends GroundLook {
  /** Absent if there is no sea. */
  readonly seaLevelM?: number;
  /** East joins west. */
  readonly wrap: boolean;
  /** The depth that the soil started with. */
  readonly soilM: number;
  /** The least discharge of a river. */
  readonly riverFlowM3PerS: number;
  readonly riverWidthScale: number;
}

/** Each layer fills `grid`, north row first. It is never changed, and is let go before the result is returned. */
export interface MapSource {
  readonly grid: Grid;
  readonly settings: SourceSettings;
  /** In metres; NaN in voids. */
  heights(): Promise<Float32Array>;
  /** In m³/s. To resample it, take the largest value under each cell. */
  discharge(): Promise<Float32Array>;
  /** From `Drainage.habitats`, which tell the lakes too. To resample them, take the nearest. */
  habitats(): Promise<Uint32Array>;
  /** The heights as the map was opened. Without them, the ground has not changed. */
  openedHeights?(): Promise<Float32Array>;
  /** In metres. Without it, the soil is as deep as it started. */
  soil?(): Promise<Float32Array>;
  /** In metres, if the map has that layer. */
  coverLayer?(name: CoverLayer): Promise<Float32Array | undefined>;
  /** As `domain/paint.ts` lays it out. Without it, nothing is painted. */
  paintLayer?(tool: PaintTool): Promise<Float32Array>;
  /** The depth of Storm's water, in metres. */
  water?(): Promise<Float32Array>;
  /** From `riverCover`, with their meanders and deltas. Without it, rivers follow the discharge from cell to cell. */
  rivers?(): Promise<Uint8Array>;
  /** Told when the layers fetched so far are done with. Garbage collection would leave them too long. */
  release?(): void;
}

/** Parameters that are left out take their defaults, and the look is the one that the app opens the map with. */
export function sourceSettings(
  map: {
    readonly grid: Grid;
    readonly scale: MapScale;
    readonly parameters: Partial<TerrainParameters>;
    readonly biomes?: BiomeTable;
    readonly cartography?: Cartography;
  },
  look: Partial<Appearance> = {},
): SourceSettings {
  const parameters = { ...defaults(TERRAIN_PARAMETERS, map.scale), ...map.parameters };
  return {
    natural: look.natural ?? parameters.climate,
    exaggeration: look.exaggeration ?? exaggerationOf(map),
    seaLevelM: parameters.sea ? parameters.seaLevelM : undefined,
    wrap: parameters.edges === 'wrapped',
    soilM: Math.max(parameters.soilDepthM, 0.01 * meanCellSizeM(map.grid)),
    riverFlowM3PerS: Math.max(riverDischarge(parameters), 1e-18),
    riverWidthScale: parameters.riverWidthScale,
    latitudes: latitudesOf(map.grid, parameters),
    biomes: map.biomes ?? STANDARD_BIOMES,
    cartography: map.cartography ?? STANDARD_CARTOGRAPHY,
  };
}
