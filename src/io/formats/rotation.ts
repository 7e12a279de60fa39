/** Resamples a rotated or sheared grid to one with north at the top. */
import { InputError } from '../../core/errors.ts';
import { MAX_SIDE, wholeRect } from '../../core/grid.ts';
import { clamp } from '../../core/math.ts';
import { checkFileSides, type Pair, type Raster, sampledRows } from './raster.ts';
import { markVoids, VoidFinder, type VoidRules } from './voids.ts';

/** The whole grid is held. */
const MAX_CELLS = 4 * MAX_SIDE ** 2;

/** Bilinear among the neighbours that are ground. A point is a void if the cell that it lies in is one. */
function sample(values: Float32Array, width: number, height: number, column: number, row: number): number {
  const inside = column >= 0 && column < width && row >= 0 && row < height;
  if (!inside || Number.isNaN(values[Math.floor(row) * width + Math.floor(column)])) return NaN;
  const [x, y] = [clamp(column - 0.5, 0, width - 1), clamp(row - 0.5, 0, height - 1)];
  let [sum, weights] = [0, 0];
  for (let corner = 0; corner < 4; corner++) {
    const weight = (corner & 1 ? x % 1 : 1 - (x % 1)) * (corner & 2 ? y % 1 : 1 - (y % 1));
    const value = values[(Math.floor(y) + (corner >> 1)) * width + Math.floor(x) + (corner & 1)];
    if (weight < 1e-6 || Number.isNaN(value)) continue;
    sum += weight * value;
    weights += weight;
  }
  return sum / weights;
}

export function northUp(raster: Raster, rules: VoidRules): Raster {
  const { rotated, georeference, width, height } = raster;
  if (!rotated || !georeference) return raster;
  const [x0, a, b, y0, c, d] = rotated;
  const determinant = a * d - b * c;
  if (!(Math.abs(determinant) > 0 && Number.isFinite(determinant + x0 + y0))) {
    throw new InputError('The grid is sheared flat, so it covers no ground. Correct its georeference.');
  }
  if (width * height > MAX_CELLS) {
    throw new InputError(`A rotated grid of ${width}×${height} cells is too large to turn. Turn it with gdalwarp.`);
  }
  // Each axis keeps the spacing of the file's axis that lies nearer to it.
  const [across, down] = [Math.hypot(a, c), Math.hypot(b, d)];
  const step: Pair = Math.abs(a) / across >= Math.abs(b) / down ? [across, down] : [down, across];
  const xs = [0, a * width, b * height, a * width + b * height];
  const ys = [0, c * width, d * height, c * width + d * height];
  const [west, north] = [Math.min(...xs), Math.max(...ys)];
  const columns = Math.round((Math.max(...xs) - west) / step[0]);
  const rows = Math.round((north - Math.min(...ys)) / step[1]);
  checkFileSides(columns, rows);

  const finder = new VoidFinder(rules, false);
  const values = new Float32Array(width * height);
  let count = 0;
  for (const row of raster.rows(wholeRect(raster))) {
    finder.add(row);
    values.set(row, width * count++);
  }
  markVoids(values, finder.markers);
  const at = (cell: number): number => {
    const x = west + ((cell % columns) + 0.5) * step[0];
    const y = north - (Math.floor(cell / columns) + 0.5) * step[1];
    return sample(values, width, height, (d * x - b * y) / determinant, (a * y - c * x) / determinant);
  };
  return {
    ...raster,
    width: columns,
    height: rows,
    rows: (window) => sampledRows(columns, window, at),
    georeference: { ...georeference, origin: [x0 + west, y0 + north], step },
    rotated: undefined,
    warnings: [
      ...raster.warnings,
      ...finder.warnings,
      `The grid is rotated, so it was resampled to ${columns}×${rows} cells with north at the top. Cells outside it are voids.`,
    ],
  };
}
