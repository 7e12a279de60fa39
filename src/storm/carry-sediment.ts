import { exchange } from './faces.ts';
import type { Stage } from './stage.ts';

/** Suspended sediment crosses each face in the same share as the water. */
export const carrySediment: Stage = {
  name: 'carry-sediment',
  tolerance: 0,
  apply(cell, { neighbours, flow }) {
    const own = cell.sediment;
    for (let k = 0; k < 8; k++) cell.sediment += exchange(own, neighbours[k].sediment, flow[k]);
  },
};
