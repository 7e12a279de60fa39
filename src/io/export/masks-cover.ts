/** Masks of rock, sand and snow. */
import { GroundCover, SNOWLESS_C, SOIL_CODES, TEMPERATURES_C } from '../../cartography/ground-cover.ts';
import { byteOf, greyMask, groundOf, type Mask } from './masks-ground.ts';
import type { MapSource } from './masks-source.ts';

export const SPLAT_LAYERS = ['soil', 'rock', 'sand', 'snow'] as const;

/** Each cell's soil as `GroundCover` takes it, in every `stride`th byte of `data`. */
export async function packSoil(source: MapSource, data: Uint8Array, stride: number): Promise<Uint8Array> {
  const soil = await source.soil?.();
  const perM = SOIL_CODES / (255 * source.settings.soilM);
  for (let i = 0; i < data.length / stride; i++) data[stride * i] = soil ? byteOf(perM * soil[i]) : SOIL_CODES;
  source.release?.();
  return data;
}

async function packClimate(source: MapSource, data: Uint8Array): Promise<void> {
  const habitats = await source.habitats();
  for (let i = 0; i < habitats.length; i++) {
    data[4 * i + 1] = habitats[i];
    data[4 * i + 2] = habitats[i] >> 8;
  }
}

/** Four bytes a cell, by `write`. Until then they hold its soil and climate, so only one layer is in memory at once. */
async function eachCover(
  source: MapSource,
  inVoids: readonly number[],
  write: (cover: GroundCover, data: Uint8Array, first: number) => void,
): Promise<Uint8Array> {
  const { width, height } = source.grid;
  const data = new Uint8Array(4 * width * height);
  if (source.settings.natural) await packClimate(source, data);
  source.release?.();
  await packSoil(source, data, 4);
  const ground = await groundOf(source);
  const cover = new GroundCover(ground, source.settings);
  for (let y = 0, first = 0; y < height; y++) {
    for (let x = 0; x < width; x++, first += 4) {
      if (Number.isNaN(ground.heights[first / 4])) {
        data.set(inVoids, first);
        continue;
      }
      cover.look(x, y, data[first], data[first + 1], data[first + 2]);
      write(cover, data, first);
    }
  }
  return data;
}

/** RGBA weights of the `SPLAT_LAYERS`, which sum to 255 in every pixel. */
export async function splatMap(source: MapSource): Promise<Mask> {
  const data = await eachCover(source, [255, 0, 0, 0], ({ rock, sand, snow }, weights, first) => {
    // Rounding the running total, and not each weight, keeps the sum exact.
    const underSnow = 255 - byteOf(snow);
    const underSand = Math.round(underSnow * (1 - sand));
    const underRock = Math.round(underSand * (1 - rock));
    weights[first] = underRock;
    weights[first + 1] = underSand - underRock;
    weights[first + 2] = underSnow - underSand;
    weights[first + 3] = 255 - underSnow;
  });
  const { width, height } = source.grid;
  const scale = 'Red is soil and plants, green is rock, blue is sand and alpha is snow. They sum to 255.';
  return { width, height, channels: 4, data, scale };
}

/** Snow follows the climate even where the map is not drawn in its colours. */
export async function snowMask(source: MapSource): Promise<Mask> {
  const temperatures = await source.habitats().then((habitats) => new Uint8Array(habitats));
  const ground = await groundOf(source);
  const cover = new GroundCover(ground, { ...source.settings, natural: true });
  const mask = greyMask(ground, '255 is full cover by snow.', (x, y, index) => {
    if (TEMPERATURES_C[temperatures[index]] > SNOWLESS_C) return 0;
    cover.look(x, y, SOIL_CODES, temperatures[index], 0);
    return cover.snow;
  });
  if (mask.data.some((weight) => weight > 0)) return mask;
  return { ...mask, scale: 'All 0: no land is cold enough for snow. Lower warmingC for some.' };
}
