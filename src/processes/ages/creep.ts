/**
 * Plans the calls of `shift` that deliver a step's creep, ∂h/∂t = D ∇²h, and gives each its table of faces.
 *
 * One call can move only an eighth of a drop, which is D Δt ≤ ¼ of a cell's area. A longer time takes more calls, and
 * one between cells that lie r apart is worth r² between neighbours. So the step's end is done cell by cell, the time
 * before that at strides of 2, then 4, and so on: each stride's coarseness is smoothed away by the finer calls after it,
 * and the count of calls grows only as the logarithm of the time.
 */

import type { FieldType } from '../../compute/field.ts';
import { type Grid, rowCellSizeM } from '../../core/grid.ts';
import { clamp } from '../../core/math.ts';
import { rowAreasOf, trimBetween } from '../../core/row-areas.ts';
import { GROUND_UNITS_PER_M, MAX_GROUND } from '../../domain/cells.ts';

const MAX_SHARE = 1 / 8;
/** Fewer leave a larger error beside outlets. */
const CALLS_PER_STRIDE = 96;
/** Keeps a drop that stands within the ground's format. */
const MAX_DROP = 2 * MAX_GROUND;

/**
 * For each row, three pairs of texels, with a word for each face, clockwise from the east: the share of its drop that
 * creeps, in 2³² parts; the drop that stands; and the trim for the other row's area.
 */
export const FACE_WORDS = 24;
export const FACE_TABLE: FieldType<'rgba32uint'> = {
  format: 'rgba32uint',
  coarse: ({ height }) => ({ width: FACE_WORDS / 4, height }),
};

/** Calls that are alike. */
export interface CreepLevel {
  readonly stride: number;
  readonly calls: number;
  /** The share of the step's time that each covers. */
  readonly share: number;
}

/** East, diagonal and south. With these, eight faces give the same diffusivity in every direction, on any shape of cell. */
function weightsPerM2([x, y]: readonly number[]): number[] {
  const diagonal = 0.5 / (x * x + y * y);
  return [1 / (x * x) - 2 * diagonal, diagonal, 1 / (y * y) - 2 * diagonal];
}

/** Beyond a closed edge lies the map's mirror image. */
export function mirrored(at: number, cells: number): number {
  const turn = ((at % (2 * cells)) + 2 * cells) % (2 * cells);
  return Math.min(turn, 2 * cells - 1 - turn);
}

/** In order. `creepM2` is the diffusivity times the step. The last level is a single call between neighbours. */
export function planCreep(grid: Grid, creepM2: number): CreepLevel[] {
  // Rows near a pole are too narrow to plan for. Their faces pass the most that they can.
  const narrowest = grid.cellSizeM.map((side, axis) =>
    clamp(Math.min(...[0, grid.height - 1].map((row) => rowCellSizeM(grid, row)[axis])), side / 2, side),
  );
  const total = Math.max((creepM2 * Math.max(...weightsPerM2(narrowest))) / MAX_SHARE, 1);
  const levels: CreepLevel[] = [{ stride: 1, calls: 1, share: 1 / total }];
  for (let stride = 1, left = total - 1; left > 0; stride *= 2) {
    // A stride as wide as the map takes all the rest, which has left no trace by the end.
    const taken = stride >= Math.max(grid.width, grid.height) ? left : Math.min(left, CALLS_PER_STRIDE * stride ** 2);
    const calls = Math.min(Math.ceil(taken / stride ** 2), CALLS_PER_STRIDE);
    levels.unshift({ stride, calls, share: taken / calls / total });
    left -= taken;
  }
  return levels;
}

/** Both cells of a face read the same integers, so what one loses the other gains, however a driver rounds floats. */
export function faceTable(grid: Grid, stride: number, creepM2: number, talusSlope: number): Uint32Array {
  const areas = rowAreasOf(grid);
  const sizes = Array.from({ length: grid.height }, (_, row) => rowCellSizeM(grid, row));
  const table = new Uint32Array(FACE_WORDS * grid.height);
  for (let row = 0; row < grid.height; row++) {
    for (const [k, south] of [0, 1, 1, 1, 0, -1, -1, -1].entries()) {
      const other = mirrored(row + south * stride, grid.height);
      const [x, y] = [0, 1].map((axis) => (stride * (sizes[row][axis] + sizes[other][axis])) / 2);
      const kind = k & 1 ? 1 : k & 2;
      const lengthM = [x, Math.hypot(x, y), y][kind];
      const word = FACE_WORDS * row + k;
      table[word] = Math.round(Math.min(creepM2 * weightsPerM2([x, y])[kind], MAX_SHARE) * 2 ** 32);
      table[word + 8] = Math.min(talusSlope * lengthM * GROUND_UNITS_PER_M, MAX_DROP);
      table[word + 16] = trimBetween(areas, row, other);
    }
  }
  return table;
}
