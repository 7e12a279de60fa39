/** Masks of the ground's shape alone. */

import { type Ground, reduced } from '../../cartography/ground.ts';
import { rowCellSizeM } from '../../core/grid.ts';
import { interpolate } from '../../core/raster.ts';
import { byteOf, figure, greyMask, groundOf, type Mask } from './masks-ground.ts';
import type { MapSource } from './masks-source.ts';

/** Horizons are found on a grid of at most this side, and what is finer from each cell's neighbours. */
const HORIZON_SIDE = 2048;
/** A king's moves and a knight's, which are close to evenly spread. Each is also taken backwards. */
const BEARINGS = [
  [1, 0],
  [2, 1],
  [1, 1],
  [1, 2],
  [0, 1],
  [-1, 2],
  [-1, 1],
  [-2, 1],
] as const;
/** Black would leave nothing of a colour that it multiplies. */
const DEEPEST_SHADE = 0.8;

export async function slopeMask(source: MapSource): Promise<Mask> {
  const ground = await groundOf(source);
  const rows = Array.from({ length: ground.height }, (_, row) => rowCellSizeM(ground.whole.grid, ground.whole.y + row));
  return greyMask(
    ground,
    'Slope in degrees = value / 255 × 90.',
    (x, y) => Math.atan(ground.slope(x, y, rows[y])) / (Math.PI / 2),
  );
}

export async function curvatureMask(source: MapSource): Promise<Mask> {
  const ground = await groundOf(source);
  // One cell shows only the grain of a large map, so the wider spans follow the map.
  const middle = Math.max(2, Math.round(ground.side / 512));
  const wide = 2 * middle;
  const bulge = (x: number, y: number): number =>
    -(
      ground.sag(x, y, 1, 0) +
      ground.sag(x, y, 0, 1) +
      (ground.sag(x, y, middle, middle) + ground.sag(x, y, -middle, middle)) / (Math.SQRT2 * middle) +
      (ground.sag(x, y, wide, 0) + ground.sag(x, y, 0, wide)) / wide
    ) / ground.cellM;
  // The floor keeps the rounding of a plane's heights from being stretched into a pattern.
  const strong = Math.max(
    ground.fitted('curvature', () => ground.percentile(0.95, (x, y) => Math.abs(bulge(x, y)))),
    0.01 / source.settings.exaggeration,
  );
  return greyMask(
    ground,
    `128 is even ground, ridges are lighter and hollows darker, over ${figure(ground.cellM)} to ` +
      `${figure(wide * ground.cellM)} m. The contrast is fitted to the map.`,
    (x, y) => {
      const bend = (1.2 * bulge(x, y)) / strong;
      return 0.502 + (0.5 * bend) / Math.sqrt(1 + bend * bend);
    },
    0.502,
  );
}

/** Adds the sine of each cell's horizon, looking back along one bearing. The horizon lies on the line's upper hull. */
function addHorizons(ground: Ground, stepX: number, stepY: number, tallness: number, sums: Float32Array): void {
  const { width, height, heights, grid } = ground;
  const perStep = tallness / Math.hypot(stepX * grid.cellSizeM[0], stepY * grid.cellSizeM[1]);
  // On a wrapped map a line starts this far beyond the seam.
  const margin = ground.wrap ? width >> 3 : 0;
  const longest = width + 2 * margin + height;
  const [steps, tops] = [new Int32Array(longest), new Float32Array(longest)];
  const within = (x: number, y: number): boolean => x >= -margin && x < width + margin && y >= 0 && y < height;
  const sweep = (startX: number, startY: number): void => {
    let count = 0;
    for (let x = startX, y = startY, step = 0; within(x, y); x += stepX, y += stepY, step++) {
      const own = x >= 0 && x < width;
      const here = own ? heights[y * width + x] : ground.at(x, y);
      if (Number.isNaN(here)) continue;
      while (
        count > 1 &&
        (tops[count - 2] - here) * (step - steps[count - 1]) >= (tops[count - 1] - here) * (step - steps[count - 2])
      ) {
        count--;
      }
      const tangent = count > 0 ? (perStep * (tops[count - 1] - here)) / (step - steps[count - 1]) : 0;
      if (own && tangent > 0) sums[y * width + x] += tangent / Math.sqrt(1 + tangent * tangent);
      steps[count] = step;
      tops[count++] = here;
    }
  };
  for (let y = 0; y < height; y++) {
    for (let x = -margin; x < width + margin; x++) if (!within(x - stepX, y - stepY)) sweep(x, y);
  }
}

export async function occlusionMask(source: MapSource): Promise<Mask> {
  const ground = await groundOf(source);
  const { exaggeration } = source.settings;
  const { coarse, stride } = reduced(ground, HORIZON_SIDE);
  const sums = new Float32Array(coarse.heights.length);
  for (const [x, y] of BEARINGS) {
    for (const way of [1, -1]) addHorizons(coarse, way * x, way * y, exaggeration, sums);
  }
  const hidden = (x: number, y: number, index: number): number => {
    if (stride === 1) return sums[index] / (2 * BEARINGS.length);
    const far = interpolate(coarse, sums, (x + 0.5) / stride - 0.5, (y + 0.5) / stride - 0.5) / (2 * BEARINGS.length);
    const sag = (exaggeration * (ground.sag(x, y, 1, 0) + ground.sag(x, y, 0, 1))) / (2 * ground.cellM);
    return far + (0.5 * sag) / Math.sqrt(1 + sag * sag);
  };
  const most = Math.max(ground.percentile(0.998, hidden), 0.05);
  return greyMask(
    ground,
    `255 is open sky, and ${byteOf(1 - DEEPEST_SHADE)} is ${figure(100 * most)}% of it hidden` +
      `${exaggeration === 1 ? '' : `, with heights × ${exaggeration}`}.`,
    (x, y, index) => 1 - DEEPEST_SHADE * (Math.max(hidden(x, y, index), 0) / most) ** 1.5,
    1,
  );
}

export type NormalConvention = 'opengl' | 'directx';

/** RGB, of the true slopes. Green is north for OpenGL (Blender, Godot, Unity) and south for DirectX (Unreal). */
export async function normalMap(source: MapSource, convention: NormalConvention = 'opengl'): Promise<Mask> {
  const ground = await groundOf(source);
  const { width, height, heights, grid } = ground;
  const data = new Uint8Array(3 * width * height);
  const perEast = -1 / grid.cellSizeM[0];
  const perSouth = (convention === 'opengl' ? 1 : -1) / grid.cellSizeM[1];
  for (let y = 0, index = 0; y < height; y++) {
    for (let x = 0; x < width; x++, index++) {
      const solid = !Number.isNaN(heights[index]);
      const red = solid ? perEast * ground.rise(x, y, 1, 0) : 0;
      const green = solid ? perSouth * ground.rise(x, y, 0, 1) : 0;
      const half = 0.5 / Math.sqrt(red * red + green * green + 1);
      data[3 * index] = byteOf(0.5 + half * red);
      data[3 * index + 1] = byteOf(0.5 + half * green);
      data[3 * index + 2] = byteOf(0.5 + half);
    }
  }
  const green = convention === 'opengl' ? 'north (OpenGL)' : 'south (DirectX)';
  return { width, height, channels: 3, data, scale: `Red is east, green is ${green} and blue is up. Not sRGB.` };
}
