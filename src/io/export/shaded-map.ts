/** Gathers the layers of `map.png`, and has it drawn. */
import { type ShadedMapOptions, shadeMap } from '../../cartography/shaded-map.ts';
import type { Pixels } from '../formats/png-write.ts';
import { packSoil } from './masks-cover.ts';
import { coversOf } from './masks-layers.ts';
import type { MapSource } from './masks-source.ts';
import { waterMask } from './masks-water.ts';
import type { ExportSource } from './source.ts';

function soilOf(source: MapSource): Promise<Uint8Array> | undefined {
  return source.soil && packSoil(source, new Uint8Array(source.grid.width * source.grid.height), 1);
}

/** With the rivers and lakes of the yearly rain. */
export async function shadedMapWithRivers(source: MapSource, look: ShadedMapOptions): Promise<Pixels> {
  const { grid, settings } = source;
  const [soil, covers] = [await soilOf(source), await coversOf(source)];
  // The habitats are copied, so that the picture can take their place.
  const habitats = new Uint32Array(await source.habitats());
  source.release?.();
  const rivers = (await source.rivers?.()) ?? (await waterMask({ ...source, habitats: async () => habitats })).data;
  source.release?.();
  const layers = { ...covers, rivers, habitats, soil, water: await source.water?.(), height: await source.heights() };
  const data = shadeMap(grid, layers, { ...settings, ...look }, new Uint8ClampedArray(habitats.buffer));
  return { width: grid.width, height: grid.height, channels: 4, data };
}

/** With only the water that is on the map, and its silt. */
export async function shadedMapWithWater(source: ExportSource): Promise<Pixels> {
  const { grid, settings } = source;
  const [soil, covers] = [await soilOf(source), await coversOf(source)];
  const layers = {
    ...covers,
    soil,
    water: await source.water?.(),
    sediment: await source.cellLayer?.('sediment'),
    height: await source.heights(),
  };
  return {
    width: grid.width,
    height: grid.height,
    channels: 4,
    data: shadeMap(grid, layers, { ...settings, natural: false }),
  };
}
