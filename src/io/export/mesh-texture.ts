import { shadeMap } from '../../cartography/shaded-map.ts';
import type { Grid, Size } from '../../core/grid.ts';
import { packSoil } from './masks-cover.ts';
import { coversOf } from './masks-layers.ts';
import type { MapSource } from './masks-source.ts';
import { waterMask } from './masks-water.ts';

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

/** The largest value under each pixel, so that no river is broken. */
function largest<T extends Float32Array | Uint8Array>(from: Size, values: T, to: Size, result: T): T {
  for (let y = 0, index = 0; y < from.height; y++) {
    const row = Math.floor(((y + 0.5) * to.height) / from.height) * to.width;
    for (let x = 0; x < from.width; x++, index++) {
      const pixel = row + Math.floor(((x + 0.5) * to.width) / from.width);
      if (values[index] > result[pixel]) result[pixel] = values[index];
    }
  }
  return result;
}

/** The same map with at most `side` cells each way. Each layer is fetched once. */
async function thinned(source: MapSource, side: number): Promise<MapSource> {
  const from = source.grid;
  const share = Math.min(side / Math.max(from.width, from.height), 1);
  const [width, height] = [from.width, from.height].map((cells) => Math.max(Math.round(cells * share), 1));
  const [east, south] = from.cellSizeM;
  const grid: Grid = { width, height, cellSizeM: [(east * from.width) / width, (south * from.height) / height] };
  const thin = async <T extends Float32Array | Uint32Array | Uint8Array>(
    layer: Promise<T>,
    choose: (from: Size, values: T, to: Size, result: T) => T,
    Kind: new (length: number) => T,
  ): Promise<T> => {
    const few = choose(from, await layer, grid, new Kind(width * height));
    source.release?.();
    return few;
  };
  const habitats = await thin(source.habitats(), nearest, Uint32Array);
  const rivers = source.rivers && (await thin(source.rivers(), largest, Uint8Array));
  const soil = source.soil && (await thin(source.soil(), nearest, Float32Array));
  const water = source.water && (await thin(source.water(), nearest, Float32Array));
  const heights = await thin(source.heights(), nearest, Float32Array);
  return {
    grid,
    settings: source.settings,
    heights: async () => heights,
    habitats: async () => habitats,
    discharge: () => thin(source.discharge(), largest, Float32Array),
    rivers: rivers && (async () => rivers),
    soil: soil && (async () => soil),
    water: water && (async () => water),
    async coverLayer(name) {
      const layer = await source.coverLayer?.(name);
      return layer && thin(Promise.resolve(layer), nearest, Float32Array);
    },
  };
}

/** An RGB PNG that spans the map to the outer edges of its cells. */
export async function meshTexture(whole: MapSource, side: number): Promise<Uint8Array> {
  const source = await thinned(whole, side);
  const { grid, settings } = source;
  const soil = await packSoil(source, new Uint8Array(grid.width * grid.height), 1);
  const rgba = shadeMap(
    grid,
    {
      ...(await coversOf(source)),
      height: await source.heights(),
      soil,
      rivers: (await waterMask(source)).data,
      habitats: await source.habitats(),
    },
    { ...settings, unlit: true },
  );
  const data = new Uint8Array(3 * grid.width * grid.height);
  for (let pixel = 0; pixel < data.length / 3; pixel++) {
    for (let channel = 0; channel < 3; channel++) {
      data[3 * pixel + channel] = rgba[4 * pixel + 3] ? rgba[4 * pixel + channel] : VOID_COLOUR[channel];
    }
  }
  const { encode } = await import('fast-png');
  return encode({ width: grid.width, height: grid.height, data, depth: 8, channels: 3 });
}
