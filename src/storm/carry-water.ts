import { exchange } from './faces.ts';
import type { Stage } from './stage.ts';

/** Moves water across the faces, and notes the share that left, from which the next flows take their budget. */
export const carryWater: Stage = {
  name: 'carry-water',
  tolerance: 0,
  apply(cell, { neighbours, flow }) {
    const own = cell.water;
    let outflow = 0;
    for (let k = 0; k < 8; k++) {
      cell.water += exchange(own, neighbours[k].water, flow[k]);
      outflow += Math.max(flow[k], 0);
    }
    cell.outflow = (outflow + 255) >> 8;
  },
};
