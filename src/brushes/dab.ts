/** One dab of a brush that works on each cell by itself or with its neighbours. */
import { emptyCell, groundAt, loadCell, MAX_WATER, storeCell, VOID, WATER_SHIFT } from '../core/cells.ts';
import { clamp } from '../core/math.ts';
import { fractal } from '../core/noise.ts';
import { definePass, eachCell } from '../core/pass.ts';
import { falloff, PATH_UNIFORMS } from './falloff.ts';
import { DAB_COUNTERS, groundMover, SCULPT_CONSTANTS, SCULPT_FIELDS } from './move.ts';

export const DAB_TOOLS = { raise: 0, lower: 1, smooth: 2, rain: 3, flatten: 4, roughen: 5 } as const;
/** Roughen's broadest bumps have about this many cells to their radius, for each cell of `reach`. */
const BUMP_REACHES = 2;

export const dab = definePass({
  name: 'brushes/dab',
  constants: {
    ...SCULPT_CONSTANTS,
    ...Object.fromEntries(Object.entries(DAB_TOOLS).map(([name, code]) => [name.toUpperCase(), code])),
    BUMP_REACHES,
  },
  fields: SCULPT_FIELDS,
  uniforms: {
    ...PATH_UNIFORMS,
    tool: 'u32',
    /** At the centre: ground units of ground or water. Smooth and Flatten close all but e^−amount of their gap. */
    amount: 'f32',
    /** Smooth averages over cells this far away as well as over the nearest. */
    reach: 'i32',
    /** What Flatten draws the ground to. */
    level: 'i32',
    seaLevel: 'i32',
  },
  counters: DAB_COUNTERS,
  // Rounding may differ by a ground unit, which is 16 water units.
  tolerance: 16,
  twin(context) {
    const { cells, cellsNext, p, count, width, height, rect } = context;
    const cell = emptyCell();
    const moveGround = groundMover(context);
    const riseToMean = (x: number, y: number): number => {
      let sum = 0;
      for (let k = 0; k < 18; k++) {
        const spacing = k < 9 ? 1 : p.reach;
        const otherX = clamp(x + ((k % 3) - 1) * spacing, 0, width - 1);
        const otherY = clamp(y + ((Math.floor(k / 3) % 3) - 1) * spacing, 0, height - 1);
        const ground = groundAt(cells, otherY * width + otherX);
        if (ground !== VOID) sum += (ground - cell.ground) >> 5;
      }
      return sum * (32 / 18);
    };
    const rise = (x: number, y: number, amount: number): number => {
      if (p.tool === DAB_TOOLS.smooth) return (1 - Math.exp(-amount)) * riseToMean(x, y);
      if (p.tool === DAB_TOOLS.flatten) return (1 - Math.exp(-amount)) * (p.level - cell.ground);
      if (p.tool !== DAB_TOOLS.roughen) return p.tool === DAB_TOOLS.lower ? -amount : amount;
      const bump = BUMP_REACHES * p.reach;
      return amount * fractal(x / bump, y / bump, 32 - Math.clz32(bump), 0.6, 17);
    };
    eachCell(rect, width, (index, x, y) => {
      loadCell(cells, index, cell);
      const amount = p.amount * falloff(p, x, y);
      if (p.tool === DAB_TOOLS.rain) {
        const offered = cell.ground > p.seaLevel ? Math.floor(amount + 0.5) * 2 ** WATER_SHIFT : 0;
        const poured = Math.min(offered, Math.max(MAX_WATER - cell.water, 0));
        cell.water += poured;
        count.poured(poured);
        count.refused(offered - poured);
      } else moveGround(cell, x, y, rise(x, y, amount));
      storeCell(cellsNext, index, cell);
    });
  },
});
