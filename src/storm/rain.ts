import { MAX_WATER } from '../core/cells.ts';
import type { Stage } from './stage.ts';

/** Rain falls on land, up to the depth limit. A void lies below any sea level, so it gets none either. */
export const rain: Stage = {
  name: 'rain',
  tolerance: 0,
  apply(cell, { p, count }) {
    if (cell.ground <= p.seaLevel) return;
    const fallen = Math.min(p.rain, Math.max(MAX_WATER - cell.water, 0));
    cell.water += fallen;
    count.rain(fallen);
    count.refused(p.rain - fallen);
  },
};
