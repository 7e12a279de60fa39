/**
 * The rest of Simple's tick. Rain falls; water and its sediment cross the faces; the water picks ground up or drops it;
 * 1% evaporates; and what has reached an open edge, a void or the sea leaves.
 *
 * Water could carry `carrying` × the water that leaves the cell × the drop that it runs down, which counts for
 * more on a bump and less in a groove.
 */

import { definePass, eachCell } from '../../compute/pass.ts';
import { hash } from '../../core/hash.ts';
import { clamp } from '../../core/math.ts';
import { columnOn } from '../../core/raster.ts';
import { resizing, trimBetween } from '../../core/row-areas.ts';
import {
  addGround,
  CELL_CONSTANTS,
  CELLS,
  emptyCell,
  GROUND_UNITS_PER_M,
  groundAt,
  loadCell,
  MAX_GROUND,
  storeCell,
  VOID,
  WATER_SHIFT,
  WATER_UNITS_PER_M,
} from '../../domain/cells.ts';
import { MASK, unmaskedShareSampler } from '../../domain/mask.ts';
import { PAINT_CONSTANTS } from '../../domain/paint.ts';
import { exchange, FACES, highFace, lowFace } from '../storm/faces.ts';
import { STAGE_COUNTERS } from '../storm/stage.ts';
import { rainedOn, SIDE_X, SIDE_Y, surfaceOf } from './rained.ts';

/** The most that running water picks up or drops in a tick: 0.01 of ground, rounded down. */
const MAX_CHANGE = Math.floor(0.01 * GROUND_UNITS_PER_M);
/** Of what water could still carry. It is small, so that a stream is not full before it gathers, and can cut a channel. */
const PICK_UP_SHARE = 1 / 128;
/**
 * Of what still water cannot carry. The stronger a stream, the more a change in its bed changes what it could carry, so
 * the less of the difference it may make up in one tick without overshooting into a checkerboard.
 */
const DROP_SHARE = 0.25;
/**
 * Each unit by which a cell stands above a neighbour adds this to its drop, and each unit below takes it away. Without
 * it, channels are slots one cell wide that follow the grid.
 */
const EXPOSURE = 0.5;
/** A steeper drop than 1 counts as 1. */
const MAX_DROP = GROUND_UNITS_PER_M;
/** 16, which keeps a load where a 32-bit float resolves a ground unit. */
const MAX_CAPACITY = 2 ** 20;

export const tick = definePass({
  name: 'simple/tick',
  constants: {
    ...CELL_CONSTANTS,
    ...PAINT_CONSTANTS,
    MAX_CHANGE,
    PICK_UP_SHARE,
    DROP_SHARE,
    EXPOSURE,
    MAX_DROP,
    MAX_CAPACITY,
  },
  fields: { cells: ['replace', CELLS], axisFlow: ['read', FACES], mask: ['read', MASK] },
  uniforms: { rain: 'u32', seaLevel: 'i32', openEdges: 'u32', wrap: 'u32', masked: 'u32', carrying: 'f32' },
  counters: STAGE_COUNTERS,
  // A float that differs in its last bits may round to the next ground unit.
  tolerance: 1,
  twin({ cells, cellsNext, axisFlow, mask, p, count, rowAreas, width, height, rect }) {
    const cell = emptyCell();
    const freedomAt = p.masked ? unmaskedShareSampler(mask, { width, height }) : (): number => 1;
    const raster = { width, height, wrap: p.wrap };
    const flows = new Int32Array(4);
    const drops = new Int32Array(2);
    eachCell(rect, width, (index, x, y) => {
      loadCell(cells, index, cell);
      const { ground, sediment } = cell;
      const water = rainedOn(cells, index, p.rain);
      count.rain(water - cell.water);
      count.refused(ground === VOID ? 0 : p.rain - (water - cell.water));
      cell.water = water;

      flows[0] = lowFace(axisFlow[index]);
      flows[1] = highFace(axisFlow[index]);
      flows[2] = x > 0 || p.wrap ? -lowFace(axisFlow[y * width + columnOn(raster, x - 1)]) : 0;
      flows[3] = y > 0 ? -highFace(axisFlow[index - width]) : 0;
      const bed = Math.max(ground, p.seaLevel);
      let lowest = ground;
      let leaving = 0;
      let crossing = 0;
      let standsOut = 0;
      drops.fill(0);
      let sent = 0;
      for (let k = 0; k < 4; k++) {
        const other = Math.min(Math.max(y + SIDE_Y[k], 0), height - 1) * width + columnOn(raster, x + SIDE_X[k]);
        const otherGround = groundAt(cells, other);
        const gained = exchange(water, rainedOn(cells, other, p.rain), 2 * flows[k]);
        cell.water += gained;
        crossing += Math.abs(gained);
        const loaded = exchange(sediment, cells[4 * other + 2], 2 * flows[k]);
        cell.sediment += loaded;
        if (rowAreas) {
          const [trim, bits] = [trimBetween(rowAreas, y, y + SIDE_Y[k]), hash(x, y, water)];
          const [wetter, fuller] = [resizing(gained, trim, bits), resizing(loaded, trim, bits)];
          cell.water += wetter;
          cell.sediment += fuller;
          count.waterResized(wetter);
          count.groundResized(fuller);
        }
        if (otherGround !== VOID) {
          lowest = Math.min(lowest, otherGround);
          standsOut += clamp(bed - Math.max(otherGround, p.seaLevel), -MAX_DROP, MAX_DROP);
        }
        if (flows[k] <= 0) continue;
        const surface = surfaceOf(cells, other, p, bed);
        drops[k & 1] = Math.max(drops[k & 1], Math.min(bed + (water >>> WATER_SHIFT) - surface, MAX_DROP));
        leaving -= gained;
        sent += flows[k];
      }
      cell.outflow = Math.min((sent + 255) >> 8, 255);

      const outlet =
        ground === VOID || (p.openEdges !== 0 && (x === 0 || y === 0 || x === width - 1 || y === height - 1));
      if (!outlet) {
        const drop = Math.sqrt(drops[0] * drops[0] + drops[1] * drops[1]);
        const power = leaving * clamp(drop + EXPOSURE * standsOut, 0, 2 * drop);
        const load = Math.min(cell.sediment, 2 * MAX_CAPACITY);
        const shortfall = Math.min((p.carrying * power) / WATER_UNITS_PER_M, MAX_CAPACITY) - load;
        const share = DROP_SHARE / (1 + (p.carrying * crossing) / WATER_UNITS_PER_M);
        let change = 0;
        if (ground <= p.seaLevel) {
          change = Math.floor(Math.min(cell.sediment, p.seaLevel + 1 - ground, MAX_CAPACITY) * freedomAt(x, y));
        } else if (shortfall < 0) {
          change = Math.floor(Math.min(-shortfall * share, MAX_CHANGE) * freedomAt(x, y));
        } else {
          // Half the way at most, since the neighbour may be rising to meet it.
          const mostCut = (ground - Math.max(lowest, p.seaLevel + 1)) >> 1;
          change = -Math.floor(
            Math.min(shortfall * Math.min(share, PICK_UP_SHARE), MAX_CHANGE, mostCut) * freedomAt(x, y),
          );
        }
        change = Math.min(change, MAX_GROUND - ground);
        addGround(cell, change);
        cell.sediment -= change;
      }

      const evaporated = Math.ceil(cell.water / 100);
      cell.water -= evaporated;
      count.evaporated(evaporated);
      if (outlet) {
        count.waterLeft(cell.water);
        count.sedimentLeft(cell.sediment);
        cell.water = 0;
        cell.sediment = 0;
      } else if (ground <= p.seaLevel) {
        count.toSea(cell.water);
        cell.water = 0;
      }
      storeCell(cellsNext, index, cell);
    });
  },
});
