/**
 * Tells a map that was clipped to one basin, whose voids are the higher ground beyond its divide. Its pits and flats
 * would otherwise leak wherever they touch that rim.
 */
import type { Size } from '../core/grid.ts';
import { heightStatistics } from '../core/heightmap.ts';
import type { Boundary } from '../domain/map-parameters.ts';
import { Neighbours } from './routes.ts';

/** On a divide, the ground falls inwards from at least this share of the rim. Along any other cut it does from half. */
const DIVIDE_SHARE = 0.7;
/** Water may stand this share of the relief deep against a divide. If it must stand deeper, it has another way out. */
const MAX_PONDING = 0.05;

export interface ClippedBasin {
  /** The lowest cell of the rim. */
  readonly outlet: number;
  /** The cells beside a void or the map's edge. */
  readonly rim: readonly number[];
  readonly maxPondingM: number;
}

function rimOf(lattice: Neighbours, heights: Float32Array): { rim: number[]; besideVoids: number } {
  const { width, height } = lattice;
  const rim: number[] = [];
  let besideVoids = 0;
  for (let y = 0, cell = 0; y < height; y++) {
    for (let x = 0; x < width; x++, cell++) {
      if (Number.isNaN(heights[cell])) continue;
      const onEdge = x === 0 || y === 0 || x === width - 1 || y === height - 1;
      let sum = 0;
      for (let row = cell - width; !onEdge && row <= cell + width; row += width) {
        sum += heights[row - 1] + heights[row] + heights[row + 1];
      }
      if (onEdge || Number.isNaN(sum)) rim.push(cell);
      if (Number.isNaN(sum)) besideVoids++;
    }
  }
  return { rim, besideVoids };
}

function countJoined(lattice: Neighbours, heights: Float32Array, start: number): number {
  const seen = new Uint8Array(heights.length);
  seen[start] = 1;
  let count = 0;
  for (let front = [start]; front.length > 0; ) {
    const next: number[] = [];
    for (const cell of front) {
      for (let k = 0; k < 8; k++) {
        const other = lattice.neighbour(cell, k);
        if (other < 0 || seen[other] || Number.isNaN(heights[other])) continue;
        seen[other] = 1;
        next.push(other);
      }
    }
    count += front.length;
    front = next;
  }
  return count;
}

/** A candidate, which `holdsItsWater` settles once it is routed. NaN is a void. */
export function findClippedBasin(size: Size, heights: Float32Array, boundary: Boundary): ClippedBasin | undefined {
  const { min, max, voids } = heightStatistics(heights);
  if (voids === 0 || boundary.edges === 'wrapped' || (boundary.sea && min <= boundary.seaLevelM)) return undefined;
  const lattice = new Neighbours(size, false);
  const { rim, besideVoids } = rimOf(lattice, heights);
  if (2 * besideVoids <= rim.length) return undefined;

  const onRim = new Set(rim);
  let [sinks, inwards, outwards] = [0, 0, 0];
  for (const cell of rim) {
    const around = [0, 1, 2, 3, 4, 5, 6, 7].map((k) => lattice.neighbour(cell, k));
    if (!around.some((other) => heights[other] < heights[cell])) sinks++;
    const inner = around.filter((other) => other >= 0 && !onRim.has(other) && !Number.isNaN(heights[other]));
    const fall = inner.reduce((sum, other) => sum + heights[cell] - heights[other], 0);
    if (fall > 0) inwards++;
    else if (inner.length > 0) outwards++;
  }
  const divide = inwards > DIVIDE_SHARE * (inwards + outwards);
  if (!divide && sinks > 1) return undefined;
  const outlet = rim.reduce((lowest, cell) => (heights[cell] < heights[lowest] ? cell : lowest));
  if (countJoined(lattice, heights, outlet) < heights.length - voids) return undefined;
  return { outlet, rim, maxPondingM: divide ? MAX_PONDING * (max - min) : 0 };
}

/** `filled` is the surface as it fills with the basin's outlet as the only one. */
export function holdsItsWater(
  { rim, maxPondingM }: ClippedBasin,
  heights: Float32Array,
  filled: Float32Array,
): boolean {
  return rim.every((cell) => filled[cell] - heights[cell] <= maxPondingM);
}
