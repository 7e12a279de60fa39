import { Neighbours } from '../../drainage/routes.ts';
import type { Land } from './land.ts';

/** A larger hollow is a lake. */
const MOST_CELLS = 1500;

export function isPit({ grid, heights, seaM }: Land, cell: number): boolean {
  const own = heights[cell];
  for (let row = cell - grid.width; row <= cell + grid.width; row += grid.width) {
    if (!(heights[row - 1] > own && heights[row + 1] > own && (row === cell || heights[row] > own))) return false;
  }
  return own > seaM;
}

/** The cells that fill before a well spills, the level at which it does, and the cell that it spills into. None if that is above `highestM`. */
export function hollowAt(
  { grid, heights, raster }: Land,
  well: number,
  highestM: number,
): { cells: number[]; levelM: number; outlet?: number } {
  const lattice = new Neighbours(grid, raster.wrap);
  const met = new Set([well]);
  const cells: number[] = [];
  /** Highest first. */
  const rim = [well];
  for (let levelM = heights[well]; levelM <= highestM && cells.length < MOST_CELLS && rim.length > 0; ) {
    const cell = rim.pop() as number;
    levelM = heights[cell];
    for (let k = 0; k < 8 && levelM <= highestM; k++) {
      const other = lattice.neighbour(cell, k);
      if (met.has(other)) continue;
      if (!(heights[other] >= levelM)) return { cells, levelM, outlet: other };
      met.add(other);
      rim.splice(rim.findLastIndex((own) => heights[own] >= heights[other]) + 1, 0, other);
    }
    cells.push(cell);
  }
  return { cells: [], levelM: highestM };
}
