import { VOID } from '../../domain/cells.ts';
import type { StormStage } from './stage.ts';

/** Water and sediment leave the map at outlets and voids. The sea swallows water and keeps sediment. */
export const outflow: StormStage = {
  name: 'outflow',
  tolerance: 0,
  apply(cell, { x, y, p, count }) {
    const { openEdges } = p;
    if (x === openEdges[0] || y === openEdges[1] || x === openEdges[2] || y === openEdges[3] || cell.ground === VOID) {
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
