import { cellAreaM2, type Rect, type Size } from '../../core/grid.ts';
import { fractal } from '../../core/noise.ts';
import { Heap } from '../../drainage/priority-flood.ts';
import { Neighbours, STEP_X, STEP_Y } from '../../drainage/routes.ts';
import type { Earthworks } from './earthworks.ts';
import type { ExistingWater } from './existing-water.ts';
import { isPit } from './pits.ts';

/** Silt slopes up to this many times the dam's height above the sea, and lies level from there. */
const HIGHEST_SILT = 1.8;
/** The slope at which silt runs down into a lake. */
const SHELF = 0.6;

interface Silting {
  /** No dam is higher. */
  readonly topM: number;
  /** The slope of the silt. */
  readonly fall: number;
  /** A pool of more cells than this stays as a lagoon, and so does the largest if the window has no other sea. */
  readonly lagoonCells: number;
  /** A lake that was there before is not filled, unless it is a mere pond beside a lagoon. */
  readonly waters: ExistingWater;
}

/** The joined groups of cells that pass a test, the largest first. */
function poolsIn(size: Size, counts: (cell: number) => boolean): { first: number; cells: number }[] {
  const lattice = new Neighbours(size, false);
  const taken = new Uint8Array(size.width * size.height);
  const pools: { first: number; cells: number }[] = [];
  for (let first = 0; first < taken.length; first++) {
    if (taken[first] || !counts(first)) continue;
    const cells = [first];
    taken[first] = 1;
    for (const cell of cells) {
      for (let k = 0; k < 8; k++) {
        const other = lattice.neighbour(cell, k);
        if (other < 0 || taken[other] || !counts(other)) continue;
        taken[other] = 1;
        cells.push(other);
      }
    }
    pools.push({ first, cells: cells.length });
  }
  return pools.sort((a, b) => b.cells - a.cells);
}

/** Carries silt on down into the lakes beside it, whose shores would else be walls. Gives the cells around what it raises. */
function shelve(works: Earthworks, silted: readonly number[], inLake: (cell: number) => boolean): Set<number> {
  const { grid, heights } = works.land;
  const lattice = new Neighbours(grid, false);
  const around = new Set<number>();
  const queue = [...silted];
  for (const [index, cell] of queue.entries()) {
    for (let k = 0; k < 8; k++) {
      const other = lattice.neighbour(cell, k);
      if (other < 0) continue;
      if (index >= silted.length) around.add(other);
      const stepM = Math.hypot(STEP_X[k] * grid.cellSizeM[0], STEP_Y[k] * grid.cellSizeM[1]);
      const shelfM = Math.fround(heights[cell] - SHELF * stepM);
      if (!(heights[other] < shelfM && inLake(other))) continue;
      works.set(other, shelfM);
      queue.push(other);
    }
  }
  return around;
}

/**
 * Silts up the pools and hollows that new land has cut off from the sea, in a window of the map, so that they drain
 * again. It is Priority-Flood from the window's border, as far as the dam and the silt behind it reach.
 */
export function siltUp(works: Earthworks, window: Rect, { topM, fall, lagoonCells, waters }: Silting): void {
  const { x: left, y: top, width, height } = window;
  const { grid, heights, seaM, leastDropM, cellM } = works.land;
  const dropM = Math.max(fall * cellM, leastDropM);
  const highestM = seaM + HIGHEST_SILT * (topM - seaM);
  const lakeAreaM2 = 0.05 * lagoonCells * cellAreaM2(grid);
  const grain = Math.max(width / 30, 3);
  const levels = new Float32Array(width * height).fill(seaM);
  const met = new Uint8Array(levels.length);
  const sea: number[] = [];
  const heap = new Heap(levels);
  /** Where the flood cannot vouch for an outlet: on the border, and in lakes. */
  const unflooded: number[] = [];
  const silted: number[] = [];
  const inLake = (cell: number): boolean => waters.lakeAt(works.land.centreOf(cell), lakeAreaM2) !== undefined;
  let reachedM = topM;
  const meet = (x: number, y: number, levelM: number, step: number): void => {
    const own = y * width + x;
    if (x < 0 || y < 0 || x >= width || y >= height || met[own]) return;
    const cell = (top + y) * grid.width + left + x;
    met[own] = 1;
    if (!(heights[cell] <= highestM)) return;
    if (heights[cell] <= seaM && levelM <= seaM) {
      sea.push(own);
      return;
    }
    if (heights[cell] <= levelM) {
      if (inLake(cell)) {
        unflooded.push(cell);
        return;
      }
      // An uneven fall makes streams wind over the silt, where an even one would rule them straight.
      const unevenness = 2 ** (0.6 + 3 * fractal(x / grain, y / grain, 2, 0.6, 12));
      works.set(cell, Math.min(levelM + step * dropM * unevenness, highestM));
      silted.push(cell);
      reachedM = Math.max(reachedM, heights[cell]);
    }
    levels[own] = heights[cell];
    heap.push(own);
  };
  const spread = (own: number): void => {
    const y = Math.floor(own / width);
    for (let k = 0; k < 8; k++) meet(own - y * width + STEP_X[k], y + STEP_Y[k], levels[own], k & 1 ? Math.SQRT2 : 1);
  };

  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x += y === 0 || y === height - 1 ? 1 : width - 1) {
      meet(x, y, seaM, 1);
      unflooded.push((top + y) * grid.width + left + x);
    }
  }
  const open = sea.length > 0;
  while (sea.length > 0) spread(sea.pop() as number);
  const pools = poolsIn(
    window,
    (own) => !met[own] && heights[(top + Math.floor(own / width)) * grid.width + left + (own % width)] <= seaM,
  );
  for (const [rank, { first, cells }] of pools.entries()) {
    if (cells > lagoonCells || (rank === 0 && !open)) meet(first % width, Math.floor(first / width), seaM, 1);
  }
  while (sea.length > 0 || heap.size > 0) {
    const own = sea.pop() ?? heap.pop();
    if (levels[own] > reachedM) break;
    spread(own);
  }
  for (const cell of [...unflooded, ...shelve(works, silted, inLake)])
    if (isPit(works.land, cell)) works.fillWell(cell, waters.lakeAt(works.land.centreOf(cell)) ? seaM : highestM);
}
