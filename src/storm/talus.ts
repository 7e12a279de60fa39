/**
 * Talus: where the drop to a neighbour is steeper than the talus angle, part of the excess slides down and lands as
 * soil. Soil slides fast and rock slowly. Under the sea, soil spreads at a lower angle and rock stays.
 * All in integers, and the same from both sides of a face.
 */
import { addGround, CELL_CONSTANTS, CELLS, type Cell, emptyCell, loadCell, storeCell, VOID } from '../core/cells.ts';
import { MASK, pinnedSampler } from '../core/mask.ts';
import { PAINT_CONSTANTS } from '../core/paint.ts';
import { definePass, type UniformValues } from '../core/pass.ts';
import { NEIGHBOUR_X, NEIGHBOUR_Y } from './faces.ts';

/** Slopes under the sea are this many halvings gentler. */
const SEA_FLOOR_SHIFT = 3;

const uniforms = {
  /** The steepest drop that stands, across each kind of face. */
  stableDrop: 'vec4i',
  /** The share of the excess that slides across one face, in 65,536ths. An eighth at most, so nothing overshoots. */
  soilShare: 'i32',
  rockShare: 'i32',
  seaLevel: 'i32',
  masked: 'u32',
} as const;
export type TalusUniforms = UniformValues<typeof uniforms>;

function part(amount: number, share: number): number {
  return Math.floor((amount * share) / 65536);
}

function slide(high: Cell, low: Cell, stableDrop: number, p: TalusUniforms): number {
  const sunken = high.ground <= p.seaLevel;
  const excess = high.ground - low.ground - (sunken ? stableDrop >> SEA_FLOOR_SHIFT : stableDrop);
  if (excess <= 0 || low.ground === VOID) return 0;
  return Math.max(Math.min(part(excess, p.soilShare), high.soil >> 3), sunken ? 0 : part(excess, p.rockShare));
}

export const talus = definePass({
  name: 'storm/talus',
  constants: { ...CELL_CONSTANTS, ...PAINT_CONSTANTS, SEA_FLOOR_SHIFT },
  fields: { cells: ['replace', CELLS], mask: ['read', MASK] },
  uniforms,
  rowsPerThread: 16,
  tolerance: 0,
  twin({ cells, cellsNext, mask, p, width, height, rect }) {
    const cell = emptyCell();
    const other = emptyCell();
    const pinned = pinnedSampler(mask, { width, height });
    for (let y = rect.y; y < rect.y + rect.height; y++) {
      for (let x = rect.x; x < rect.x + rect.width; x++) {
        loadCell(cells, y * width + x, cell);
        let lost = 0;
        let gained = 0;
        for (let k = 0; k < 8; k++) {
          const otherX = x + NEIGHBOUR_X[k];
          const otherY = y + NEIGHBOUR_Y[k];
          if (otherX < 0 || otherY < 0 || otherX >= width || otherY >= height) continue;
          if (p.masked && (pinned(x, y) || pinned(otherX, otherY))) continue;
          loadCell(cells, otherY * width + otherX, other);
          if (cell.ground > other.ground) lost += slide(cell, other, p.stableDrop[k % 4], p);
          else gained += slide(other, cell, p.stableDrop[k % 4], p);
        }
        addGround(cell, -lost);
        addGround(cell, gained);
        storeCell(cellsNext, y * width + x, cell);
      }
    }
  },
});
