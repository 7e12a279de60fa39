/**
 * The rim of a window, where it cuts through the map. Rivers from outside pour in there, and water leaves only where the
 * map's drainage leaves, and only what stands above any lake. `engine/window-rim.ts` makes the table. A region's
 * edges are such a rim too, and `engine/region-rim.ts` makes theirs.
 */
import type { FieldType } from '../../compute/field.ts';
import { definePass, eachCell } from '../../compute/pass.ts';
import { isWhole, type Rect, type Size } from '../../core/grid.ts';
import { dither, hash } from '../../core/hash.ts';
import { clamp } from '../../core/math.ts';
import {
  CELL_CONSTANTS,
  CELLS,
  emptyCell,
  GROUND_UNITS_PER_M,
  loadCell,
  MAX_WATER,
  storeCell,
  WATER_SHIFT,
} from '../../domain/cells.ts';
import { STAGE_COUNTERS } from './stage.ts';

/**
 * A row for each side of the window, and a texel for each of its cells: the cells whose rain flows in there, or in a region the m³/s; 1 if water
 * may leave, and the level in metres that it must stand above to do so.
 */
export const RIM: FieldType<'rgba32float'> = {
  format: 'rgba32float',
  coarse: ({ width, height }) => ({ width: Math.max(width, height), height: 4 }),
};
/** The most that is poured on a cell in a step: 64 m. */
const MAX_POURED = 2 ** 26;

/**
 * The cells of each side of a window that is not on the map's edge. A corner belongs to the north or the south. The
 * whole map has all four.
 */
export function sidesOf(map: Size, window: Rect): Rect[] {
  const { x, y, width, height } = window;
  const whole = isWhole(map, window);
  const [north, south] = [Number(whole || y > 0), Number(whole || y + height < map.height)];
  const column = { y: y + north, width: 1, height: height - north - south };
  return [
    north > 0 && { x, y, width, height: 1 },
    south > 0 && { x, y: y + height - 1, width, height: 1 },
    (whole || x > 0) && { ...column, x },
    (whole || x + width < map.width) && { ...column, x: x + width - 1 },
  ].filter((side) => side !== false);
}

export const exchangeAtRim = definePass({
  name: 'storm/rim',
  constants: { ...CELL_CONSTANTS, MAX_POURED },
  fields: { cells: ['replace', CELLS], rim: ['read', RIM] },
  /** `rain` is in water units a step. */
  uniforms: { corner: 'vec2i', side: 'i32', rain: 'f32', seaLevel: 'i32', seed: 'u32' },
  counters: STAGE_COUNTERS,
  tolerance: 0,
  twin({ cells, cellsNext, rim, p, count, width, height, rect }) {
    const cell = emptyCell();
    eachCell(rect, width, (index, x, y) => {
      const word = 4 * (p.side * Math.max(width, height) + x - p.corner[0] + y - p.corner[1]);
      if (loadCell(cells, index, cell).ground > p.seaLevel) {
        const wanted = Math.min(Math.fround(Math.fround(p.rain) * rim[word]), MAX_POURED);
        const offered = Math.floor(wanted) + Number(wanted % 1 > dither(hash(x, y, p.seed), 0));
        const poured = Math.min(offered, Math.max(MAX_WATER - cell.water, 0));
        const depth = clamp(Math.trunc(rim[word + 2] * GROUND_UNITS_PER_M) - cell.ground, 0, MAX_WATER >>> WATER_SHIFT);
        const left = rim[word + 1] > 0 ? Math.max(cell.water + poured - depth * 2 ** WATER_SHIFT, 0) : 0;
        cell.water += poured - left;
        count.rain(poured);
        count.refused(offered - poured);
        count.waterLeft(left);
        if (left > 0) {
          count.sedimentLeft(cell.sediment);
          cell.sediment = 0;
        }
      }
      storeCell(cellsNext, index, cell);
    });
  },
});
