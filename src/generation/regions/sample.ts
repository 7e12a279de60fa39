/** A map's layer on some cells of a lattice, with no new detail. Each value follows from its place alone. */
import type { Rect } from '../../core/grid.ts';
import { clamp } from '../../core/math.ts';
import { centreOn, type Window } from './lattice.ts';

/** Some cells of a map. */
export interface Raster {
  readonly rect: Rect;
  readonly wrap: boolean;
}

interface Taps {
  readonly cells: Int32Array;
  readonly weights: Float64Array;
}

/** A tent as wide as the larger of the two cells, or with `cubic` a curve through four cells. */
function tapsOn({ rect, wrap }: Raster, window: Window, axis: number, cubic: boolean): Taps[] {
  const [first, count] = axis ? [window.rect.y, window.rect.height] : [window.rect.x, window.rect.width];
  const [start, cells] = axis ? [rect.y, rect.height] : [rect.x, rect.width];
  const radius = Math.max(window.step[axis], 1);
  const curved = cubic && radius === 1;
  const reach = curved ? 2 : Math.ceil(radius);
  const weightAt = (away: number): number => {
    if (!curved) return Math.max(1 - away / radius, 0);
    return away < 1 ? 1 + away * away * (1.5 * away - 2.5) : -0.5 * (away - 1) * (2 - away) ** 2;
  };
  return Array.from({ length: count }, (_, i) => {
    const place = centreOn(window, axis, first + i) - 0.5;
    const near = Int32Array.from({ length: 2 * reach }, (_, k) => Math.floor(place) - reach + 1 + k);
    const weights = Float64Array.from(near, (cell) => weightAt(Math.abs(cell - place)));
    const sum = weights.reduce((a, b) => a + b);
    const onRaster = (cell: number): number =>
      wrap && axis === 0 ? cell - cells * Math.floor(cell / cells) : clamp(cell - start, 0, cells - 1);
    return { cells: near.map(onRaster), weights: weights.map((weight) => weight / sum) };
  });
}

export function sampleOn(raster: Raster, values: ArrayLike<number>, window: Window, cubic = false): Float32Array {
  const { width, height } = window.rect;
  const [across, down] = [0, 1].map((axis) => tapsOn(raster, window, axis, cubic));
  const rows = new Map<number, Float64Array>();
  const rowOf = (row: number): Float64Array => {
    const own = new Float64Array(width);
    for (let x = 0; x < width; x++) {
      const { cells, weights } = across[x];
      for (let k = 0; k < cells.length; k++) own[x] += weights[k] * values[row * raster.rect.width + cells[k]];
    }
    rows.set(row, own);
    return own;
  };
  const [result, sums] = [new Float32Array(width * height), new Float64Array(width)];
  for (const [y, { cells, weights }] of down.entries()) {
    sums.fill(0);
    for (const row of rows.keys()) if (row < cells[0]) rows.delete(row);
    for (const [k, row] of cells.entries()) {
      const [own, weight] = [rows.get(row) ?? rowOf(row), weights[k]];
      for (let x = 0; x < width; x++) sums[x] += weight * own[x];
    }
    result.set(sums, y * width);
  }
  return result;
}
