/** Rock, sand, snow and the ground's colour, by the rules of `shaders/render/palette.wgsl`. */
import { lookupOf } from '../../climate/biomes.ts';
import { habitatCode, habitatOf } from '../../climate/habitat.ts';
import { heightStatistics } from '../../core/heightmap.ts';
import { clamp, mix, smoothstep } from '../../core/math.ts';
import { fractal, noise } from '../../core/noise.ts';
import { interpolate, type WrappingSize } from '../../core/raster.ts';
import { seaside } from '../../engine/picture.ts';
import { byteOf, Ground, type Mask } from './masks-ground.ts';
import type { MapSource, SourceSettings } from './masks-source.ts';

type Colour = readonly [red: number, green: number, blue: number];

export const SPLAT_LAYERS = ['soil', 'rock', 'sand', 'snow'] as const;

/** The patches' finest octave has a dozen samples to a wave on a grid of this side. */
const PATCH_SIDE = 512;
/** Soil is kept as a byte, in which this is the depth that it started with. */
const SOIL_CODES = 85;
/** No shade, hollow or patch makes warmer ground cold enough for snow. */
const SNOWLESS_C = 7;
const TEMPERATURES_C = Float32Array.from({ length: 256 }, (_, code) => habitatOf(code).temperatureC);
const WATERS_MM = Float32Array.from({ length: 256 }, (_, code) => habitatOf(code << 8).waterMm);

/** Moves a colour in linear light towards a mix of two in sRGB. As in the shader, gamma is 2. */
function blend(colour: Float32Array, share: number, from: Colour, to = from, along = 0): void {
  for (let channel = 0; channel < 3; channel++) {
    colour[channel] += share * (mix(from[channel] ** 2, to[channel] ** 2, clamp(along, 0, 1)) - colour[channel]);
  }
}

/** Looks at one cell at a time. Each of rock, sand and snow lies over those before it. */
class Cover {
  rock = 0;
  sand = 0;
  snow = 0;
  private patches = 0;
  private grain = 0;
  private altitude = 0;
  private hollow = 0;
  private slope = 0;
  private warmth = 0;
  private water = 0;
  private dry = 0;
  private lush = 0;
  private northward = 0;
  /** For each row: 1 where the sun stands well to the south, and −1 where to the north. */
  private readonly northerliness: Float32Array;
  private readonly lowM: number;
  private readonly reliefM: number;
  private readonly sheet: WrappingSize;
  private readonly patchStride: number;
  private readonly patchField: Float32Array;
  private readonly lookup: Uint8ClampedArray;
  private readonly stone = new Float32Array(3);

  constructor(
    private readonly ground: Ground,
    private readonly settings: SourceSettings,
  ) {
    const { width, height, cellM, grid, seaLevelM } = ground;
    const { min, max } = heightStatistics(ground.heights);
    const side = Math.max(width, height);
    this.lowM = Math.max(min, seaLevelM);
    this.reliefM = Math.max(max, this.lowM + 1e-3, min + (0.01 * cellM * side) / settings.exaggeration) - this.lowM;
    const stride = Math.ceil(side / PATCH_SIDE);
    const sheet = { width: Math.ceil(width / stride) + 1, height: Math.ceil(height / stride) + 1, wrap: false };
    const [east, south] = grid.cellSizeM.map((sideM) => (22 * stride * sideM) / (cellM * side));
    this.patchField = new Float32Array(sheet.width * sheet.height).map((_, index) =>
      fractal(east * (index % sheet.width), south * Math.floor(index / sheet.width), 3, 0.7, 5),
    );
    this.northerliness = new Float32Array(height).map((_, y) =>
      clamp(mix(...settings.latitudes, y / height) / 30, -1, 1),
    );
    this.sheet = sheet;
    this.patchStride = stride;
    this.lookup = lookupOf(settings.biomes);
  }

  // These are short steps that share fields, because one long function would box every number that it passed on.
  look(x: number, y: number, soilCode: number, temperatureCode: number, waterCode: number): void {
    this.scatter(x, y);
    this.measure(x, y);
    if (this.settings.natural) this.weather(y, temperatureCode, waterCode);
    this.strip(soilCode);
    if (this.ground.heights[y * this.ground.width + x] <= this.ground.seaLevelM) {
      this.sand = 1;
      this.snow = 0;
    } else if (this.altitude <= 0.06 && this.settings.seaLevelM !== undefined) this.wash(x, y);
  }

  private scatter(x: number, y: number): void {
    this.patches = interpolate(this.sheet, this.patchField, x / this.patchStride, y / this.patchStride);
    this.grain = noise(0.43 * (0.8 * x + 0.6 * y), 0.43 * (0.8 * y - 0.6 * x), 9);
  }

  /** Where a neighbour is missing, the slope from the opposite one runs on, so that the map's rim is like the rest. */
  private measure(x: number, y: number): void {
    const { ground } = this;
    const { exaggeration } = this.settings;
    const heightM = ground.heights[y * ground.width + x];
    const east = this.riseTo(x, y, 1, 0);
    const west = this.riseTo(x, y, -1, 0);
    const north = this.riseTo(x, y, 0, -1);
    const south = this.riseTo(x, y, 0, 1);
    const eastward = (exaggeration * (east - west)) / (2 * ground.grid.cellSizeM[0]);
    this.northward = (exaggeration * (north - south)) / (2 * ground.grid.cellSizeM[1]);
    this.slope = Math.sqrt(eastward * eastward + this.northward * this.northward);
    this.hollow = clamp((1.6 * exaggeration * (east + west + north + south)) / ground.cellM, -1, 1);
    this.altitude = (heightM - this.lowM) / this.reliefM;
  }

  private riseTo(x: number, y: number, stepX: number, stepY: number): number {
    const { ground } = this;
    const heightM = ground.heights[y * ground.width + x];
    const riseM = ground.at(x + stepX, y + stepY) - heightM;
    return Number.isNaN(riseM) ? heightM - ground.at(x - stepX, y - stepY) || 0 : riseM;
  }

  private weather(y: number, temperatureCode: number, waterCode: number): void {
    const { patches, grain, hollow } = this;
    const sunward = clamp(2 * this.northward, -1, 1) * this.northerliness[y];
    const warmth = TEMPERATURES_C[temperatureCode] + 1.2 * patches + 0.8 * grain + 1.8 * sunward - 1.2 * hollow;
    const damp = 0.35 * patches + 0.2 * grain + 0.3 * hollow - 0.35 * sunward;
    const water = WATERS_MM[waterCode] * Math.exp(Math.LN2 * damp);
    this.dry = water < 560 ? (1 - smoothstep(200, 560, water)) * smoothstep(0, 10, warmth) : 0;
    this.lush = smoothstep(450, 1100, water) * smoothstep(-2, 4, warmth);
    this.snow =
      warmth < -2 ? (1 - smoothstep(-4.5, -2, warmth)) * (1 - smoothstep(0.95, 1.5, this.slope - 0.5 * hollow)) : 0;
    this.warmth = warmth;
    this.water = water;
  }

  /** Steep or scoured ground is bare, and a deposit is sand. */
  private strip(soilCode: number): void {
    const { slope } = this;
    const soil = soilCode / SOIL_CODES;
    const steepness = slope + 0.12 * this.grain + 0.22 * smoothstep(0.5, 1, this.altitude) - 0.1 * this.hollow;
    const scour = soil < 0.45 ? 0.75 * (1 - smoothstep(0, 0.45, soil)) * smoothstep(0.1, 0.5, slope) : 0;
    this.rock = Math.max(smoothstep(0.68, 1.05, steepness + 0.45 * this.dry - 0.55 * this.lush), scour);
    this.sand = soil > 1.08 ? 0.9 * smoothstep(1.08, 2.6, soil) * (1 - smoothstep(0.35, 0.8, slope)) : 0;
  }

  /** Cliffs and beaches. */
  private wash(x: number, y: number): void {
    const { ground, slope, patches } = this;
    const near = seaside(ground.grid, ground.heights, ground.seaLevelM, x, y);
    const beach =
      smoothstep(0.15, 0.9, near * (1 + 0.9 * patches)) *
      (1 - smoothstep(0.002, 0.007, this.altitude + 0.002 * patches)) *
      (1 - smoothstep(0.2, 0.5, slope));
    this.rock = Math.max(this.rock, smoothstep(0.1, 0.5, near) * smoothstep(0.5, 0.85, slope + 0.1 * this.grain));
    this.sand = Math.max(this.sand, beach);
  }

  /** The squares of the sRGB colour of the cell last looked at, in white light. */
  paint(colour: Float32Array): void {
    const { patches, grain, altitude, hollow, stone } = this;
    const woods = smoothstep(0.05, 0.45, this.slope + 0.25 * patches + 0.2 * hollow + 0.15 * grain);
    if (this.settings.natural) {
      const first = 4 * habitatCode(this.warmth, this.water);
      const tone = (1 + 0.16 * grain + 0.14 * patches) * (1.2 - 0.3 * woods);
      for (let channel = 0; channel < 3; channel++) colour[channel] = this.lookup[first + channel] ** 2 * tone;
    } else {
      blend(colour, 1, [108, 134, 68], [136, 142, 80], 0.4 + 0.7 * patches);
      blend(colour, 0.85 * woods, [58, 92, 52]);
      blend(colour, smoothstep(0.3, 0.85, altitude + 0.16 * patches - 0.22 * hollow), [156, 146, 100]);
    }
    if (this.rock > 0) {
      const bands = noise(altitude * 46 + patches, 0.37, 3);
      const beds = noise(altitude * 13 + 0.15 * patches, 0.37, 4);
      blend(stone, 1, [108, 102, 96], [164, 156, 144], 0.45 + 0.4 * bands + 0.3 * grain - 0.3 * hollow);
      blend(stone, this.dry, [150, 94, 70], [200, 170, 132], 0.55 + 1.2 * beds + 0.35 * bands + 0.1 * grain);
      for (let channel = 0; channel < 3; channel++) colour[channel] = mix(colour[channel], stone[channel], this.rock);
    }
    blend(colour, this.sand, [196, 178, 138], [212, 198, 162], 0.5 + grain);
    blend(colour, this.snow, [236, 240, 246]);
    for (let channel = 0; channel < 3; channel++) colour[channel] *= 1 - 0.16 * hollow;
  }
}

async function packSoil(source: MapSource, data: Uint8Array): Promise<void> {
  const soil = await source.soil?.();
  const perM = SOIL_CODES / (255 * source.settings.soilM);
  for (let i = 0; i < data.length / 4; i++) data[4 * i] = soil ? byteOf(perM * soil[i]) : SOIL_CODES;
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
  write: (cover: Cover, data: Uint8Array, first: number) => void,
): Promise<Uint8Array> {
  const { width, height } = source.grid;
  const data = new Uint8Array(4 * width * height);
  if (source.settings.natural) await packClimate(source, data);
  source.release?.();
  await packSoil(source, data);
  source.release?.();
  const ground = await Ground.of(source);
  const cover = new Cover(ground, source.settings);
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
  const ground = await Ground.of(source);
  const cover = new Cover(ground, { ...source.settings, natural: true });
  const mask = ground.grey('255 is full cover by snow.', (x, y, index) => {
    if (TEMPERATURES_C[temperatures[index]] > SNOWLESS_C) return 0;
    cover.look(x, y, SOIL_CODES, temperatures[index], 0);
    return cover.snow;
  });
  if (mask.data.some((weight) => weight > 0)) return mask;
  return { ...mask, scale: 'All 0: no land is cold enough for snow. Lower warmingC for some.' };
}

/** RGBA in sRGB, with no light or shade and no water. */
export function groundColours(source: MapSource): Promise<Uint8Array> {
  const colour = new Float32Array(3);
  return eachCover(source, [0, 0, 0, 0], (cover, pixels, first) => {
    cover.paint(colour);
    for (let channel = 0; channel < 3; channel++) pixels[first + channel] = byteOf(Math.sqrt(colour[channel]) / 255);
    pixels[first + 3] = 255;
  });
}
