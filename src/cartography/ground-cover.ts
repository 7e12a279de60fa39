/** Which materials cover a cell, and the colour that they give it. It is the CPU twin of `shaders/render/palette.wgsl`. */
import { type BiomeTable, lookupOf } from '../climate/biomes.ts';
import { COVERS, habitatCode, habitatOf } from '../climate/habitat.ts';
import { clamp, mix } from '../core/math.ts';
import { fractal, noise } from '../core/noise.ts';
import { interpolate, type WrappingSize } from '../core/raster.ts';
import type { Cartography } from './cartography.ts';
import type { Ground, Whole } from './ground.ts';
import { MaterialPaint } from './material-paint.ts';
import { MATERIAL_WORDS, type MaterialRules, RULE_CODES, rulesOf, TEXTURE_CODES } from './material-rules.ts';

/** The patches' finest octave has a dozen samples to a wave on a grid of this side. */
const PATCH_SIDE = 512;
/** Soil is kept as a byte, in which this is the depth that it started with. */
export const SOIL_CODES = 85;
/** Without a climate, the air cools by so much from the lowest land to the highest, but is never cold enough for snow. */
export const PLAIN_CLIMATE = { LOWLAND_C: 14, COOLING_C: 14.5, COLDEST_PLAIN_C: -1, PLAIN_WATER_MM: 640 } as const;
const TEMPERATURES_C = Float32Array.from({ length: 256 }, (_, code) => habitatOf(code).temperatureC);
const WATERS_MM = Float32Array.from({ length: 256 }, (_, code) => habitatOf(code << 8).waterMm);

/** The layers that lie on the ground, and the thickness of each beyond which a rule sees no more of it. */
export const COVER_FULL_M = { ice: 12, debris: 10 } as const;
export type CoverLayer = keyof typeof COVER_FULL_M;

/** All that decides the ground's colour, apart from its layers. */
export interface GroundLook {
  /** Whether the rules see the map's own climate. */
  readonly natural: boolean;
  /** The rules see the slopes as they are drawn. */
  readonly exaggeration: number;
  /** Of the north and south edges, in degrees. */
  readonly latitudes: readonly [number, number];
  readonly biomes: BiomeTable;
  /** With all of its strokes. */
  readonly cartography: Cartography;
  /** For a tile. The latitudes are then the world's. */
  readonly whole?: Whole;
}

const WIDEST_BEACH_M = 1200;
/** Places within a reach of 1, a golden angle apart. */
const [SPIRAL_X, SPIRAL_Y] = [Math.cos, Math.sin].map((part) =>
  Float64Array.from({ length: 16 }, (_, k) => Math.sqrt((k + 1) / 16) * part(2.4 * (k + 1))),
);

/** How near the sea is, from 0 to 1, within the reach that `shaders/render/bake.wgsl` gives a beach. */
export function seaside({ width, height, heights, seaLevelM, side, cellM }: Ground, x: number, y: number): number {
  const reach = Math.max(Math.min(0.0036 * side, WIDEST_BEACH_M / cellM), 1.2);
  let near = 0;
  for (let k = 0; k < 16; k++) {
    const column = clamp(x + Math.round(reach * SPIRAL_X[k]), 0, width - 1);
    const row = clamp(y + Math.round(reach * SPIRAL_Y[k]), 0, height - 1);
    if (heights[row * width + column] <= seaLevelM) near += 0.42 - 0.015 * k;
  }
  return Math.min(near, 1);
}

/** What is known of a cell beside its height. */
export interface CellCover {
  /** In `SOIL_CODES`. */
  soil: number;
  /** Its habitat's two codes, and whether a lake lies on it. */
  climate: number;
  lake: boolean;
  /** In 255ths of `COVER_FULL_M`. */
  ice: number;
  debris: number;
}

/** Looks at one cell at a time. */
export class GroundCover {
  /** Of each material, at the cell last looked at. They sum to 1. */
  readonly weights: Float32Array;
  /** In the order of `QUANTITIES`, and then the water's code. */
  private readonly values = new Float32Array(RULE_CODES.BIOME);
  private readonly rules: MaterialRules;
  private readonly painted?: Uint8Array;
  /** Where the cell's climate is in the lookup. */
  private habitat = 0;
  private patches = 0;
  private grain = 0;
  private altitude = 0;
  private hollow = 0;
  private slope = 0;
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
    const { materials, strokes } = settings.cartography;
    this.rules = rulesOf(materials, settings.biomes);
    this.weights = new Float32Array(materials.materials.length);
    if (strokes.length === 0) return;
    const paint = new MaterialPaint(
      whole.grid,
      materials,
      { x: whole.x, y: whole.y, width: grid.width, height: grid.height },
      ground.wrap,
    );
    paint.show(strokes);
    this.painted = paint.texels;
  }

  // These are short steps that share fields, because one long function would box every number that it passed on.
  look(x: number, y: number, cell: CellCover): void {
    const { ground, values, weights, painted } = this;
    const index = y * ground.width + x;
    const sea = ground.heights[index] <= ground.seaLevelM;
    this.scatter(x + this.west, y + this.north);
    this.measure(x, y);
    this.weather(y, cell.climate);
    const { patches, grain, hollow } = this;
    values[0] = ground.heights[index];
    values[1] = 100 * this.altitude + 0.2 * patches;
    values[2] = (180 / Math.PI) * Math.atan(this.slope) + 2.5 * grain + 3 * patches;
    values[3] = -100 * hollow;
    values[6] = (COVER_FULL_M.debris * cell.debris) / 255;
    values[7] = (COVER_FULL_M.ice * cell.ice) / 255;
    values[8] = (100 * cell.soil) / SOIL_CODES;
    const near = sea ? 1 : this.altitude <= 0.06 && ground.seaLevelM > -Infinity ? seaside(ground, x, y) : 0;
    values[9] = 100 * near * (1 + 0.9 * patches);
    values[10] = 50 + 60 * patches + 12 * grain + 20 * hollow;
    values[RULE_CODES.WATER] = sea ? 2 : cell.lake ? 1 : 0;
    let left = painted ? 1 - (painted[4 * index + 1] + painted[4 * index + 3]) / 255 : 1;
    for (let material = weights.length - 1; material > 0; material--) {
      weights[material] = left > 0 ? left * this.shareOf(material) : 0;
      left -= weights[material];
    }
    weights[0] = Math.max(left, 0);
    for (let word = 4 * index; painted && word < 4 * index + 4; word += 2)
      weights[painted[word]] += painted[word + 1] / 255;
  }

  /** How well the best of a material's rules holds. */
  private shareOf(material: number): number {
    const { values } = this;
    const { materials, conditions, biomes } = this.rules;
    const end = materials[MATERIAL_WORDS * material + 9];
    let [best, share] = [0, 1];
    for (let at = materials[MATERIAL_WORDS * material + 8] | 0; at < end; at++) {
      const code = conditions[4 * at] | 0;
      const quantity = code & (RULE_CODES.LAST - 1);
      if (share > 0 && quantity === RULE_CODES.BIOME) {
        const water = values[RULE_CODES.WATER];
        const id = water > 1 ? COVERS.OCEAN : water > 0 ? COVERS.LAKE : this.lookup[this.habitat + 3];
        share *= (biomes[8 * at + (id >> 5)] >>> (id & 31)) & 1;
      } else if (share > 0) {
        const within = Math.min(values[quantity] - conditions[4 * at + 1], conditions[4 * at + 2] - values[quantity]);
        const t = clamp(0.5 + within * conditions[4 * at + 3], 0, 1);
        share *= t * t * (3 - 2 * t);
      }
      if (code < RULE_CODES.LAST) continue;
      best = Math.max(best, share);
      share = 1;
    }
    return best;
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

  /** Shade and hollows keep ground cool and moist, which lays the materials' borders along the relief. */
  private weather(y: number, climate: number): void {
    const { patches, grain, hollow, values } = this;
    const scatter = 1.2 * patches + 0.5 * grain - 1.2 * hollow;
    if (this.settings.natural) {
      const sunward = clamp(2 * this.northward, -1, 1) * this.northerliness[y];
      const damp = 0.35 * patches + 0.2 * grain + 0.3 * hollow - 0.35 * sunward;
      values[4] = WATERS_MM[(climate >> 8) & 255] * Math.exp(Math.LN2 * damp);
      values[5] = TEMPERATURES_C[climate & 255] + scatter + 1.8 * sunward;
    } else {
      values[4] = PLAIN_CLIMATE.PLAIN_WATER_MM;
      values[5] = Math.max(
        PLAIN_CLIMATE.LOWLAND_C - PLAIN_CLIMATE.COOLING_C * this.altitude + scatter,
        PLAIN_CLIMATE.COLDEST_PLAIN_C,
      );
    }
    this.habitat = 4 * habitatCode(values[5], values[4]);
  }

  /** The squares of the sRGB colour of the cell last looked at, in white light. */
  paint(colour: Float32Array): void {
    const { patches, grain, altitude, hollow, weights, lookup, habitat } = this;
    const { materials } = this.rules;
    const tone = 1 + 0.16 * grain + 0.14 * patches;
    colour.fill(0);
    for (let material = 0; material < weights.length; material++) {
      if (weights[material] === 0) continue;
      const first = MATERIAL_WORDS * material;
      const beds =
        materials[first + 7] === TEXTURE_CODES.ROCK
          ? 0.8 * noise(altitude * 13 + 0.15 * patches, 0.37, 4) +
            0.4 * noise(altitude * 46 + patches, 0.37, 3) -
            0.3 * hollow
          : 0.7 * patches;
      const second = clamp(0.5 + beds + 0.25 * grain, 0, 1);
      const tint = this.settings.natural ? materials[first + 3] : 0;
      for (let channel = 0; channel < 3; channel++) {
        const own = 255 ** 2 * mix(materials[first + channel], materials[first + 4 + channel], second);
        colour[channel] +=
          weights[material] * (1 - 0.16 * hollow) * mix(own, lookup[habitat + channel] ** 2 * tone, tint);
      }
    }
  }
}
