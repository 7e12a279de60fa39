/** The shaded map, drawn on the host: for `map.png`, a mesh's texture and previews, and for the app with no WebGPU. */
import { STANDARD_BIOMES } from '../climate/biomes.ts';
import { COVER_SHIFT, COVERS, habitatOf } from '../climate/habitat.ts';
import { type Grid, meanCellSizeM } from '../core/grid.ts';
import { heightStatistics } from '../core/heightmap.ts';
import { clamp, smoothstep } from '../core/math.ts';
import { solidFractal } from '../core/noise.ts';
import { scaleOf } from '../domain/map-parameters.ts';
import { STANDARD_CARTOGRAPHY } from './cartography.ts';
import { exaggerationOf } from './exaggeration.ts';
import { Ground } from './ground.ts';
import { type CellCover, GroundCover, type GroundLook, SOIL_CODES } from './ground-cover.ts';

type Colour = readonly [red: number, green: number, blue: number];

export interface ShadedMapLayers {
  readonly height: Float32Array;
  readonly water?: Float32Array;
  readonly sediment?: Float32Array;
  /** The depth of the lakes that are drawn, which show however shallow they are beside a cell. */
  readonly lakes?: Float32Array;
  /** Inland water is darkest at this depth. By default, a cell's side. */
  readonly deepM?: number;
  /** How much of each cell they cover, in 255ths. */
  readonly rivers?: Uint8Array;
  /** They tell the lakes and the sea's ice, and the climate that natural colours need. */
  readonly habitats?: Uint32Array;
  /** As `GroundCover` takes it. Without it, the soil is as deep as it started. */
  readonly soil?: Uint8Array;
  /** In 255ths of `COVER_FULL_M`. */
  readonly ice?: ArrayLike<number>;
  readonly debris?: ArrayLike<number>;
}

/** By default there is no sea, and the ground is lit and has no climate. */
export interface ShadedMapOptions extends Partial<GroundLook> {
  readonly seaLevelM?: number;
  readonly wrap?: boolean;
  /** For an engine that lights it itself. */
  readonly unlit?: boolean;
  /** Shows the beds of the sea and the lakes, for an engine that draws their water itself. */
  readonly drained?: boolean;
}

const SHALLOW: Colour = [84, 156, 186];
const DEEP: Colour = [26, 66, 118];
const SILT: Colour = [132, 142, 128];
const INLAND_WATER: Colour = [56, 122, 164];
const SEA_ICE: Colour = [226, 234, 240];
export const SEA_ICE_C = -10;
/** The same floes as `shaders/render/bake.wgsl` draws. The place is in map widths. */
function iceCover(habitat: number, x: number, y: number): number {
  const chill = SEA_ICE_C - habitatOf(habitat).temperatureC;
  if (chill < -6) return 0;
  const floes = solidFractal([Math.cos(2 * Math.PI * x), Math.sin(2 * Math.PI * x), 12 * y], 2.5, 6, 0.62, 6);
  return smoothstep(-0.6, 0.1, chill + 6 * floes);
}

function blend(colour: Float32Array, toward: ArrayLike<number>, share: number): void {
  for (let channel = 0; channel < 3; channel++) colour[channel] += (toward[channel] - colour[channel]) * share;
}

/** RGBA, north row first, lit from the north-west. Voids are clear. `pixels` may share the habitats' memory. */
export function shadeMap(
  grid: Grid,
  layers: ShadedMapLayers,
  look: ShadedMapOptions = {},
  pixels = new Uint8ClampedArray(4 * grid.width * grid.height),
): Uint8ClampedArray<ArrayBuffer> {
  const { width, height: rows, cellSizeM } = grid;
  const { height, water, sediment, lakes, rivers, habitats, soil, debris } = layers;
  const { seaLevelM = -Infinity, natural = false, unlit, drained, latitudes = [0, 0], biomes = STANDARD_BIOMES } = look;
  const ground = new Ground(grid, height, look.wrap ?? false, seaLevelM, look.whole);
  const { min, max, grid: world, x: west, y: north } = ground.whole;
  const drawnTimes =
    look.exaggeration ??
    exaggerationOf({ grid, scale: scaleOf(grid, heightStatistics(height), { sea: true, seaLevelM }) });
  const cover = new GroundCover(ground, {
    natural,
    latitudes,
    biomes,
    exaggeration: drawnTimes,
    cartography: look.cartography ?? STANDARD_CARTOGRAPHY,
  });
  const low = Math.max(min, seaLevelM);
  const relief = Math.max(max - low, 1e-6);
  const cellM = meanCellSizeM(grid);
  const { deepM = cellM } = layers;
  // Gentle country is lit as if it were steeper, or it would show nothing.
  const exaggeration = clamp((0.04 * cellM * Math.sqrt(world.width * world.height)) / relief, 1, 200);
  const [colour, tint] = [new Float32Array(3), new Float32Array(3)];
  const cell: CellCover = { soil: 0, climate: 0, lake: false, ice: 0, debris: 0 };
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
      const habitat = habitats?.[index] ?? 0;
      const sea = here <= seaLevelM;
      const ice = (layers.ice?.[index] ?? 0) / 255;
      const lake = habitat >>> COVER_SHIFT === COVERS.LAKE;
      if (!sea || drained) {
        cell.soil = soil?.[index] ?? SOIL_CODES;
        cell.climate = habitat;
        cell.lake = lake;
        cell.ice = 255 * ice;
        cell.debris = debris?.[index] ?? 0;
        cover.look(x, y, cell);
        cover.paint(colour);
        for (let channel = 0; channel < 3; channel++)
          colour[channel] = Math.sqrt(colour[channel]) * (unlit ? 1 : light);
      }

      const depth = sea ? seaLevelM - here : Math.max(water?.[index] ?? 0, lakes?.[index] ?? 0);
      if (!drained && (sea || (depth > 0 && ice < 1))) {
        blend(tint, SHALLOW, 1);
        blend(tint, DEEP, 1 - Math.exp(-depth / (sea ? 0.3 * (seaLevelM - min) + 1e-6 : 0.3 * deepM)));
        if (sediment && !sea) blend(tint, SILT, (0.6 * sediment[index]) / (sediment[index] + 4 * depth + 1e-6));
        if (sea && !unlit) for (let channel = 0; channel < 3; channel++) tint[channel] *= 0.85 + 0.15 * light;
        if (sea && natural)
          blend(tint, SEA_ICE, iceCover(habitat, (west + x) / world.width, (north + y) / world.width));
        blend(
          colour,
          tint,
          sea ? 1 : 0.92 * smoothstep(0.001, 0.012, Math.max(depth / cellM, (lakes?.[index] ?? 0) / deepM)),
        );
      }
      if (lake && ice < 1 && !drained) blend(colour, INLAND_WATER, 1);
      else if (rivers && !sea) blend(colour, INLAND_WATER, ((1 - ice) * rivers[index]) / 255);
      for (let channel = 0; channel < 3; channel++) pixels[4 * index + channel] = colour[channel];
      pixels[4 * index + 3] = 255;
    }
  }
  return pixels;
}
