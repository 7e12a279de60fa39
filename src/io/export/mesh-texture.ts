import { shadeMap } from '../../cartography/shaded-map.ts';
import type { Size } from '../../core/grid.ts';
import { resampledGrid, sizeWithin } from '../../domain/resample.ts';
import { packSoil } from './masks-cover.ts';
import { coversOf } from './masks-layers.ts';
import type { MapSource } from './masks-source.ts';

/** Filtering draws a little of a void's colour over its rim. */
const VOID_COLOUR = [128, 128, 104];

/** The cell at the middle of each pixel. */
function nearest<T extends Float32Array | Uint32Array>(from: Size, values: T, to: Size, result: T): T {
  for (let y = 0; y < to.height; y++) {
    const row = Math.floor(((y + 0.5) * from.height) / to.height) * from.width;
    for (let x = 0; x < to.width; x++) {
      result[y * to.width + x] = values[row + Math.floor(((x + 0.5) * from.width) / to.width)];
    }
  }
  return result;
}

/** The same map with at most `side` cells each way. Each layer is fetched once. */
export async function thinned(source: MapSource, side: number): Promise<MapSource> {
  const from = source.grid;
  const grid = resampledGrid(from, sizeWithin(from, Math.min(side, Math.max(from.width, from.height))));
  const thin = async <T extends Float32Array | Uint32Array>(
    layer: Promise<T>,
    Kind: new (length: number) => T,
  ): Promise<T> => {
    const few = nearest(from, await layer, grid, new Kind(grid.width * grid.height));
    source.release?.();
    return few;
  };
  const habitats = await thin(source.habitats(), Uint32Array);
  const soil = source.soil && (await thin(source.soil(), Float32Array));
  const heights = await thin(source.heights(), Float32Array);
  return {
    grid,
    settings: source.settings,
    heights: async () => heights,
    habitats: async () => habitats,
    discharge: () => thin(source.discharge(), Float32Array),
    soil: soil && (async () => soil),
    async coverLayer(name) {
      const layer = await source.coverLayer?.(name);
      return layer && thin(Promise.resolve(layer), Float32Array);
    },
  };
}

/** An RGB PNG of the materials, with no water, that spans the map to the outer edges of its cells. */
export async function meshTexture(whole: MapSource, side: number): Promise<Uint8Array> {
  const source = await thinned(whole, side);
  const { grid, settings } = source;
  const soil = await packSoil(source, new Uint8Array(grid.width * grid.height), 1);
  const layers = {
    ...(await coversOf(source)),
    height: await source.heights(),
    soil,
    habitats: await source.habitats(),
  };
  const rgba = shadeMap(grid, layers, { ...settings, unlit: true, drained: true });
  const data = new Uint8Array(3 * grid.width * grid.height);
  for (let pixel = 0; pixel < data.length / 3; pixel++) {
    for (let channel = 0; channel < 3; channel++) {
      data[3 * pixel + channel] = rgba[4 * pixel + 3] ? rgba[4 * pixel + channel] : VOID_COLOUR[channel];
    }
  }
  const { encode } = await import('fast-png');
  return encode({ width: grid.width, height: grid.height, data, depth: 8, channels: 3 });
}
