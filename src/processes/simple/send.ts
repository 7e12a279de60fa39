/**
 * Simple's flow rule. With the tick's rain added, a cell offers each lower neighbour 3/16 of the difference between
 * their water surfaces. If it holds less than all of that, each gets its share of what there is.
 *
 * The result is kept in Storm's faces, as shares of the giving cell's water, but in `SEND_UNITS`, since all of it may go
 * one way. Every rounding is down.
 */

import { definePass, eachCell } from '../../compute/pass.ts';
import type { Size } from '../../core/grid.ts';
import { CELL_CONSTANTS, CELLS, groundAt, VOID, WATER_SHIFT } from '../../domain/cells.ts';
import { FACES, packFaces } from '../storm/faces.ts';
import { type RainSettings, rainedOn, SIDE_X, SIDE_Y, surfaceOf } from './rained.ts';

export const SEND_UNITS = 32768;
/**
 * Water units for each ground unit of difference: 3/16 of it. At the full quarter that the rule allows, a checkerboard of
 * high and low water would swap over every tick and never settle.
 */
const OFFER = 3;
/** A greater difference counts as this, 256, which keeps the sum of four offers in range. */
const MAX_DIFFERENCE = 2 ** 24;

interface Sending extends Size {
  readonly cells: Uint32Array;
  readonly p: RainSettings;
}

/** Writes the shares of its water that a cell sends to its four sides, from `first` on. */
function writeShares(
  shares: Int32Array,
  first: number,
  { cells, p, width, height }: Sending,
  x: number,
  y: number,
): void {
  const index = y * width + x;
  if (groundAt(cells, index) === VOID) return;
  const water = rainedOn(cells, index, p.rain);
  if (water === 0) return;
  const bed = Math.max(groundAt(cells, index), p.seaLevel);
  let total = 0;
  for (let k = 0; k < 4; k++) {
    const otherX = p.wrap ? (x + SIDE_X[k] + width) % width : x + SIDE_X[k];
    const otherY = y + SIDE_Y[k];
    if (otherX < 0 || otherY < 0 || otherX >= width || otherY >= height) continue;
    const difference = bed + (water >>> WATER_SHIFT) - surfaceOf(cells, otherY * width + otherX, p, bed);
    shares[first + k] = OFFER * Math.min(Math.max(difference - 1, 0), MAX_DIFFERENCE);
    total += shares[first + k];
  }
  const whole = Math.max(total, water);
  const coarse = Math.max(16 - Math.clz32(whole), 0);
  const parts = (whole + (1 << coarse) - 1) >>> coarse;
  for (let k = first; k < first + 4; k++) {
    if (shares[k] > 0) shares[k] = Math.min(Math.floor(((shares[k] >> coarse) * SEND_UNITS) / parts), SEND_UNITS - 1);
  }
}

export const send = definePass({
  name: 'simple/send',
  constants: { ...CELL_CONSTANTS, SEND_UNITS, OFFER, MAX_DIFFERENCE },
  fields: { cells: ['read', CELLS], axisFlow: ['write', FACES], diagonalFlow: ['write', FACES] },
  uniforms: { rain: 'u32', seaLevel: 'i32', wrap: 'u32' },
  tolerance: 0,
  twin(context) {
    const { axisFlow, diagonalFlow, width, height, rect } = context;
    // A face needs the shares of the cells on both sides, so these reach one cell further east and south.
    const shares = new Int32Array(4 * (rect.width + 1) * (rect.height + 1));
    const firstOf = (x: number, y: number): number => 4 * ((y - rect.y) * (rect.width + 1) + x - rect.x);
    for (let y = rect.y; y < Math.min(rect.y + rect.height + 1, height); y++) {
      for (let x = rect.x; x < Math.min(rect.x + rect.width + 1, width + context.p.wrap); x++) {
        writeShares(shares, firstOf(x, y), context, x % width, y);
      }
    }
    eachCell(rect, width, (index, x, y) => {
      const own = firstOf(x, y);
      axisFlow[index] = packFaces(
        shares[own] - shares[firstOf(x + 1, y) + 2],
        shares[own + 1] - shares[firstOf(x, y + 1) + 3],
      );
      diagonalFlow[index] = 0;
    });
  },
});
