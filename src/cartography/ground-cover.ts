/** The rule for the ground's colour and for where rock, sand and snow lie. It is the CPU twin of `shaders/render/palette.wgsl`. */
import { type BiomeTable, lookupOf } from '../climate/biomes.ts';
import { habitatCode, habitatOf } from '../climate/habitat.ts';
import { clamp, mix, smoothstep } from '../core/math.ts';
import { fractal, noise } from '../core/noise.ts';
import { interpolate, type WrappingSize } from '../core/raster.ts';
import type { Ground, Whole } from './ground.ts';

type Colour = readonly [red: number, green: number, blue: number];

/** The patches' finest octave has a dozen samples to a wave on a grid of this side. */
const PATCH_SIDE = 512;
/** Soil is kept as a byte, in which this is the depth that it started with. */
export const SOIL_CODES = 85;
/** No shade, hollow or patch makes warmer ground cold enough for snow. */
export const SNOWLESS_C = 7;
export const TEMPERATURES_C = Float32Array.from({ length: 256 }, (_, code) => habitatOf(code).temperatureC);
const WATERS_MM = Float32Array.from({ length: 256 }, (_, code) => habitatOf(code << 8).waterMm);

/** The layers that lie on the ground, and the thickness of each that hides it. */
export const COVER_FULL_M = { ice: 12, debris: 2.5 } as const;
export type CoverLayer = keyof typeof COVER_FULL_M;

/** All that decides the ground's colour, apart from its layers. */
export interface GroundLook {
  /** Whether the climate decides the ground's colours, rock and snow. */
  readonly natural: boolean;
  /** Rock and sand follow the slopes as they are drawn. */
  readonly exaggeration: number;
  /** Of the north and south edges, in degrees. */
  readonly latitudes: readonly [number, number];
  readonly biomes: BiomeTable;
  /** For a tile. The latitudes are then the world's. */
  readonly whole?: Whole;
}

const WIDEST_BEACH_M = 1200;
/** Places within a reach of 1, a golden angle apart. */
const [SPIRAL_X, SPIRAL_Y] = [Math.cos, Math.sin].map((part) =>
  Float64Array.from({ length: 16 }, (_, k) => Math.sqrt((k + 1) / 16) * part(2.4 * (k + 1))),
);

/** How near the sea is, from 0 to 1, within the reach that `shaders/render/bake.wgsl` gives a beach. */
function seaside({ width, height, heights, seaLevelM, side, cellM }: Ground, x: number, y: number): number {
  const reach = Math.max(Math.min(0.0036 * side, WIDEST_BEACH_M / cellM), 1.2);
  let near = 0;
  for (let k = 0; k < 16; k++) {
    const column = clamp(x + Math.round(reach * SPIRAL_X[k]), 0, width - 1);
    const row = clamp(y + Math.round(reach * SPIRAL_Y[k]), 0, height - 1);
    if (heights[row * width + column] <= seaLevelM) near += 0.42 - 0.015 * k;
  }
  return Math.min(near, 1);
}

/** Moves a colour in linear light towards a mix of two in sRGB. As in the shader, gamma is 2. */
function blend(colour: Float32Array, share: number, from: Colour, to = from, along = 0): void {
  for (let channel = 0; channel < 3; channel++) {
    colour[channel] += share * (mix(from[channel] ** 2, to[channel] ** 2, clamp(along, 0, 1)) - colour[channel]);
  }
}

/** Looks at one cell at a time. Each of rock, sand and snow lies over those before it. */
export class GroundCover {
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
  private readonly west: number;
  private readonly north: number;
  private readonly lowM: number;
  private readonly reliefM: number;
  private readonly raster: WrappingSize;
  private readonly patchStride: number;
  private readonly patchField: Float32Array;
  private readonly lookup: Uint8ClampedArray;
  private readonly stone = new Float32Array(3);

  constructor(
    private readonly ground: Ground,
    private readonly settings: GroundLook,
  ) {
    const { cellM, grid, seaLevelM, whole } = ground;
    const [{ min, max }, { width, height }] = [whole, whole.grid];
    const side = Math.max(width, height);
    this.lowM = Math.max(min, seaLevelM);
    this.reliefM = Math.max(max, this.lowM + 1e-3, min + (0.01 * cellM * side) / settings.exaggeration) - this.lowM;
    const stride = Math.ceil(side / PATCH_SIDE);
    const raster = { width: Math.ceil(width / stride) + 1, height: Math.ceil(height / stride) + 1, wrap: false };
    const [east, south] = grid.cellSizeM.map((sideM) => (22 * stride * sideM) / (cellM * side));
    this.patchField = new Float32Array(raster.width * raster.height).map((_, index) =>
      fractal(east * (index % raster.width), south * Math.floor(index / raster.width), 3, 0.7, 5),
    );
    this.northerliness = new Float32Array(grid.height).map((_, y) =>
      clamp(mix(...settings.latitudes, (whole.y + y) / height) / 30, -1, 1),
    );
    [this.west, this.north] = [whole.x, whole.y];
    this.raster = raster;
    this.patchStride = stride;
    this.lookup = lookupOf(settings.biomes);
  }

  // These are short steps that share fields, because one long function would box every number that it passed on.
  look(x: number, y: number, soilCode: number, temperatureCode: number, waterCode: number): void {
    this.scatter(x + this.west, y + this.north);
    this.measure(x, y);
    if (this.settings.natural) this.weather(y, temperatureCode, waterCode);
    this.strip(soilCode);
    if (this.ground.heights[y * this.ground.width + x] <= this.ground.seaLevelM) {
      this.sand = 1;
      this.snow = 0;
    } else if (this.altitude <= 0.06 && this.ground.seaLevelM > -Infinity) this.wash(x, y);
  }

  private scatter(x: number, y: number): void {
    this.patches = interpolate(this.raster, this.patchField, x / this.patchStride, y / this.patchStride);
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
    const near = seaside(ground, x, y);
    const beach =
      smoothstep(0.15, 0.9, near * (1 + 0.9 * patches)) *
      (1 - smoothstep(0.002, 0.007, this.altitude + 0.002 * patches)) *
      (1 - smoothstep(0.2, 0.5, slope));
    this.rock = Math.max(this.rock, smoothstep(0.1, 0.5, near) * smoothstep(0.5, 0.85, slope + 0.1 * this.grain));
    this.sand = Math.max(this.sand, beach);
  }

  /** The squares of the sRGB colour of the cell last looked at, in white light. Each cover is from 0 to 1. */
  paint(colour: Float32Array, ice = 0, debris = 0): void {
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
    if (debris > 0) blend(colour, debris * debris, [150, 144, 136], [186, 178, 164], 0.5 + grain + 0.5 * patches);
    blend(colour, this.snow, [236, 240, 246]);
    if (ice > 0) {
      // Thin ice does not lie on a cliff.
      const shown = smoothstep(0.05, 0.4, ice * (1 - (1 - ice) * smoothstep(0.7, 1.2, this.slope)));
      blend(colour, shown, [240, 244, 250], [196, 220, 238], ice * ice * (0.7 + patches));
    }
    for (let channel = 0; channel < 3; channel++) colour[channel] *= 1 - 0.16 * hollow;
  }
}
