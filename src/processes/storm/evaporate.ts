import type { StormStage } from './stage.ts';

/** Every wet cell loses the same depth, or all that it has. */
export const evaporate: StormStage = {
  name: 'evaporate',
  tolerance: 0,
  apply(cell, { p, count }) {
    const lost = Math.min(cell.water, p.evaporation);
    cell.water -= lost;
    count.evaporated(lost);
  },
};
