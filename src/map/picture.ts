/** The shaded map, drawn on the host: for `map.png`, and for the app where there is no WebGPU. */
import { type Grid, meanCellSizeM } from '../core/grid.ts';
import { heightStatistics } from '../core/heightmap.ts';
import { clamp, mix, smoothstep } from '../core/math.ts';

type Colour = readonly [red: number, green: number, blue: number];

export interface PictureLayers {
  readonly height: Float32Array;
  readonly water?: Float32Array;
  readonly sediment?: Float32Array;
}

/** From the lowest land to the highest. */
const LAND: readonly Colour[] = [
  [126, 156, 104],
  [160, 174, 118],
  [196, 186, 138],
  [184, 158, 124],
  [226, 218, 206],
];
const SHALLOW: Colour = [96, 168, 196];
const DEEP: Colour = [30, 74, 128];
const SILT: Colour = [132, 142, 128];

function blend(colour: number[], toward: Colour, share: number): void {
  for (let channel = 0; channel < 3; channel++) colour[channel] = mix(colour[channel], toward[channel], share);
}

/** RGBA, north row first, lit from the north-west. Voids are clear. */
export function shadeMap(grid: Grid, layers: PictureLayers, seaLevelM = -Infinity): Uint8ClampedArray<ArrayBuffer> {
  const { width, height: rows, cellSizeM } = grid;
  const { height, water, sediment } = layers;
  const { min, max } = heightStatistics(height);
  const low = Math.max(min, seaLevelM);
  const relief = Math.max(max - low, 1e-6);
  const cellM = meanCellSizeM(grid);
  // Gentle country is lit as if it were steeper, or it would show nothing.
  const exaggeration = clamp((0.04 * cellM * Math.max(width, rows)) / relief, 1, 30);
  const pixels = new Uint8ClampedArray(width * rows * 4);
  const colour = [0, 0, 0];
  const water3 = [0, 0, 0];

  for (let y = 0; y < rows; y++) {
    for (let x = 0; x < width; x++) {
      const index = y * width + x;
      const here = height[index];
      if (Number.isNaN(here)) continue;
      const slope = (before: number, after: number, sideM: number): number =>
        (exaggeration * ((height[after] - here || 0) + (here - height[before] || 0))) / (2 * sideM);
      const east = slope(x > 0 ? index - 1 : index, x < width - 1 ? index + 1 : index, cellSizeM[0]);
      const south = slope(y > 0 ? index - width : index, y < rows - 1 ? index + width : index, cellSizeM[1]);
      const light = 0.3 + 0.9 * Math.max((0.5 * east + 0.5 * south + Math.SQRT1_2) / Math.hypot(east, south, 1), 0);

      const band = clamp((here - low) / relief, 0, 0.9999) * (LAND.length - 1);
      blend(colour, LAND[Math.floor(band)], 1);
      blend(colour, LAND[Math.floor(band) + 1], band % 1);
      for (let channel = 0; channel < 3; channel++) colour[channel] *= light;

      const sea = here <= seaLevelM;
      const depth = sea ? seaLevelM - here : (water?.[index] ?? 0);
      blend(water3, SHALLOW, 1);
      blend(water3, DEEP, 1 - Math.exp(-depth / (sea ? 0.3 * (seaLevelM - min) + 1e-6 : 0.3 * cellM)));
      if (sediment && !sea) blend(water3, SILT, (0.6 * sediment[index]) / (sediment[index] + 4 * depth + 1e-6));
      blend(colour, [water3[0], water3[1], water3[2]], sea ? 1 : 0.92 * smoothstep(0.001, 0.012, depth / cellM));
      pixels.set(colour, 4 * index);
      pixels[4 * index + 3] = 255;
    }
  }
  return pixels;
}
