/** What layers are written from: a terrain, or a bare heightmap. Either is drained only if a layer needs that, and then once. */
import type { Cartography } from '../../cartography/cartography.ts';
import type { BiomeTable } from '../../climate/biomes.ts';
import type { Backend } from '../../compute/backend.ts';
import { discard } from '../../core/discard.ts';
import { type Heightmap, heightStatistics } from '../../core/heightmap.ts';
import { scaleOf } from '../../domain/map-parameters.ts';
import { pick } from '../../domain/parameters.ts';
import {
  DRAIN_PARAMETERS,
  type Drainage,
  type DrainageLayers,
  type DrainOptions,
  drain,
} from '../../drainage/drainage.ts';
import type { Layer } from '../../engine/layers.ts';
import type { TerrainParameters } from '../../engine/parameters.ts';
import type { RiverRequest } from '../../engine/products.ts';
import type { Terrain } from '../../engine/terrain.ts';
import { RIVER_PARAMETERS } from '../../landforms/rivers/parameters.ts';
import { mapRivers, type RiverMap } from '../../landforms/rivers/river-map.ts';
import type { Waterways } from '../../landforms/rivers/waterways.ts';
import { type Appearance, type MapSource, sourceSettings } from './masks-source.ts';

type Values = Float32Array | Uint32Array | Uint8Array;

/** A map whose layers are fetched only when a file needs them. */
export interface ExportSource extends MapSource {
  drainageLayer(name: keyof DrainageLayers): Promise<Values>;
  /** The top of each lake as it stands, and elsewhere the ground, in metres. */
  lakeLevels(): Promise<Float32Array>;
  /** Only a terrain has more than heights. */
  cellLayer?(name: Layer): Promise<Float32Array>;
  /** Its rivers as curves, and its lakes, bays and sites. */
  riverMap(): Promise<RiverMap>;
  /** With this, rivers are written from cell to cell, and not as curves. */
  features?(): ReturnType<Drainage['features']>;
}

export interface HeightmapSource extends ExportSource {
  withDrainage<T>(use: (drainage: Drainage) => Promise<T>): Promise<T>;
  /** The time that has gone into the drainage and what follows from it. */
  computeSeconds(): number;
}

export interface HeightmapSourceOptions extends Omit<DrainOptions, 'parameters'> {
  readonly parameters: Partial<TerrainParameters>;
  readonly biomes?: BiomeTable;
  readonly cartography?: Cartography;
  readonly rivers?: RiverRequest;
}

/** The layers that come from a drainage. `hold` marks another array to be freed by `release`. */
function drainedLayers(withDrainage: HeightmapSource['withDrainage']): {
  layers: Pick<ExportSource, 'discharge' | 'habitats' | 'drainageLayer' | 'lakeLevels' | 'release'>;
  hold<T extends Values>(values: T): T;
} {
  const held: ArrayBufferLike[] = [];
  const hold = <T extends Values>(values: T): T => {
    held.push(values.buffer);
    return values;
  };
  return {
    hold,
    layers: {
      // The public layer would take three times the memory, to mark the voids.
      discharge: () => withDrainage(({ network, discharge }) => network.scheduler.backend.read(discharge)).then(hold),
      habitats: () => withDrainage((drainage) => drainage.habitats()).then(hold),
      drainageLayer: (name) => withDrainage(async (drainage) => hold((await drainage.read(name))[name])),
      lakeLevels: () => withDrainage(({ network }) => network.scheduler.backend.read(network.fields.filled)).then(hold),
      release: () => discard(held.splice(0)),
    },
  };
}

export function sourceOfTerrain(
  terrain: Terrain,
  openedHeights?: Float32Array,
  look?: Partial<Appearance>,
): ExportSource {
  const { products } = terrain;
  const { layers, hold } = drainedLayers((use) => products.withDrainage(use));
  const cellLayer = async (name: Layer): Promise<Float32Array> => hold((await terrain.read(name))[name]);
  return {
    ...layers,
    grid: terrain.grid,
    settings: sourceSettings(terrain, look),
    cellLayer,
    heights: () => cellLayer('height'),
    soil: () => cellLayer('soil'),
    water: () => cellLayer('water'),
    coverLayer: async (name) => terrain.state.layers[name] && cellLayer(name),
    paintLayer: async (tool) => terrain.painting.paintLayer(tool),
    openedHeights: openedHeights && (async () => openedHeights),
    riverMap: () => products.riverMap(),
  };
}

/** It drains the heights exactly as they are given. The drainage goes with the backend. */
export function sourceOfHeightmap(
  backend: Backend,
  map: Heightmap & { readonly waterways?: Waterways },
  { parameters, rivers, cartography, ...options }: HeightmapSourceOptions,
): HeightmapSource {
  const { grid, heights, waterways } = map;
  let drainage: Drainage | undefined;
  let riverMap: RiverMap | undefined;
  let ms = 0;
  const withDrainage = async <T>(use: (drainage: Drainage) => Promise<T>): Promise<T> => {
    const start = performance.now();
    drainage ??= await drain(backend, map, { ...options, parameters: pick(DRAIN_PARAMETERS, parameters) });
    const result = await use(drainage);
    await backend.finish();
    ms += performance.now() - start;
    return result;
  };
  const scale = scaleOf(grid, heightStatistics(heights), parameters);
  const riverParameters = { ...pick(RIVER_PARAMETERS, parameters), ...rivers?.parameters };
  return {
    ...drainedLayers(withDrainage).layers,
    grid,
    settings: sourceSettings({
      grid,
      scale,
      parameters: { ...waterways?.style, ...parameters },
      biomes: options.biomes,
      cartography,
    }),
    heights: async () => heights,
    withDrainage,
    computeSeconds: () => ms / 1000,
    async riverMap() {
      riverMap ??= await withDrainage((own) => mapRivers(own, { ...rivers, waterways, parameters: riverParameters }));
      return riverMap;
    },
  };
}
