/**
 * Talus: where the drop to a neighbour is steeper than the talus angle, part of the excess slides down and lands as
 * soil. Soil slides fast and rock slowly. Under the sea, soil spreads at a lower angle and rock stays.
 * All in integers, and the same from both sides of a face.
 */
import { addGround, type Cell, VOID } from '../../domain/cells.ts';
import { NEIGHBOUR_X, NEIGHBOUR_Y } from './faces.ts';
import { resizingTowards, type StageUniforms, type StormStage } from './stage.ts';

/** Slopes change far more slowly than water moves, so talus takes erosion's place once in this many steps. */
export const TALUS_INTERVAL = 8;
/** Slopes under the sea are this many halvings gentler. */
export const SEA_FLOOR_SHIFT = 3;

function part(amount: number, share: number): number {
  return Math.floor((amount * share) / 65536);
}

function slide(high: Cell, low: Cell, stableDrop: number, p: StageUniforms): number {
  const sunken = high.ground <= p.seaLevel;
  const excess = high.ground - low.ground - (sunken ? stableDrop >> SEA_FLOOR_SHIFT : stableDrop);
  if (excess <= 0 || low.ground === VOID) return 0;
  return Math.max(Math.min(part(excess, p.soilShare), high.soil >> 3), sunken ? 0 : part(excess, p.rockShare));
}

export const talus: StormStage = {
  name: 'talus',
  tolerance: 0,
  apply(cell, around) {
    const { x, y, neighbours, loose, p, count } = around;
    if (!loose(x, y)) return;
    let lost = 0;
    let gained = 0;
    let resized = 0;
    for (let k = 0; k < 8; k++) {
      if (!loose(x + NEIGHBOUR_X[k], y + NEIGHBOUR_Y[k])) continue;
      const other = neighbours[k];
      const giving = cell.ground > other.ground;
      const moved = giving ? slide(cell, other, p.stableDrop[k % 4], p) : slide(other, cell, p.stableDrop[k % 4], p);
      if (giving) lost += moved;
      else gained += moved;
      resized += resizingTowards(around, k, giving ? -moved : moved);
    }
    addGround(cell, -lost);
    addGround(cell, gained + resized);
    if (resized !== 0) count.groundResized(resized);
  },
};
