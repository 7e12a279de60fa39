/** What covers the ground, by the map's table of materials. */
import { type CellCover, GroundCover, SOIL_CODES } from '../../cartography/ground-cover.ts';
import { type Material, TEXTURES } from '../../cartography/materials.ts';
import { COVER_SHIFT, COVERS } from '../../climate/habitat.ts';
import { discard } from '../../core/discard.ts';
import type { Size } from '../../core/grid.ts';
import { byteOf, groundOf, type Mask } from './masks-ground.ts';
import { coversOf } from './masks-layers.ts';
import type { MapSource } from './masks-source.ts';

export const SPLAT_LAYERS = ['soil', 'rock', 'sand', 'snow'] as const;

/** The four heaviest materials of each cell. */
export interface MaterialWeights extends Size {
  readonly materials: readonly Material[];
  /** Four bits for the place of each in the table, the heaviest lowest. */
  readonly ids: Uint16Array;
  /** Four bytes, which sum to 255. */
  readonly weights: Uint8Array;
}

/** Each cell's soil as `GroundCover` takes it, in every `stride`th byte of `data`. */
export async function packSoil(source: MapSource, data: Uint8Array, stride: number): Promise<Uint8Array> {
  const soil = await source.soil?.();
  const perM = SOIL_CODES / (255 * source.settings.soilM);
  for (let i = 0; i < data.length / stride; i++) data[stride * i] = soil ? byteOf(perM * soil[i]) : SOIL_CODES;
  source.release?.();
  return data;
}

async function packHabitats(source: MapSource, data: Uint8Array): Promise<void> {
  const habitats = await source.habitats();
  for (let i = 0; i < habitats.length; i++) {
    data[4 * i + 1] = habitats[i];
    data[4 * i + 2] = habitats[i] >> 8;
    data[4 * i + 3] = Number(habitats[i] >>> COVER_SHIFT === COVERS.LAKE);
  }
}

/**
 * Four bytes a cell, by `write`, which is given the weight of each material. Until then they hold its soil and habitat, so
 * only one layer is in memory at once. A void has the first material.
 */
async function eachCover(
  source: MapSource,
  write: (weights: Float32Array, data: Uint8Array, index: number) => void,
  { natural } = source.settings,
): Promise<Uint8Array> {
  const { width, height } = source.grid;
  const data = new Uint8Array(4 * width * height);
  await packHabitats(source, data);
  source.release?.();
  await packSoil(source, data, 4);
  const { ice, debris } = await coversOf(source);
  const ground = await groundOf(source);
  const cover = new GroundCover(ground, { ...source.settings, natural });
  const cell: CellCover = { soil: 0, climate: 0, lake: false, ice: 0, debris: 0 };
  for (let y = 0, index = 0; y < height; y++) {
    for (let x = 0; x < width; x++, index++) {
      cell.soil = data[4 * index];
      cell.climate = data[4 * index + 1] | (data[4 * index + 2] << 8);
      cell.lake = data[4 * index + 3] > 0;
      cell.ice = ice ? ice[index] : 0;
      cell.debris = debris ? debris[index] : 0;
      if (Number.isNaN(ground.heights[index])) cover.weights.fill(0).fill(1, 0, 1);
      else cover.look(x, y, cell);
      write(cover.weights, data, index);
    }
  }
  return data;
}

/** Rounding the running total, and not each weight, keeps the sum exact. */
function writeShares(shares: Float32Array, data: Uint8Array, index: number): void {
  const all = shares[0] + shares[1] + shares[2] + shares[3];
  for (let channel = 0, sum = 0, before = 0; channel < 4; channel++) {
    sum += shares[channel];
    const total = byteOf(sum / all);
    data[4 * index + channel] = total - before;
    before = total;
  }
}

export async function materialWeights(source: MapSource): Promise<MaterialWeights> {
  const { width, height } = source.grid;
  const [ids, shares] = [new Uint16Array(width * height), new Float32Array(4)];
  const weights = await eachCover(source, (own, data, index) => {
    shares.fill(0);
    for (let rank = 0; rank < 4; rank++) {
      let heaviest = 0;
      for (let material = 1; material < own.length; material++) if (own[material] > own[heaviest]) heaviest = material;
      if (own[heaviest] === 0) break;
      ids[index] |= heaviest << (4 * rank);
      shares[rank] = own[heaviest];
      own[heaviest] = 0;
    }
    writeShares(shares, data, index);
  });
  return { width, height, materials: source.settings.cartography.materials.materials, ids, weights };
}

/** RGBA weights of the `SPLAT_LAYERS`, which sum to 255 in every pixel. */
export async function splatMap(source: MapSource): Promise<Mask> {
  const channels = source.settings.cartography.materials.materials.map(({ texture }) => TEXTURES[texture]);
  const shares = new Float32Array(4);
  const data = await eachCover(source, (weights, own, index) => {
    shares.fill(0);
    for (let material = 0; material < weights.length; material++) shares[channels[material]] += weights[material];
    writeShares(shares, own, index);
  });
  const { width, height } = source.grid;
  const scale = 'Red is soil and plants, green is rock, blue is sand and alpha is snow. They sum to 255.';
  return { width, height, channels: 4, data, scale };
}

/** Snow follows the climate even where the map is not drawn in its colours. */
export async function snowMask(source: MapSource): Promise<Mask> {
  const { grid, settings } = source;
  const snowy = settings.cartography.materials.materials.map(({ texture }) => Number(texture === 'snow'));
  const data = new Uint8Array(grid.width * grid.height);
  const write = (weights: Float32Array, _: Uint8Array, index: number): void => {
    let snow = 0;
    for (let material = 0; material < weights.length; material++) snow += snowy[material] * weights[material];
    data[index] = byteOf(snow);
  };
  discard([(await eachCover(source, write, { ...settings, natural: true })).buffer]);
  const scale = data.some((weight) => weight > 0)
    ? '255 is full cover by snow.'
    : 'All 0: no land is cold enough for snow. Lower warmingC for some.';
  return { width: grid.width, height: grid.height, channels: 1, data, scale };
}
