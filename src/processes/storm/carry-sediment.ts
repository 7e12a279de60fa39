import { exchange } from './faces.ts';
import { resizingTowards, type StormStage } from './stage.ts';

/** Suspended sediment crosses each face in the same share as the water. */
export const carrySediment: StormStage = {
  name: 'carry-sediment',
  tolerance: 0,
  apply(cell, around) {
    const { neighbours, flow, trims, count } = around;
    const own = cell.sediment;
    let resized = 0;
    for (let k = 0; k < 8; k++) {
      const gained = exchange(own, neighbours[k].sediment, flow[k]);
      cell.sediment += gained;
      if (trims) resized += resizingTowards(around, k, gained);
    }
    cell.sediment += resized;
    if (resized !== 0) count.groundResized(resized);
  },
};
