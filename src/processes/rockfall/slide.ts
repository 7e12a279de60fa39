/**
 * Rock that is steeper than the scree angle weathers into debris, and only debris moves. Across each face an eighth of
 * the drop beyond that angle slides, as far as the higher cell has debris to give. So a cliff retreats, and stays as
 * steep as its beds allow, over an apron that stands at the angle of repose. Debris shields the rock under it.
 *
 * Debris is part of the soil, so what other processes wear away is gone from it. A face moves the same integer from both
 * sides, and nothing crosses the map's edge, a void or protected ground.
 */
import { FLOATS, UINTS } from '../../compute/field.ts';
import { definePass, eachCell } from '../../compute/pass.ts';
import { largestIn, ulps, wholeUnits } from '../../compute/rounding.ts';
import { dither, hash } from '../../core/hash.ts';
import { clamp, smoothstep } from '../../core/math.ts';
import { resizing } from '../../core/row-areas.ts';
import { CELL_CONSTANTS, CELLS, emptyCell, loadCell, MAX_SOIL, storeCell, VOID } from '../../domain/cells.ts';
import { MASK, pinnedSampler } from '../../domain/mask.ts';
import { PAINT_CONSTANTS } from '../../domain/paint.ts';
import { Neighbours, ROUTE_CONSTANTS } from '../../drainage/routes.ts';
import { FACE_TABLE, FACE_WORDS } from '../ages/creep.ts';

/** Rock weathers fully at this many times the scree's slope, and this much debris on it halves that. */
const constants = { CLIFF: 1.5, SHIELD_M: 1 } as const;

export const SLIDE_COUNTERS = ['fallen', 'resized'] as const;

export const slide = definePass({
  name: 'rockfall/slide',
  constants: { ...CELL_CONSTANTS, ...PAINT_CONSTANTS, ...ROUTE_CONSTANTS, ...constants },
  fields: {
    cells: ['replace', CELLS],
    debris: ['replace', UINTS],
    hardness: ['read', FLOATS],
    faces: ['read', FACE_TABLE],
    mask: ['read', MASK],
  },
  /** `weathering` is in ground units. */
  uniforms: { wrap: 'u32', seaLevel: 'i32', weathering: 'f32', masked: 'u32', seed: 'u32' },
  counters: SLIDE_COUNTERS,
  // Only the weathering is a float.
  tolerance: ({ hardness, p }) => wholeUnits(ulps(64, p.weathering * 2 ** largestIn(hardness))),
  twin(context) {
    const { cells, cellsNext, debris, debrisNext, hardness, faces, mask, p, count, rowAreas, width, rect } = context;
    const [lattice, pinned] = [new Neighbours(context, p.wrap), pinnedSampler(mask, context)];
    const [cell, other] = [emptyCell(), emptyCell()];
    const isFree = (index: number): boolean => !(p.masked && pinned(index % width, Math.floor(index / width)));
    eachCell(rect, width, (index, x, y) => {
      debrisNext[index] = debris[index];
      if (loadCell(cells, index, cell).ground === VOID || !isFree(index)) return storeCell(cellsNext, index, cell);
      const [own, bits] = [Math.min(debris[index], cell.soil), hash(x, y, p.seed)];
      let [lost, gained, resized, steepest] = [0, 0, 0, 0];
      for (let k = 0; k < 8; k++) {
        const beside = lattice.neighbour(index, k);
        if (beside < 0 || loadCell(cells, beside, other).ground === VOID || !isFree(beside)) continue;
        const word = FACE_WORDS * y + k;
        const [drop, giving] = [Math.abs(cell.ground - other.ground), cell.ground > other.ground];
        const loose = giving ? own : Math.min(debris[beside], other.soil);
        const moved = Math.floor(clamp(drop - faces[word + 8], 0, loose) / 8);
        if (giving) lost += moved;
        else gained += moved;
        if (giving) steepest = Math.max(steepest, drop / (faces[word + 8] + 1));
        if (rowAreas) resized += resizing(giving ? -moved : moved, faces[word + 16], bits);
      }
      const change = gained - lost + resized;
      const exposed = cell.ground > p.seaLevel ? smoothstep(1, constants.CLIFF, steepest) : 0;
      const shielding = own / (constants.SHIELD_M * CELL_CONSTANTS.GROUND_UNITS_PER_M);
      const weathered = Math.floor(
        Math.min(p.weathering * exposed * 2 ** (-hardness[index] - shielding), MAX_SOIL) + dither(bits, 0),
      );
      cell.ground += change;
      cell.soil = clamp(cell.soil + change + weathered, 0, MAX_SOIL);
      debrisNext[index] = clamp(own + change + weathered, 0, MAX_SOIL);
      count.fallen(lost);
      count.resized(resized);
      storeCell(cellsNext, index, cell);
    });
  },
});
