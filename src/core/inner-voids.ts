/** Finds the voids that ground surrounds, and gives them heights. */
import type { Size } from './grid.ts';

/** East, south-east, south and south-west. */
const AXES = [
  [1, 0],
  [1, 1],
  [0, 1],
  [-1, 1],
] as const;

function neighbourSteps(width: number): number[] {
  return AXES.flatMap(([x, y]) => [y * width + x, -y * width - x]);
}

/** The cells of each void that touches no edge of the map, not even by a corner, and has at most `maxCells`. */
export function findInnerVoids({ width, height }: Size, heights: Float32Array, maxCells = Infinity): Int32Array[] {
  const steps = neighbourSteps(width);
  const seen = new Uint8Array(heights.length);
  const voids: Int32Array[] = [];
  let cells = new Int32Array(1024);
  for (let first = 0; first < heights.length; first++) {
    if (seen[first] || !Number.isNaN(heights[first])) continue;
    let [count, inner] = [1, true];
    cells[0] = first;
    seen[first] = 1;
    for (let next = 0; next < count; next++) {
      const cell = cells[next];
      const x = cell % width;
      const onEdge = x === 0 || x === width - 1 || cell < width || cell >= (height - 1) * width;
      inner &&= !onEdge;
      if (count + steps.length > cells.length) {
        const longer = new Int32Array(2 * cells.length);
        longer.set(cells);
        cells = longer;
      }
      for (const step of steps) {
        const other = cell + step;
        if (onEdge && (other < 0 || other >= heights.length || Math.abs((other % width) - x) > 1)) continue;
        if (seen[other] || !Number.isNaN(heights[other])) continue;
        seen[other] = 1;
        cells[count++] = other;
      }
    }
    if (inner && count <= maxCells) voids.push(cells.slice(0, count).sort());
  }
  return voids;
}

/** Along each of four axes a straight line joins the two rims. The nearer a rim, the more its line counts. */
function interpolate(width: number, heights: Float32Array, cells: Int32Array, slots: Int32Array): void {
  const [sums, weights] = [new Float64Array(cells.length), new Float64Array(cells.length)];
  for (const [x, y] of AXES) {
    const step = y * width + x;
    for (const first of cells) {
      if (Number.isNaN(heights[first - step])) continue;
      let span = 1;
      while (Number.isNaN(heights[first + (span - 1) * step])) span++;
      const [from, to] = [heights[first - step], heights[first + (span - 1) * step]];
      for (let along = 1; along < span; along++) {
        const weight = (1 / along ** 2 + 1 / (span - along) ** 2) / (x * x + y * y);
        const slot = slots[first + (along - 1) * step];
        sums[slot] += weight * (from + ((to - from) * along) / span);
        weights[slot] += weight;
      }
    }
  }
  for (let i = 0; i < cells.length; i++) heights[cells[i]] = sums[i] / weights[i];
}

/**
 * Interpolation would dam a valley that runs through a void. So from each cell of the rim whose only way down is into
 * the void, a channel falls evenly to the rim's lowest cell.
 */
function cutChannels(width: number, heights: Float32Array, cells: Int32Array, slots: Int32Array): void {
  const steps = neighbourSteps(width);
  const inside = (cell: number): boolean => cells[slots[cell]] === cell;
  const rim = new Set<number>();
  for (const cell of cells) for (const step of steps) if (!inside(cell + step)) rim.add(cell + step);
  const lowest = [...rim].reduce((best, cell) => (heights[cell] < heights[best] ? cell : best));

  const [towards, distances] = [new Int32Array(cells.length), new Int32Array(cells.length)];
  const queue = [lowest];
  for (const cell of queue) {
    for (const step of steps) {
      const slot = slots[cell + step];
      if (!inside(cell + step) || distances[slot] > 0) continue;
      [towards[slot], distances[slot]] = [cell, cell === lowest ? 1 : distances[slots[cell]] + 1];
      queue.push(cell + step);
    }
  }
  for (const source of rim) {
    const around = steps.map((step) => source + step);
    if (source === lowest || around.some((cell) => !inside(cell) && heights[cell] < heights[source])) continue;
    const start = around.filter(inside).reduce((a, b) => (distances[slots[b]] < distances[slots[a]] ? b : a));
    const fall = (heights[source] - heights[lowest]) / (distances[slots[start]] + 1);
    for (let cell = start; cell !== lowest; cell = towards[slots[cell]]) {
      heights[cell] = Math.min(heights[cell], heights[lowest] + fall * distances[slots[cell]]);
    }
  }
}

/** In place. `voids` come from `findInnerVoids`. */
export function fillVoids({ width }: Size, heights: Float32Array, voids: readonly Int32Array[]): void {
  if (voids.length === 0) return;
  /** Where each cell is in the list of its void. */
  const slots = new Int32Array(heights.length);
  for (const cells of voids) {
    for (let i = 0; i < cells.length; i++) slots[cells[i]] = i;
    interpolate(width, heights, cells, slots);
    cutChannels(width, heights, cells, slots);
  }
}

/** A copy in which each void, inner or not, has the height of the nearest ground by steps along the grid. */
export function extendedOverVoids({ width }: Size, heights: Float32Array): Float32Array {
  if (!heights.some(Number.isNaN)) return heights;
  const extended = heights.slice();
  const queue = new Int32Array(heights.length);
  let count = 0;
  for (let cell = 0; cell < heights.length; cell++) if (!Number.isNaN(heights[cell])) queue[count++] = cell;
  const reach = (cell: number, height: number): void => {
    if (!Number.isNaN(extended[cell])) return;
    extended[cell] = height;
    queue[count++] = cell;
  };
  for (let next = 0; next < count; next++) {
    const cell = queue[next];
    if (cell % width > 0) reach(cell - 1, extended[cell]);
    if (cell % width < width - 1) reach(cell + 1, extended[cell]);
    reach(cell - width, extended[cell]);
    reach(cell + width, extended[cell]);
  }
  return extended;
}
