/**
 * One step of Erode here, on a small grid, with distances in brush radii. Streams cut by the law of
 * `core/stream-power.ts`, and their banks wear back:
 *
 *   ∂h/∂t = −K (√A − √A₀)₊ S − (W (S − S₀)₊ − D ∇²h)₊
 *
 * Water fills hollows and cuts their rims. On a smooth slope, steepest descent runs in parallel lines along the grid. So
 * water is shared among the lower neighbours, and a noise that is fixed to the map turns it aside until streams meet.
 */
import type { Size } from '../../core/grid.ts';
import { smoothstep } from '../../core/math.ts';
import { noise } from '../../core/noise.ts';
import { incisionShare } from '../../core/stream-power.ts';
import { Heap } from '../../drainage/priority-flood.ts';
import { STEP_X, STEP_Y } from '../../drainage/routes.ts';

/** K, W and D, a second at full strength. */
const CUTTING = 4.5;
const WEARING = 0.4;
const ROUNDING = 0.0012;
/** √A₀. Ridges have less, and keep their height. */
const LEAST_REACH = 0.015;
/** S₀, which banks wear back to. */
const BANK_SLOPE = 0.45;
/** The noise's broad and fine swells to a radius, and how far each turns the water. */
const SWELLS = [7, 19];
const WANDER = [1.5, 1.2];
/** A smaller brush cuts as if it had this many samples to its radius, since no gully can be narrower than a sample. */
const FEWEST_SAMPLES = 40;
/** With less rain than this, the cut fades faster still, so that a long one leaves no crease around the brush. */
const RIM = 0.4;

/** Its border must have no rain. */
export interface GullyGrid extends Size {
  /** The column and row of its north-west sample, among those of the whole map. */
  readonly first: readonly number[];
  readonly radiiPerSample: readonly number[];
  readonly radiusM: number;
  /** In metres, with NaN where there is no ground. */
  readonly heights: Float32Array;
  /** From 0 to 1. */
  readonly rain: Float32Array;
}

/** The samples that have rain, in the order that a flood from the dry ones reaches them, and its level there. */
function flood({ heights, rain }: GullyGrid, offsets: Int32Array): { order: number[]; levels: Float32Array } {
  const levels = heights.slice();
  const heap = new Heap(levels);
  const met = new Uint8Array(rain.length);
  const meet = (index: number, level: number): void => {
    met[index] = 1;
    if (level > levels[index]) levels[index] = level;
    heap.push(index);
  };
  let lowest = -1;
  for (let index = 0; index < rain.length; index++) {
    if (rain[index] === 0) continue;
    if (lowest < 0 || heights[index] < heights[lowest]) lowest = index;
    let outlet = Infinity;
    for (let k = 0; k < 8; k++) {
      const other = index + offsets[k];
      if (rain[other] === 0) outlet = Math.min(outlet, Number.isNaN(heights[other]) ? -Infinity : heights[other]);
    }
    if (outlet <= heights[index]) meet(index, outlet);
  }
  // The deepest hollow stays empty, or a crater would be one lake and its walls would not be cut.
  if (lowest >= 0 && !met[lowest]) meet(lowest, heights[lowest]);
  const order: number[] = [];
  while (heap.size > 0) {
    const index = heap.pop();
    order.push(index);
    for (let k = 0; k < 8; k++) {
      const other = index + offsets[k];
      // A hollow's level rises by the least that a float can, so that its water finds the way out.
      if (rain[other] > 0 && !met[other]) meet(other, levels[index] + Math.max(Math.abs(levels[index]), 1) * 2 ** -23);
    }
  }
  return { order, levels };
}

/** Each seed's lattice is turned by its own angle, so that none lines up with the grid. */
function swell(u: number, v: number, octave: number, seed: number): number {
  const cos = SWELLS[octave] * (seed & 1 ? 0.8 : 0.9);
  const sin = SWELLS[octave] * (seed & 1 ? 0.6 : -0.44);
  return noise(cos * u + sin * v, cos * v - sin * u, seed);
}

/** How far each sample goes down, in metres, in so many seconds at full strength. */
export function dissect(plot: GullyGrid, effort: number): Float32Array {
  const { width, first, rain, radiiPerSample } = plot;
  const finer = Math.min(1 / (FEWEST_SAMPLES * Math.sqrt(radiiPerSample[0] * radiiPerSample[1])), 1);
  const [east, south] = radiiPerSample.map((radii) => radii * finer);
  const bankM = (BANK_SLOPE * plot.radiusM) / finer;
  const offsets = Int32Array.from(STEP_X, (x, k) => STEP_Y[k] * width + x);
  const perLength = Float64Array.from(STEP_X, (x, k) => 1 / Math.hypot(x * east, STEP_Y[k] * south));
  const { order, levels } = flood(plot, offsets);

  const catchments = rain.map((share) => share * east * south);
  const [streams, banks, drops, depths] = [0, 1, 2, 3].map(() => new Float32Array(rain.length));
  const [falls, shares] = [new Float64Array(8), new Float64Array(8)];
  for (const index of order.reverse()) {
    const u = (first[0] + (index % width)) * east;
    const v = (first[1] + Math.floor(index / width)) * south;
    const weakness = swell(u, v, 1, 48);
    const turnX = WANDER[0] * swell(u, v, 0, 41) + WANDER[1] * weakness;
    const turnY = WANDER[0] * swell(u, v, 0, 46) + WANDER[1] * swell(u, v, 1, 43);
    let sum = 0;
    let slope = 0;
    for (let k = 0; k < 8; k++) {
      const drop = levels[index] - levels[index + offsets[k]] || 0;
      falls[k] = drop * perLength[k];
      const lean = Math.max(1 + (turnX * STEP_X[k] * east + turnY * STEP_Y[k] * south) * perLength[k], 0.1);
      const pull = Math.max(falls[k], 0) * lean * lean;
      shares[k] = pull * pull;
      sum += shares[k];
      slope += shares[k] * falls[k];
      drops[index] = Math.max(drops[index], drop);
    }
    if (sum === 0) continue;
    for (let k = 0; k < 8; k++) catchments[index + offsets[k]] += (catchments[index] * shares[k]) / sum;
    streams[index] = (CUTTING * Math.max(Math.sqrt(catchments[index]) - LEAST_REACH, 0) * slope) / sum;
    const steepest = Math.sqrt(Math.max(falls[0], falls[4], 0) ** 2 + Math.max(falls[2], falls[6], 0) ** 2);
    const bulge = (falls[0] + falls[4]) / east + (falls[2] + falls[6]) / south;
    banks[index] = Math.max(WEARING * (1 + weakness) * Math.max(steepest - bankM, 0) + ROUNDING * bulge, 0);
  }
  for (const index of order) {
    // Without its four sides, a stream that runs corner to corner would be a string of curve points.
    const sides = streams[index - 1] + streams[index + 1] + streams[index - width] + streams[index + width];
    const rate = streams[index] / 2 + sides / 8 + banks[index];
    const power = (effort * rain[index] * smoothstep(0, RIM, rain[index]) * rate) / drops[index];
    depths[index] = drops[index] > 0 ? drops[index] * incisionShare(power) : 0;
  }
  return depths;
}
