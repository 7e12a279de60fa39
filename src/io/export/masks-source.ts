/** What masks and meshes are made from: a few settings, and layers that are fetched only when one is needed. */
import { type BiomeTable, STANDARD_BIOMES } from '../../climate/biomes.ts';
import { latitudesOf } from '../../climate/temperature.ts';
import { type Grid, meanCellSizeM } from '../../core/grid.ts';
import { defaults, type MapScale } from '../../domain/parameters.ts';
import type { Drainage } from '../../drainage/drainage.ts';
import { riverDischarge } from '../../drainage/parameters.ts';
import { exaggerationOf } from '../../engine/exaggeration.ts';
import { TERRAIN_PARAMETERS, type TerrainParameters } from '../../engine/parameters.ts';
import type { Terrain } from '../../engine/terrain.ts';

/** How the app draws the map. */
export interface Appearance {
  /** Whether the climate decides the ground's colours, rock and snow. */
  readonly natural: boolean;
  /** Rock and sand follow the slopes as they are drawn. */
  readonly exaggeration: number;
}

/** Plain data, which a worker can be sent. It still holds once the layers are resampled. */
export interface SourceSettings extends Appearance {
  /** Absent if there is no sea. */
  readonly seaLevelM?: number;
  /** East joins west. */
  readonly wrap: boolean;
  /** The depth that the soil started with. */
  readonly soilM: number;
  /** The least discharge of a river. */
  readonly riverFlowM3PerS: number;
  readonly riverWidthScale: number;
  /** Of the north and south edges, in degrees. */
  readonly latitudes: readonly [number, number];
  readonly biomes: BiomeTable;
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
  };
}

/** Without a `drainage`, the map is drained anew for each layer that needs it. */
export function terrainSource(
  terrain: Terrain,
  openedHeights?: Float32Array,
  { drainage, ...look }: Partial<Appearance> & { readonly drainage?: Drainage } = {},
): MapSource {
  const drained = <T>(use: (drainage: Drainage) => Promise<T>): Promise<T> =>
    drainage ? use(drainage) : terrain.products.withDrainage(use);
  return {
    grid: terrain.grid,
    settings: sourceSettings(terrain, look),
    heights: async () => (await terrain.read('height')).height,
    // The public layer would take three times the memory, to mark the voids.
    discharge: () => drained(({ network, discharge }) => network.scheduler.backend.read(discharge)),
    habitats: () => drained((own) => own.habitats()),
    openedHeights: openedHeights && (async () => openedHeights),
    soil: async () => (await terrain.read('soil')).soil,
    water: async () => (await terrain.read('water')).water,
  };
}
