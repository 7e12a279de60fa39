/**
 * Simple's flow rule. With the tick's rain added, a cell offers each lower neighbour a quarter of the difference between
 * their water surfaces. If it holds less than all of that, each gets its share of what there is.
 *
 * The result is kept in Storm's faces, as shares of the giving cell's water, but in `SEND_UNITS`, since all of it may go
 * one way. Every rounding is down.
 */
import { CELL_CONSTANTS, CELLS, groundAt, MAX_WATER, VOID, WATER_SHIFT } from '../core/cells.ts';
import { definePass, eachCell } from '../core/pass.ts';
import { FACES, packFaces } from '../storm/faces.ts';

export const SEND_UNITS = 32768;
/** East, south, west, north. */
export const SIDES = [
  [1, 0],
  [0, 1],
  [-1, 0],
  [0, -1],
] as const;
/** A greater difference counts as this, 256, which keeps the sum of four offers in range. */
const MAX_DIFFERENCE = 2 ** 24;

/** A cell's water once the rain has fallen on it. */
export function rainedOn(cells: Uint32Array, index: number, rain: number): number {
  const water = cells[4 * index + 1];
  return groundAt(cells, index) === VOID ? water : water + Math.min(rain, Math.max(MAX_WATER - water, 0));
}

export const send = definePass({
  name: 'simple/send',
  constants: { ...CELL_CONSTANTS, SEND_UNITS, MAX_DIFFERENCE },
  fields: { cells: ['read', CELLS], axisFlow: ['write', FACES], diagonalFlow: ['write', FACES] },
  uniforms: { rain: 'u32', seaLevel: 'i32' },
  tolerance: 0,
  twin({ cells, axisFlow, diagonalFlow, p, width, height, rect }) {
    const shareOf = (x: number, y: number, side: number): number => {
      if (x >= width || y >= height || groundAt(cells, y * width + x) === VOID) return 0;
      const water = rainedOn(cells, y * width + x, p.rain);
      const bed = Math.max(groundAt(cells, y * width + x), p.seaLevel);
      let [offer, total] = [0, 0];
      for (let k = 0; k < 4; k++) {
        const [otherX, otherY] = [x + SIDES[k][0], y + SIDES[k][1]];
        if (otherX < 0 || otherY < 0 || otherX >= width || otherY >= height) continue;
        const other = otherY * width + otherX;
        const ground = groundAt(cells, other);
        // A void is a drain at the level of the cell's own bed.
        const surface =
          ground === VOID ? bed : Math.max(ground, p.seaLevel) + (rainedOn(cells, other, p.rain) >>> WATER_SHIFT);
        const quarter = 4 * Math.min(Math.max(bed + (water >>> WATER_SHIFT) - surface - 1, 0), MAX_DIFFERENCE);
        total += quarter;
        if (k === side) offer = quarter;
      }
      if (water === 0) return 0;
      const whole = Math.max(total, water);
      const coarse = 2 ** Math.max(16 - Math.clz32(whole), 0);
      return Math.min(
        Math.floor((Math.floor(offer / coarse) * SEND_UNITS) / Math.ceil(whole / coarse)),
        SEND_UNITS - 1,
      );
    };
    eachCell(rect, width, (index, x, y) => {
      axisFlow[index] = packFaces(shareOf(x, y, 0) - shareOf(x + 1, y, 2), shareOf(x, y, 1) - shareOf(x, y + 1, 3));
      diagonalFlow[index] = 0;
    });
  },
});
