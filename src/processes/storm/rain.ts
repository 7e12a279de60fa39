import { hash } from '../../core/hash.ts';
import { MAX_WATER } from '../../domain/cells.ts';
import { RAINFALL_STEPS } from '../../domain/paint.ts';
import type { StormStage } from './stage.ts';

/** Rain falls on land, up to the depth limit. A void lies below any sea level, so it gets none either. */
export const rain: StormStage = {
  name: 'rain',
  tolerance: 0,
  apply(cell, { x, y, rainfall, p, count }) {
    if (cell.ground <= p.seaLevel) return;
    const offered = Math.floor((p.rain * rainfall + (hash(x, y, p.seed) >>> 26)) / RAINFALL_STEPS);
    const fallen = Math.min(offered, Math.max(MAX_WATER - cell.water, 0));
    cell.water += fallen;
    count.rain(fallen);
    count.refused(offered - fallen);
  },
};
