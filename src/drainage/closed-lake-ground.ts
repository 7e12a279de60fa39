/** The ground under one brimful lake: its cells in the order that water would cover them, and how they drain when dry. */

import { TimeSlicer } from '../core/time-slicer.ts';
import type { LakeBedSnapshot } from './closed-lake-snapshot.ts';
import { diagonalsOpen } from './flats.ts';
import {
  DIRECTION_SHIFT,
  DONOR_SHIFT,
  directionOf,
  donorsOf,
  EXIT,
  FLAT,
  inverseLength,
  Neighbours,
  rowMetrics,
  STEP_X,
  STEP_Y,
  SUBMERGED,
} from './routes.ts';

/** Sides before corners: a diagonal that must beat both of its sides can never be crossed by the other diagonal. */
export const SIDES_FIRST: readonly number[] = [0, 2, 4, 6, 1, 3, 5, 7];
const UNRANKED = -1;
const RADIX_BITS = 11;

/** One of these serves every depression of a map in turn. Its arrays are touched only under them. */
export class LakeBed {
  readonly pace = new TimeSlicer();
  readonly lattice: Neighbours;
  readonly rows: Float32Array;
  /** A cell's place in the flood order of its depression. */
  readonly rank: Int32Array;
  /** Bit k is set where water may pass to neighbour k of the same depression. */
  readonly links: Uint8Array;
  /** Free for any search once `expose` has returned. */
  readonly queue: Int32Array;
  private readonly offsets: Int32Array;

  constructor(readonly snapshot: LakeBedSnapshot) {
    const { grid, parameters, routes } = snapshot;
    this.lattice = new Neighbours(grid, parameters.edges === 'wrapped');
    this.rows = rowMetrics(grid);
    this.rank = new Int32Array(routes.length);
    this.links = new Uint8Array(routes.length);
    this.queue = new Int32Array(routes.length);
    this.offsets = Int32Array.from(STEP_X, (x, k) => STEP_Y[k] * grid.width + x);
  }

  /** A neighbour that is known to be on the map. */
  step(cell: number, k: number): number {
    return this.lattice.wrap ? this.lattice.neighbour(cell, k) : cell + this.offsets[k];
  }

  areaM2(cell: number): number {
    return this.rows[4 * ((cell / this.lattice.width) | 0) + 3];
  }

  /** Whether a route runs across the diagonal k. */
  crossed(cell: number, k: number): boolean {
    const { routes } = this.snapshot;
    return (
      directionOf(routes[this.step(cell, k - 1)]) === ((k + 2) & 7) ||
      directionOf(routes[this.step(cell, (k + 1) & 7)]) === ((k + 6) & 7)
    );
  }

  /**
   * Empties the lake that leaves by `exit`, and returns its cells in flood order. Each then drains to an earlier one or
   * is a pit, and its donor marks name only the cells of the shore.
   */
  async expose(exit: number): Promise<Int32Array> {
    const { routes } = this.snapshot;
    const cells = await this.gather(exit);
    await this.link(cells);
    const outward = directionOf(routes[exit]);
    routes[this.step(exit, outward)] &= ~(1 << (DONOR_SHIFT + (outward ^ 4)));
    const order = await this.floodOrder(await this.sortByHeight(cells));
    await this.pace.each(order.length, (i) => {
      const cell = order[i];
      routes[cell] = ((donorsOf(routes[cell]) & ~this.links[cell]) << DONOR_SHIFT) | this.descent(cell);
    });
    return order;
  }

  private async gather(exit: number): Promise<Int32Array> {
    const { queue, rank, pace } = this;
    const { routes } = this.snapshot;
    let count = 0;
    queue[count++] = exit;
    await pace.repeat((next) => {
      const cell = queue[next];
      rank[cell] = UNRANKED;
      for (let donors = donorsOf(routes[cell]), k = 0; donors !== 0; donors >>= 1, k++) {
        if (!(donors & 1)) continue;
        const donor = this.step(cell, k);
        if ((routes[donor] & (SUBMERGED | EXIT)) === SUBMERGED) queue[count++] = donor;
      }
      return next + 1 < count;
    });
    return queue.subarray(0, count);
  }

  /** A diagonal that a route of the shore crosses is left out, unless the lake drained along it and so may need it. */
  private async link(cells: Int32Array): Promise<void> {
    const { lattice, rank, links, pace } = this;
    const { routes } = this.snapshot;
    await pace.each(cells.length, (i) => {
      const cell = cells[i];
      let inside = 0;
      for (let k = 0; k < 8; k++) {
        const other = lattice.neighbour(cell, k);
        if (other >= 0 && rank[other] === UNRANKED) inside |= 1 << k;
      }
      const used = donorsOf(routes[cell]) | (1 << directionOf(routes[cell]));
      for (let k = 1; k < 8; k += 2) {
        if (inside & ~used & (1 << k) && !hasBothSides(inside, k) && this.crossed(cell, k)) inside &= ~(1 << k);
      }
      links[cell] = inside;
    });
  }

  /** A radix sort where the built-in one, which cannot pause, would take too long. */
  private async sortByHeight(cells: Int32Array): Promise<Int32Array> {
    const { pace } = this;
    const { surface } = this.snapshot;
    const digits = 1 << RADIX_BITS;
    if (cells.length <= digits) return cells.sort((a, b) => surface[a] - surface[b]);
    const bits = new Int32Array(surface.buffer, surface.byteOffset, surface.length);
    let from: Int32Array = cells;
    let to: Int32Array = new Int32Array(cells.length);
    for (let shift = 0; shift < 32; shift += RADIX_BITS) {
      // With these bits flipped, floats compare as unsigned integers.
      const digitOf = (cell: number): number =>
        ((bits[cell] ^ ((bits[cell] >> 31) | (1 << 31))) >>> shift) & (digits - 1);
      const starts = new Int32Array(digits + 1);
      await pace.each(from.length, (i) => {
        starts[digitOf(from[i]) + 1]++;
      });
      for (let digit = 0; digit < digits; digit++) starts[digit + 1] += starts[digit];
      await pace.each(from.length, (i) => {
        to[starts[digitOf(from[i])]++] = from[i];
      });
      [from, to] = [to, from];
    }
    return from;
  }

  /** By height, and on level ground outwards from where it drains or, on a level floor, from the middle. */
  private async floodOrder(sorted: Int32Array): Promise<Int32Array> {
    const { rank, pace } = this;
    const { surface } = this.snapshot;
    const order = new Int32Array(sorted.length);
    let [start, end, count] = [0, 0, 0];
    // Ranks a cell that has a way down, and stops after a height at which some cell has none.
    const rankNext = (): boolean => {
      const cell = sorted[end];
      if (surface[cell] !== surface[sorted[start]]) start = end;
      const last = ++end === sorted.length || surface[sorted[end]] !== surface[cell];
      if ((last && end - start === 1) || this.steepest(cell) >= 0) {
        rank[cell] = count;
        order[count++] = cell;
      }
      return end < sorted.length && !(last && count < end);
    };
    while (end < sorted.length) {
      await pace.repeat(rankNext);
      if (count < end) count = await this.spread(order, start, count);
      for (let seed = start; count < end; ) {
        await pace.repeat(() => rank[sorted[seed++]] !== UNRANKED);
        count = await this.coverFloor(order, count, sorted[seed - 1]);
      }
    }
    return order;
  }

  /** Ranks the level ground around `order[start..end)` breadth first, and returns the new end. */
  private async spread(order: Int32Array, start: number, end: number): Promise<number> {
    const { rank, links, pace } = this;
    const { width } = this.lattice;
    const { surface } = this.snapshot;
    let count = end;
    await pace.repeat((done) => {
      if (start + done === count) return false;
      const cell = order[start + done];
      let level = 0;
      for (let k = 0; k < 8; k++) {
        if (links[cell] & (1 << k) && surface[this.step(cell, k)] === surface[cell]) level |= 1 << k;
      }
      for (let k = 0; k < 8; k++) {
        const other = level & (1 << k) ? this.step(cell, k) : -1;
        if (other < 0 || rank[other] !== UNRANKED) continue;
        // Taking only some diagonals makes a pool round and not square.
        const wayRound = k & 1 && level & sidesOf(k);
        const x = (cell % width) + Math.min(STEP_X[k], 0);
        const y = ((cell / width) | 0) + Math.min(STEP_Y[k], 0);
        if (wayRound && !diagonalsOpen(x, y)) continue;
        rank[other] = count;
        order[count++] = other;
      }
      return true;
    });
    return count;
  }

  /** Ranks the level floor that holds `seed`, from the cell nearest to its centroid. */
  private async coverFloor(order: Int32Array, start: number, seed: number): Promise<number> {
    const { rank, pace } = this;
    const { width, wrap } = this.lattice;
    const spreadFrom = (cell: number): Promise<number> => {
      rank[cell] = start;
      order[start] = cell;
      return this.spread(order, start, start + 1);
    };
    const end = await spreadFrom(seed);
    if (end - start <= 2) return end;
    const floor = order.subarray(start, end);
    const eastOf = (cell: number): number => {
      const east = (cell % width) - (seed % width);
      return wrap ? east - width * Math.round(east / width) : east;
    };
    let [x, y] = [0, 0];
    await pace.each(floor.length, (i) => {
      x += eastOf(floor[i]) / floor.length;
      y += ((floor[i] / width) | 0) / floor.length;
    });
    let [middle, nearest] = [seed, Infinity];
    await pace.each(floor.length, (i) => {
      const distance = (eastOf(floor[i]) - x) ** 2 + (((floor[i] / width) | 0) - y) ** 2;
      if (distance < nearest) [middle, nearest] = [floor[i], distance];
      rank[floor[i]] = UNRANKED;
    });
    return spreadFrom(middle);
  }

  /** −1 where no neighbour is lower. */
  private steepest(cell: number): number {
    const { surface } = this.snapshot;
    const row = (cell / this.lattice.width) | 0;
    let best = -1;
    let steepest = 0;
    for (let turn = 0; turn < 8; turn++) {
      const k = SIDES_FIRST[turn];
      if (!(this.links[cell] & (1 << k))) continue;
      const slope = (surface[cell] - surface[this.step(cell, k)]) * inverseLength(this.rows, row, k);
      if (slope <= steepest) continue;
      best = k;
      steepest = slope;
    }
    return best;
  }

  /** A dry cell's direction and flags. On level ground it drains to its earliest neighbour. */
  private descent(cell: number): number {
    const { rank } = this;
    let best = this.steepest(cell);
    if (best >= 0) return (best + 1) << DIRECTION_SHIFT;
    for (let k = 0, earliest = rank[cell]; k < 8; k++) {
      if (!(this.links[cell] & (1 << k)) || rank[this.step(cell, k)] >= earliest) continue;
      best = k;
      earliest = rank[this.step(cell, k)];
    }
    return ((best + 1) << DIRECTION_SHIFT) | FLAT;
  }
}

/** The marks of the two neighbours that flank the diagonal k. */
function sidesOf(k: number): number {
  return (1 << (k - 1)) | (1 << ((k + 1) & 7));
}

export function hasBothSides(marks: number, k: number): boolean {
  return (marks & sidesOf(k)) === sidesOf(k);
}
