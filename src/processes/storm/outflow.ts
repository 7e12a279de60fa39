import { VOID } from '../../domain/cells.ts';
import type { StormStage } from './stage.ts';

/** Water and sediment leave the map at outlets and voids. The sea swallows water and keeps sediment. */
export const outflow: StormStage = {
  name: 'outflow',
  tolerance: 0,
  apply(cell, { outlet, p, count }) {
    if (outlet || cell.ground === VOID) {
      count.waterLeft(cell.water);
      count.sedimentLeft(cell.sediment);
      cell.water = 0;
      cell.sediment = 0;
    } else if (cell.ground <= p.seaLevel) {
      count.toSea(cell.water);
      cell.water = 0;
    }
  },
};
