/** Figures in which real mountains agree, measured on 30 m cells of rugged land. */
import { meanCellSizeM, type Size } from '../core/grid.ts';
import type { Heightmap } from '../core/heightmap.ts';
import { clamp } from '../core/math.ts';
import { resample } from '../core/raster.ts';

const CELL_M = 30;
/** Rugged land has this much relief within so many cells, and no sea within fewer. */
const [RUGGED_M, RELIEF_CELLS, SHORE_CELLS] = [300, 16, 6];

export interface LandformFigures {
  /** The median. */
  readonly slopeDeg: number;
  /** The share over 50°. */
  readonly cliffsPercent: number;
  /** Of the cells in the lowest tenth of their relief, the share under 8°. */
  readonly floorsPercent: number;
  /** The spread of the relief between 1 and 2 cells across, over that between 8 and 16. */
  readonly grain: number;
  /** The spread of the logarithm of the local roughness. */
  readonly variety: number;
}

/** Combines the cells within `reach` of each, along its row and then along its column. */
function filtered(
  { width, height }: Size,
  values: Float32Array,
  reach: number,
  combine: (window: Float32Array) => number,
): Float32Array {
  const along = (source: Float32Array, stride: number, length: number, gap: number): Float32Array => {
    const [result, line] = [new Float32Array(source.length), new Float32Array(length + 2 * reach)];
    for (let first = 0; first < (gap * source.length) / length; first += gap) {
      for (let i = 0; i < line.length; i++) line[i] = source[first + stride * clamp(i - reach, 0, length - 1)];
      for (let i = 0; i < length; i++) result[first + stride * i] = combine(line.subarray(i, i + 2 * reach + 1));
    }
    return result;
  };
  return along(along(values, 1, width, width), width, height, 1);
}

function weighted(weights: readonly number[]): (window: Float32Array) => number {
  const total = weights.reduce((sum, weight) => sum + weight);
  return (window) => {
    let sum = 0;
    for (let i = 0; i < window.length; i++) sum += weights[i] * window[i];
    return sum / total;
  };
}

function gaussian(size: Size, values: Float32Array, sigma: number): Float32Array {
  const reach = Math.ceil(4 * sigma);
  const weights = Array.from({ length: 2 * reach + 1 }, (_, i) => Math.exp(-0.5 * ((i - reach) / sigma) ** 2));
  return filtered(size, values, reach, weighted(weights));
}

function spreadOf(values: readonly number[]): number {
  const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
  return Math.sqrt(values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / values.length);
}

/** For square cells of 30 m or less. Heights of 0 or less are sea. */
export function landformFigures(map: Heightmap): LandformFigures {
  const { grid } = map;
  const shrink = Math.min(meanCellSizeM(grid) / CELL_M, 1);
  const size = { width: Math.round(shrink * grid.width), height: Math.round(shrink * grid.height) };
  const sigma = 0.4 * Math.sqrt(1 / shrink ** 2 - 1);
  const heights =
    shrink < 1 ? resample({ ...grid, wrap: false }, gaussian(grid, map.heights, sigma), size) : map.heights;
  const { width } = size;
  const least = (window: Float32Array): number => window.reduce((a, b) => Math.min(a, b));
  const lows = filtered(size, heights, RELIEF_CELLS, least);
  const highs = filtered(size, heights, RELIEF_CELLS, (window) => window.reduce((a, b) => Math.max(a, b)));
  const shores = filtered(size, heights, SHORE_CELLS, least);
  const inner = (cell: number): boolean =>
    cell % width > 0 && cell % width < width - 1 && cell >= width && cell < heights.length - width;
  const rugged = [...heights.keys()].filter(
    (cell) => inner(cell) && highs[cell] - lows[cell] > RUGGED_M && shores[cell] > 0,
  );
  const degreesAt = (cell: number): number => {
    const riseM = Math.hypot(heights[cell + 1] - heights[cell - 1], heights[cell + width] - heights[cell - width]);
    return (Math.atan(riseM / (2 * CELL_M)) * 180) / Math.PI;
  };
  const slopes = Float32Array.from(rugged, degreesAt).sort();
  const bottoms = rugged.filter((cell) => heights[cell] - lows[cell] < 0.1 * (highs[cell] - lows[cell]));
  const band = (fine: number): number => {
    const [sharp, blurred] = [fine, 2 * fine].map((own) => gaussian(size, heights, own));
    return spreadOf(rugged.map((cell) => sharp[cell] - blurred[cell]));
  };
  const squares = gaussian(size, heights, 1.5).map((smooth, cell) => (heights[cell] - smooth) ** 2);
  const roughness = filtered(size, squares, 8, weighted(Array(17).fill(1)));
  return {
    slopeDeg: slopes[slopes.length >> 1],
    cliffsPercent: (100 * slopes.filter((slope) => slope > 50).length) / slopes.length,
    floorsPercent: (100 * bottoms.filter((cell) => degreesAt(cell) < 8).length) / bottoms.length,
    grain: band(1) / band(8),
    variety: spreadOf(rugged.map((cell) => 0.5 * Math.log(roughness[cell] + 1e-9))),
  };
}
