import { exchange } from './faces.ts';
import { resizingTowards, type StormStage } from './stage.ts';

/** Moves water across the faces, and notes the share that left, from which the next flows take their budget. */
export const carryWater: StormStage = {
  name: 'carry-water',
  tolerance: 0,
  apply(cell, around) {
    const { neighbours, flow, trims, count } = around;
    const own = cell.water;
    let outflow = 0;
    let resized = 0;
    for (let k = 0; k < 8; k++) {
      const gained = exchange(own, neighbours[k].water, flow[k]);
      cell.water += gained;
      if (trims) resized += resizingTowards(around, k, gained);
      outflow += Math.max(flow[k], 0);
    }
    cell.water += resized;
    if (resized !== 0) count.waterResized(resized);
    cell.outflow = (outflow + 255) >> 8;
  },
};
