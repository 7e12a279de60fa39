/**
 * Uplift, creep and talus. Across each face, a share of the drop creeps down, more of it slides where it is steeper
 * than the talus angle, and fresh deposits spread out. It is in integers and the same from both sides, and no face moves
 * more than an eighth of its drop, so nothing overshoots. `creep.ts` plans the calls, whose faces may span several cells.
 *
 * An outlet is the base level: it does not rise, and what slides onto it leaves the map. Protected ground is held at its
 * height, by as much uplift or subsidence as that takes.
 */

import { definePass, eachCell } from '../../compute/pass.ts';
import { largestIn, ulps, wholeUnits } from '../../compute/rounding.ts';
import { dither, hash } from '../../core/hash.ts';
import { clamp } from '../../core/math.ts';
import { portion } from '../../core/portion.ts';
import { columnOn } from '../../core/raster.ts';
import { resizing } from '../../core/row-areas.ts';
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
} from '../../domain/cells.ts';
import { MASK, pinnedSampler } from '../../domain/mask.ts';
import { PAINT, PAINT_CONSTANTS, PAINT_LANES, paintSampler } from '../../domain/paint.ts';
import { ROUTE_CONSTANTS, STEP_X, STEP_Y } from '../../drainage/routes.ts';
import { AGES_COUNTERS } from './counters.ts';
import { FACE_TABLE, FACE_WORDS, mirrored } from './creep.ts';

export const upliftAndCreep = definePass({
  name: 'ages/uplift-creep',
  constants: { ...CELL_CONSTANTS, ...PAINT_CONSTANTS, ...ROUTE_CONSTANTS },
  fields: { cells: ['replace', CELLS], faces: ['read', FACE_TABLE], paint: ['read', PAINT], mask: ['read', MASK] },
  uniforms: {
    wrap: 'u32',
    openEdges: 'u32',
    seaLevel: 'i32',
    /** How many cells apart the two of a face are. */
    stride: 'i32',
    /** In ground units, where the paint says 1. */
    uplift: 'f32',
    /** Soil beyond this depth is a deposit, and spreads by this share, in 65,536ths. */
    soil: 'i32',
    spread: 'i32',
    masked: 'u32',
    seed: 'u32',
  },
  counters: AGES_COUNTERS,
  rowsPerThread: 16,
  // Only the uplift is a float: three interpolations of the paint, and a product.
  tolerance: ({ paint, p }) => wholeUnits(ulps(10, p.uplift * largestIn(paint, PAINT_LANES.uplift, 4))),
  twin(context) {
    const { cells, cellsNext, faces, paint, mask, p, count, rowAreas, width, height, rect } = context;
    const upliftAt = paintSampler(paint, context, PAINT_LANES.uplift);
    const pinned = pinnedSampler(mask, context);
    const raster = { width, height, wrap: p.wrap };
    const [cell, other] = [emptyCell(), emptyCell()];
    /** −1 beyond an open edge. */
    const reach = (x: number, y: number, k: number, cellsAway: number): number => {
      const column = x + cellsAway * STEP_X[k];
      const row = y + cellsAway * STEP_Y[k];
      if (column >= 0 && row >= 0 && column < width && row < height) return row * width + column;
      if (p.openEdges) return -1;
      return mirrored(row, height) * width + (p.wrap ? columnOn(raster, column) : mirrored(column, width));
    };
    const solid = (index: number): boolean => index >= 0 && groundAt(cells, index) !== VOID;
    const lastSolid = (x: number, y: number, k: number): number => {
      let near = 0;
      for (let jump = p.stride >> 1; jump > 0; jump >>= 1) if (solid(reach(x, y, k, near + jump))) near += jump;
      return reach(x, y, k, near);
    };
    eachCell(rect, width, (index, x, y) => {
      if (loadCell(cells, index, cell).ground === VOID) return storeCell(cellsNext, index, cell);
      let outlet = cell.ground <= p.seaLevel;
      for (let k = 0; k < 8; k++) outlet ||= !solid(reach(x, y, k, 1));
      const bits = hash(x, y, ~p.seed);
      let [lost, gained, spilt, loosened, resized] = [0, 0, 0, 0, 0];
      for (let k = 0; k < 8; k++) {
        const far = reach(x, y, k, p.stride);
        // A face that ends in a void or off the map gives to the outlet on its way, which does not see it.
        const shared = solid(far);
        const beside = shared ? far : lastSolid(x, y, k);
        loadCell(cells, beside, other);
        const giving = cell.ground > other.ground;
        if (!shared && (outlet || !giving)) continue;
        const word = FACE_WORDS * y + k;
        const high = giving ? cell : other;
        const drop = Math.max(high.ground - Math.max(Math.min(cell.ground, other.ground), p.seaLevel), 0);
        const crept = portion(drop, faces[word], hash(x + (beside % width), y + Math.floor(beside / width), p.seed));
        const spread = Math.floor((drop * (p.spread >> (k & 1))) / 65536);
        const loose = Math.min(spread, Math.max(high.soil - p.soil, 0) >> 3);
        const moved = Math.max(crept, Math.max(drop - faces[word + 8], 0) >> 3, loose);
        if (giving) lost += moved;
        else gained += moved;
        if (!shared) spilt += moved;
        else if (rowAreas) resized += resizing(giving ? -moved : moved, faces[word + 16], bits);
        loosened += giving ? -loose : loose;
      }
      const change = gained - lost + resized;
      const left = outlet ? Math.max(change + lost, 0) : 0;
      const settled = cell.ground + change - left;
      const uplift = outlet ? 0 : Math.floor(p.uplift * upliftAt(x, y) + dither(bits, 0));
      const free = outlet ? settled : clamp(settled + uplift, -MAX_GROUND, MAX_GROUND);
      const risen = (p.masked && pinned(x, y) ? cell.ground : free) - settled;
      cell.ground = settled + risen;
      cell.soil = clamp(cell.soil + (outlet ? Math.min(loosened, 0) : loosened), 0, MAX_SOIL);
      count.left(left + spilt);
      count.resized(resized);
      count.uplifted(Math.max(risen, 0));
      count.subsided(Math.max(-risen, 0));
      storeCell(cellsNext, index, cell);
    });
  },
});
