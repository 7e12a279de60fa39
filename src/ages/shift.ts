/**
 * Uplift, creep and talus. Across each face, a share of the drop creeps down, more of it slides where it is steeper
 * than the talus angle, and fresh deposits spread out. It is in integers and the same from both sides, and no face moves
 * more than an eighth of its drop, so nothing overshoots at any step size.
 *
 * An outlet is the base level: it does not rise, and what slides onto it leaves the map. Protected ground is held at its
 * height, by as much uplift or subsidence as that takes.
 */
import {
  CELL_CONSTANTS,
  CELLS,
  emptyCell,
  groundAt,
  loadCell,
  MAX_GROUND,
  MAX_SOIL,
  storeCell,
  VOID,
} from '../core/cells.ts';
import { MASK, pinnedSampler } from '../core/mask.ts';
import { clamp } from '../core/math.ts';
import { PAINT, PAINT_CONSTANTS, PAINT_LANES, paintSampler } from '../core/paint.ts';
import { definePass, eachCell } from '../core/pass.ts';
import { inverseLength, Lattice, ROUTE_CONSTANTS, ROWS } from '../drainage/routes.ts';
import { AGES_COUNTERS } from './counters.ts';

/** Shares are in 65,536ths. */
const MAX_SHARE = 65536 / 8;
/** Keeps a drop that stands within the ground's format. */
const MAX_DROP = 2 * MAX_GROUND;

export const shift = definePass({
  name: 'ages/shift',
  constants: { ...CELL_CONSTANTS, ...PAINT_CONSTANTS, ...ROUTE_CONSTANTS, MAX_SHARE, MAX_DROP },
  fields: { cells: ['replace', CELLS], rows: ['read', ROWS], paint: ['read', PAINT], mask: ['read', MASK] },
  uniforms: {
    wrap: 'u32',
    openEdges: 'u32',
    seaLevel: 'i32',
    /** In ground units, where the paint says 1. */
    uplift: 'f32',
    /** The diffusivity × the step, in m², times a face's weight in 65,536ths. */
    creep: 'f32',
    /** The steepest slope that stands, in ground units a metre. */
    talus: 'f32',
    /** Soil beyond this depth is a deposit, and spreads by this share. */
    soil: 'i32',
    spread: 'i32',
    masked: 'u32',
  },
  counters: AGES_COUNTERS,
  rowsPerThread: 16,
  // Floats that differ in their last bits move the uplift, and each face's drop that stands, by a ground unit or two.
  tolerance: 4,
  twin(context) {
    const { cells, cellsNext, rows, paint, mask, p, count, width, height, rect } = context;
    const lattice = new Lattice(context, p.wrap);
    const upliftAt = paintSampler(paint, context, PAINT_LANES.uplift);
    const pinned = pinnedSampler(mask, context);
    const [cell, other] = [emptyCell(), emptyCell()];
    const part = (amount: number, share: number): number => Math.floor((amount * share) / 65536);
    eachCell(rect, width, (index, x, y) => {
      loadCell(cells, index, cell);
      let outlet =
        cell.ground <= p.seaLevel || (p.openEdges !== 0 && (x === 0 || y === 0 || x === width - 1 || y === height - 1));
      let [lost, gained, loosened] = [0, 0, 0];
      for (let k = 0; k < 8 && cell.ground !== VOID; k++) {
        const beside = lattice.neighbour(index, k);
        if (beside < 0) continue;
        if (groundAt(cells, beside) === VOID) {
          outlet = true;
          continue;
        }
        loadCell(cells, beside, other);
        // A face between two rows takes the northern one's lengths.
        const perM = inverseLength(rows, k > 4 ? y - 1 : y, k);
        const [high, low] = cell.ground > other.ground ? [cell, other] : [other, cell];
        const drop = Math.max(high.ground - Math.max(low.ground, p.seaLevel), 0);
        const share = Math.floor(Math.min(Math.fround(Math.fround(p.creep) * Math.fround(perM * perM)), MAX_SHARE));
        const excess = Math.max(drop - Math.floor(Math.min(p.talus / perM, MAX_DROP)), 0);
        const loose = Math.min(part(drop, k & 1 ? p.spread >> 1 : p.spread), Math.max(high.soil - p.soil, 0) >> 3);
        const moved = Math.max(part(drop, share), excess >> 3, loose);
        if (high === cell) lost += moved;
        else gained += moved;
        loosened += high === cell ? -loose : loose;
      }
      const kept = outlet ? 0 : gained;
      const settled = cell.ground - lost + kept;
      const uplift = outlet ? 0 : Math.floor(p.uplift * upliftAt(x, y));
      const risen =
        (p.masked && pinned(x, y) ? cell.ground : outlet ? settled : clamp(settled + uplift, -MAX_GROUND, MAX_GROUND)) -
        settled;
      cell.ground = settled + risen;
      cell.soil = clamp(cell.soil + (outlet ? Math.min(loosened, 0) : loosened), 0, MAX_SOIL);
      count.left(gained - kept);
      count.uplifted(Math.max(risen, 0));
      count.subsided(Math.max(-risen, 0));
      storeCell(cellsNext, index, cell);
    });
  },
});
