/**
 * A cell's route, in one word: flags in the low bits, the direction of its receiver in bits 8 to 11 (0 for none, else
 * 1 + the neighbour's number), and in bits 16 to 23 a mark for each neighbour that is its donor.
 */
import type { FieldType } from '../compute/field.ts';
import { type Grid, type Rect, rowCellSizeM, type Size, wholeRect } from '../core/grid.ts';

/** Water ends here: the sea, a void, a low point beside one, an open border, or the bottom of a closed lake. */
export const OUTLET = 1;
export const NO_GROUND = 2;
export const SEA = 4;
/** Under a closed lake. */
export const POOL = 8;
/** Under a lake. */
export const SUBMERGED = 16;
/** No neighbour is lower on the filled surface. */
export const FLAT = 32;
/** The one cell of a lake that drains out of it. */
export const EXIT = 64;
const FLAG_MASK = 127;
export const DIRECTION_SHIFT = 8;
export const DONOR_SHIFT = 16;

/** Stands for a void in a float field, since a shader cannot be trusted to see NaN. */
export const VOID_HEIGHT = -(2 ** 127);

/** A GPU may take a smaller float for zero. */
export const SMALLEST_FLOAT = 2 ** -126;

/** Clockwise from the east, so that neighbour k has the ESRI code 2^k, and its opposite is k ^ 4. */
export const STEP_X: readonly number[] = [1, 1, 0, -1, -1, -1, 0, 1];
export const STEP_Y: readonly number[] = [0, 1, 1, 1, 0, -1, -1, -1];

export const ROUTE_CONSTANTS = {
  OUTLET,
  NO_GROUND,
  SEA,
  POOL,
  SUBMERGED,
  FLAT,
  EXIT,
  FLAG_MASK,
  DIRECTION_SHIFT,
  DONOR_SHIFT,
  VOID_HEIGHT,
} as const;

/** The neighbour that a cell drains to, or −1. */
export function directionOf(route: number): number {
  return ((route >>> DIRECTION_SHIFT) & 15) - 1;
}

export function donorsOf(route: number): number {
  return (route >>> DONOR_SHIFT) & 255;
}

/** Under a lake, discharge is only a running sum, except at the exit. */
export function hasTrueDischarge(route: number): boolean {
  return (route & (SUBMERGED | EXIT)) !== SUBMERGED;
}

export function isClosedMouth(route: number): boolean {
  return (route & (POOL | OUTLET)) === (POOL | OUTLET);
}

/** Whether a river starts here, if there is enough water. */
export function canBeRiverSource(route: number): boolean {
  return !(route & OUTLET) && hasTrueDischarge(route);
}

/** Finds neighbours by index, across the seam if the map wraps east to west. */
export class Neighbours {
  readonly width: number;
  readonly height: number;

  constructor(
    size: Size,
    readonly wrap: number | boolean,
  ) {
    this.width = size.width;
    this.height = size.height;
  }

  /** −1 beyond the map. */
  neighbour(index: number, k: number): number {
    const { width } = this;
    let x = (index % width) + STEP_X[k];
    const y = ((index / width) | 0) + STEP_Y[k];
    if (this.wrap) x = (x + width) % width;
    return x < 0 || x >= width || y < 0 || y >= this.height ? -1 : y * width + x;
  }

  /** −1 at an outlet. */
  receiver(index: number, route: number): number {
    const k = directionOf(route);
    return k < 0 ? -1 : this.neighbour(index, k);
  }

  eachDonor(index: number, route: number, visit: (donor: number) => void): void {
    for (let donors = donorsOf(route), k = 0; donors !== 0; donors >>= 1, k++) {
      if (donors & 1) visit(this.neighbour(index, k));
    }
  }

  /** Every cell, each after its receiver. Walked backwards, it is a topological sweep from the sources. */
  upstreamOrder(routes: Uint32Array): Uint32Array {
    const order = new Uint32Array(routes.length);
    let count = 0;
    const add = (index: number): void => {
      order[count++] = index;
    };
    for (let index = 0; index < routes.length; index++) if (routes[index] & OUTLET) add(index);
    for (let next = 0; next < count; next++) this.eachDonor(order[next], routes[order[next]], add);
    return order;
  }
}

/** A column of `rowMetrics`. */
export const ROWS: FieldType<'rgba32float'> = { format: 'rgba32float', coarse: ({ height }) => ({ width: 1, height }) };

/** For each row: 1 ÷ the distance to a neighbour east, south and diagonally, and the cell's area in m². */
export function rowMetrics(grid: Grid, rows: Rect = wholeRect(grid)): Float32Array {
  const metrics = new Float32Array(4 * rows.height);
  for (let row = 0; row < rows.height; row++) {
    const [x, y] = rowCellSizeM(grid, rows.y + row);
    metrics.set([1 / x, 1 / y, 1 / Math.hypot(x, y), x * y], 4 * row);
  }
  return metrics;
}

export function inverseLength(rows: Float32Array, row: number, k: number): number {
  return rows[4 * row + (k & 1 ? 2 : (k >> 1) & 1)];
}
