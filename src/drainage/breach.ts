/**
 * Least-cost breaching, after Lindsay and Dhun (2015). From the bottom of each depression, the lowest first, it finds
 * the way to lower ground or an outlet that removes the least earth, and cuts that way down to the bottom's level.
 * Trenches are level, with no added slope. A depression with no such way within the limits is left for filling.
 */
import type { Size } from '../core/grid.ts';
import type { Boundary } from '../domain/map-parameters.ts';
import { Heap } from './priority-flood.ts';
import { Neighbours, STEP_X, STEP_Y } from './routes.ts';

/** A search gives up after this many cells. */
const MAX_SEARCH_CELLS = 1 << 20;
/** Each step costs this much beside its cut, so that of two ways with the same cut the shorter wins. */
const STEP_COST_M = 1e-3;
/** In place of a direction, where a search starts. */
const START = 9;
/** What is known of a cell: level ground that has been looked at, or a trench, which drains. */
const [SEARCHED, TRENCH] = [1, 2];
/** Other work gets a turn after this long. */
const SLICE_MS = 20;

/** With an `outlet`, voids and the edges are walls. */
type Outlets = Boundary & { readonly outlet?: number };

class Breacher {
  private readonly lattice: Neighbours;
  private readonly seaLevelM: number;
  private readonly costs: Float32Array;
  private readonly heap: Heap;
  /** 1 + the direction that the search came from, or 0 where it has not been. */
  private readonly came: Uint8Array;
  private readonly settled: Uint8Array;

  constructor(
    size: Size,
    private readonly heights: Float32Array,
    private readonly boundary: Outlets,
    private readonly maxDepthM: number,
  ) {
    this.lattice = new Neighbours(size, boundary.edges === 'wrapped');
    this.seaLevelM = boundary.sea ? boundary.seaLevelM : -Infinity;
    this.costs = new Float32Array(heights.length);
    this.heap = new Heap(this.costs);
    this.came = new Uint8Array(heights.length);
    this.settled = new Uint8Array(heights.length);
  }

  /** Whether water has a way on from a cell without any cut. */
  drains(cell: number): boolean {
    return !(this.heights[cell] > this.seaLevelM) || this.isEnd(cell, this.heights[cell]);
  }

  /** Whether a cell that was cut down to `levelM` would give its water to the sea, a void, the edge or lower ground. */
  private isEnd(cell: number, levelM: number): boolean {
    const { heights, lattice, boundary } = this;
    for (let k = 0; k < 8; k++) {
      const other = lattice.neighbour(cell, k);
      const leaves = other < 0 ? boundary.edges === 'open' : Number.isNaN(heights[other]);
      if (heights[other] < levelM || (leaves && boundary.outlet === undefined)) return true;
    }
    return cell === boundary.outlet;
  }

  /** A pit of one cell is raised to its lowest neighbour, which moves less earth than any trench from it. */
  raisePit(cell: number): void {
    const { heights, lattice } = this;
    let lowest = Infinity;
    for (let k = 0; k < 8; k++) {
      const other = heights[lattice.neighbour(cell, k)];
      if (other < lowest) lowest = other;
    }
    if (lowest < Infinity) heights[cell] = Math.max(heights[cell], lowest);
  }

  breach(pit: number): void {
    const { heights, lattice, costs, heap, came, settled } = this;
    if (settled[pit] || this.drains(pit)) return;
    const levelM = heights[pit];
    // The whole of a level bottom is one start, and needs no cut if any of it drains.
    const reached = [pit];
    settled[pit] = SEARCHED;
    let open = false;
    for (const cell of reached) {
      open ||= this.drains(cell);
      for (let k = 0; k < 8; k++) {
        const other = lattice.neighbour(cell, k);
        if (other < 0 || heights[other] !== levelM) continue;
        open ||= settled[other] === TRENCH;
        if (settled[other]) continue;
        settled[other] = SEARCHED;
        reached.push(other);
      }
    }
    if (open) return;

    const starts = reached.length;
    heap.size = 0;
    for (const cell of reached) {
      [came[cell], costs[cell]] = [START, 0];
      heap.push(cell);
    }
    while (heap.size > 0 && reached.length < starts + MAX_SEARCH_CELLS) {
      let cell = heap.pop();
      if (
        came[cell] !== START &&
        (this.isEnd(cell, levelM) || (settled[cell] === TRENCH && heights[cell] === levelM))
      ) {
        for (; came[cell] !== START; cell = lattice.neighbour(cell, came[cell] - 1)) {
          heights[cell] = levelM;
          settled[cell] = TRENCH;
        }
        break;
      }
      for (let k = 0; k < 8; k++) {
        const other = lattice.neighbour(cell, k);
        if (other < 0 || came[other] || !(heights[other] - levelM <= this.maxDepthM)) continue;
        came[other] = 1 + (k ^ 4);
        costs[other] = costs[cell] + heights[other] - levelM + STEP_COST_M * Math.hypot(STEP_X[k], STEP_Y[k]);
        reached.push(other);
        heap.push(other);
      }
    }
    for (const cell of reached) came[cell] = 0;
  }
}

/** In place. NaN is a void, and no cell is lowered by more than `maxDepthM`. */
export async function breachDepressions(
  size: Size,
  heights: Float32Array,
  boundary: Outlets,
  maxDepthM: number,
  signal?: AbortSignal,
): Promise<void> {
  const breacher = new Breacher(size, heights, boundary, maxDepthM);
  let sliceEnd = performance.now() + SLICE_MS;
  const pause = async (): Promise<void> => {
    await new Promise((resolve) => setTimeout(resolve));
    signal?.throwIfAborted();
    sliceEnd = performance.now() + SLICE_MS;
  };
  const pits: number[] = [];
  for (let cell = 0; cell < heights.length; cell++) {
    if (!breacher.drains(cell)) pits.push(cell);
    if (cell % size.width === 0 && performance.now() > sliceEnd) await pause();
  }
  for (const pit of pits) breacher.raisePit(pit);
  for (const pit of pits.sort((a, b) => heights[a] - heights[b] || a - b)) {
    breacher.breach(pit);
    if (performance.now() > sliceEnd) await pause();
  }
}
