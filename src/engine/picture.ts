/** The shaded map, drawn on the host: for `map.png`, and for the app where there is no WebGPU. */
import { COVER_SHIFT, COVERS, habitatOf } from '../climate/habitat.ts';
import { type Grid, meanCellSizeM } from '../core/grid.ts';
import { heightStatistics } from '../core/heightmap.ts';
import { clamp, smoothstep } from '../core/math.ts';
import { solidFractal } from '../core/noise.ts';

type Colour = readonly [red: number, green: number, blue: number];

export interface PictureLayers {
  readonly height: Float32Array;
  readonly water?: Float32Array;
  readonly sediment?: Float32Array;
  /** The depth of the lakes that are drawn, which show however shallow they are beside a cell. */
  readonly lakes?: Float32Array;
  /** Inland water is darkest at this depth. By default, a cell's side. */
  readonly deepM?: number;
  /** How much of each cell they cover, in 255ths. */
  readonly rivers?: Uint8Array;
  /** With these, the ground has its biomes' colours and not those of its height, and shows its lakes. */
  readonly nature?: { readonly habitats: Uint32Array; readonly lookup: Uint8ClampedArray };
  /** RGBA. With these, the ground has exactly these colours, and nothing is lit. */
  readonly unlit?: Uint8Array;
}

/** From the lowest land to the highest. */
const LAND: readonly Colour[] = [
  [126, 156, 104],
  [160, 174, 118],
  [196, 186, 138],
  [184, 158, 124],
  [226, 218, 206],
];
const ROCK: Colour = [150, 138, 124];
const SAND: Colour = [214, 200, 162];
const SHALLOW: Colour = [84, 156, 186];
const DEEP: Colour = [26, 66, 118];
const SILT: Colour = [132, 142, 128];
const INLAND_WATER: Colour = [56, 122, 164];
const SEA_ICE: Colour = [226, 234, 240];
const SEA_ICE_C = -10;
const WIDEST_BEACH_M = 1200;
/** Places within a reach of 1, a golden angle apart. */
const [SPIRAL_X, SPIRAL_Y] = [Math.cos, Math.sin].map((part) =>
  Float64Array.from({ length: 16 }, (_, k) => Math.sqrt((k + 1) / 16) * part(2.4 * (k + 1))),
);

/** The same floes as `shaders/render/bake.wgsl` draws. The place is in map widths. */
function iceCover(habitat: number, x: number, y: number): number {
  const chill = SEA_ICE_C - habitatOf(habitat).temperatureC;
  if (chill < -6) return 0;
  const floes = solidFractal([Math.cos(2 * Math.PI * x), Math.sin(2 * Math.PI * x), 12 * y], 2.5, 6, 0.62, 6);
  return smoothstep(-0.6, 0.1, chill + 6 * floes);
}

function blend(colour: Float32Array, toward: ArrayLike<number>, share: number, first = 0): void {
  for (let channel = 0; channel < 3; channel++) colour[channel] += (toward[first + channel] - colour[channel]) * share;
}

/** How near the sea is, from 0 to 1, within the reach that `shaders/render/bake.wgsl` gives a beach. */
export function seaside(grid: Grid, heights: Float32Array, seaLevelM: number, x: number, y: number): number {
  const { width, height } = grid;
  const reach = Math.max(Math.min(0.0036 * Math.max(width, height), WIDEST_BEACH_M / meanCellSizeM(grid)), 1.2);
  let near = 0;
  for (let k = 0; k < 16; k++) {
    const column = clamp(Math.round(x + reach * SPIRAL_X[k]), 0, width - 1);
    const row = clamp(Math.round(y + reach * SPIRAL_Y[k]), 0, height - 1);
    if (heights[row * width + column] <= seaLevelM) near += 0.42 - 0.015 * k;
  }
  return Math.min(near, 1);
}

/** RGBA, north row first, lit from the north-west. Voids are clear. `pixels` may share the habitats' memory. */
export function shadeMap(
  grid: Grid,
  layers: PictureLayers,
  seaLevelM = -Infinity,
  pixels = new Uint8ClampedArray(4 * grid.width * grid.height),
): Uint8ClampedArray<ArrayBuffer> {
  const { width, height: rows, cellSizeM } = grid;
  const { height, water, sediment, lakes, rivers, nature, unlit } = layers;
  const { min, max } = heightStatistics(height);
  const low = Math.max(min, seaLevelM);
  const relief = Math.max(max - low, 1e-6);
  const cellM = meanCellSizeM(grid);
  const { deepM = cellM } = layers;
  // Gentle country is lit as if it were steeper, or it would show nothing.
  const exaggeration = clamp((0.04 * cellM * Math.sqrt(width * rows)) / relief, 1, 200);
  const [colour, tint] = [new Float32Array(3), new Float32Array(3)];
  const slope = (before: number, index: number, after: number, sideM: number): number =>
    (exaggeration * ((height[after] - height[index] || 0) + (height[index] - height[before] || 0))) / (2 * sideM);

  for (let y = 0; y < rows; y++) {
    for (let x = 0; x < width; x++) {
      const index = y * width + x;
      const here = height[index];
      if (Number.isNaN(here)) {
        pixels.fill(0, 4 * index, 4 * index + 4);
        continue;
      }
      const east = slope(x > 0 ? index - 1 : index, index, x < width - 1 ? index + 1 : index, cellSizeM[0]);
      const south = slope(y > 0 ? index - width : index, index, y < rows - 1 ? index + width : index, cellSizeM[1]);
      const steepness = east * east + south * south;
      const light = 0.38 + 0.88 * Math.max((0.5 * east + 0.5 * south + Math.SQRT1_2) / Math.sqrt(steepness + 1), 0);
      const habitat = nature?.habitats[index] ?? 0;
      if (nature) {
        blend(colour, nature.lookup, 1, 4 * (habitat & 0xffff));
        blend(colour, ROCK, 0.55 * smoothstep(0.7, 2.2, steepness));
      } else {
        const band = clamp((here - low) / relief, 0, 0.9999) * (LAND.length - 1);
        blend(colour, LAND[Math.floor(band)], 1);
        blend(colour, LAND[Math.floor(band) + 1], band % 1);
      }
      const beach =
        (1 - smoothstep(0.002, 0.007, (here - seaLevelM) / relief)) * (1 - smoothstep(0.04, 0.25, steepness));
      if (beach > 0 && here > seaLevelM) {
        blend(colour, SAND, beach * smoothstep(0.15, 0.9, seaside(grid, height, seaLevelM, x, y)));
      }
      for (let channel = 0; channel < 3; channel++) colour[channel] *= light;
      if (unlit) blend(colour, unlit, 1, 4 * index);

      const sea = here <= seaLevelM;
      const depth = sea ? seaLevelM - here : Math.max(water?.[index] ?? 0, lakes?.[index] ?? 0);
      if (sea || depth > 0) {
        blend(tint, SHALLOW, 1);
        blend(tint, DEEP, 1 - Math.exp(-depth / (sea ? 0.3 * (seaLevelM - min) + 1e-6 : 0.3 * deepM)));
        if (sediment && !sea) blend(tint, SILT, (0.6 * sediment[index]) / (sediment[index] + 4 * depth + 1e-6));
        if (sea && !unlit) for (let channel = 0; channel < 3; channel++) tint[channel] *= 0.85 + 0.15 * light;
        if (sea && nature) blend(tint, SEA_ICE, iceCover(habitat, x / width, y / width));
        blend(
          colour,
          tint,
          sea ? 1 : 0.92 * smoothstep(0.001, 0.012, Math.max(depth / cellM, (lakes?.[index] ?? 0) / deepM)),
        );
      }
      if (habitat >>> COVER_SHIFT === COVERS.LAKE) blend(colour, INLAND_WATER, 1);
      else if (rivers && !sea) blend(colour, INLAND_WATER, rivers[index] / 255);
      for (let channel = 0; channel < 3; channel++) pixels[4 * index + channel] = colour[channel];
      pixels[4 * index + 3] = 255;
    }
  }
  return pixels;
}
