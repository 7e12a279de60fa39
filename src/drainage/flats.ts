/**
 * How water crosses a flat. A plain search gives ruled lines, so only some diagonals count as a step, which rounds its
 * fronts, and ties go to the high places of a smooth noise, which draws streams together. All in integers.
 */
import { hash } from '../core/hash.ts';

export const TIE_BITS = 6;
const TIE_MASK = 2 ** TIE_BITS - 1;
/** A route has room for only the low bits of a distance. They tell near neighbours apart, which is all that is needed. */
export const AGE_MASK = 2 ** 14 - 1;
/** Of 256 blocks of 2×2 cells, how many may be crossed diagonally. */
const DIAGONAL_SHARE = 80;
export const FLAT_CONSTANTS = { TIE_BITS, TIE_MASK, AGE_MASK, DIAGONAL_SHARE } as const;

/** For the block whose north-west cell is (x, y). */
export function diagonalsOpen(x: number, y: number): boolean {
  return (hash(x, y, 1) & 255) < DIAGONAL_SHARE;
}

/** Value noise from 0 to 255, with 2^shift to a lattice cell. */
function lumps(x: number, y: number, shift: number): number {
  const [left, top, side] = [x >> shift, y >> shift, 1 << shift];
  const [east, south] = [x & (side - 1), y & (side - 1)];
  const along = (row: number): number =>
    (hash(left, row, shift) & 255) * (side - east) + (hash(left + 1, row, shift) & 255) * east;
  return (along(top) * (side - south) + along(top + 1) * south) >> (2 * shift);
}

/** From 0 to `TIE_MASK`. Of two cells that are equally near to where their flat drains, water takes the higher. */
export function tieBreak(x: number, y: number): number {
  // On a lattice turned from the grid's, with lumps about 6 and 51 cells across.
  const [u, v] = [4 * x + 3 * y, 4 * y - 3 * x];
  return ((hash(x, y, 2) & 255) + 3 * lumps(u, v, 5) + 4 * lumps(u, v, 8)) >> 5;
}
