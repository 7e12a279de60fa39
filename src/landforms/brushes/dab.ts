/** One dab of a brush that works on each cell by itself or with its neighbours. */

import { definePass, eachCell } from '../../compute/pass.ts';
import { largestIn, ulps, wholeUnits } from '../../compute/rounding.ts';
import { clamp } from '../../core/math.ts';
import { fractal } from '../../core/noise.ts';
import { columnOn, seamless } from '../../core/raster.ts';
import { emptyCell, groundAt, loadCell, MAX_WATER, storeCell, VOID, WATER_SHIFT } from '../../domain/cells.ts';
import { unmaskedShareSampler } from '../../domain/mask.ts';
import { falloff, PATH_UNIFORMS } from './falloff.ts';
import { DAB_COUNTERS, moveGround, SCULPT_CONSTANTS, SCULPT_FIELDS } from './move.ts';

export const DAB_TOOLS = { raise: 0, lower: 1, smooth: 2, rain: 3, flatten: 4, roughen: 5 } as const;
/** Roughen's broadest bumps have about this many cells to their radius, for each cell of `reach`. */
const BUMP_REACHES = 3;
/**
 * Smooth averages the eight nearest cells and opposite pairs on a spiral. Far cells on a square lattice would print
 * copies of a feature, and leave a plaid. Each pair is a golden angle on and a tenth nearer, in 256ths so that both
 * backends choose the same cells.
 */
const SPIRAL = { SPIRAL_PAIRS: 14, SPIRAL_START: 420, SPIRAL_COS: -170, SPIRAL_SIN: 156 } as const;

/** One of each pair, in cells east and south. */
function smoothingPairs(reach: number): Int32Array {
  const pairs = [1, 0, 1, 1, 0, 1, -1, 1];
  for (let k = 0, x = SPIRAL.SPIRAL_START * reach, y = 0; k < SPIRAL.SPIRAL_PAIRS; k++) {
    pairs.push((x + 128) >> 8, (y + 128) >> 8);
    [x, y] = [
      (x * SPIRAL.SPIRAL_COS - y * SPIRAL.SPIRAL_SIN) >> 8,
      (x * SPIRAL.SPIRAL_SIN + y * SPIRAL.SPIRAL_COS) >> 8,
    ];
  }
  return Int32Array.from(pairs);
}

export const dab = definePass({
  name: 'brushes/dab',
  constants: {
    ...SCULPT_CONSTANTS,
    ...Object.fromEntries(Object.entries(DAB_TOOLS).map(([name, code]) => [name.toUpperCase(), code])),
    BUMP_REACHES,
    ...SPIRAL,
  },
  fields: SCULPT_FIELDS,
  uniforms: {
    ...PATH_UNIFORMS,
    tool: 'u32',
    /** At the centre: ground units of ground or water. Smooth closes this share of its gap, Flatten 1 − e^−amount. */
    amount: 'f32',
    /** A sixth of the radius, in cells, which scales Smooth and Roughen. */
    reach: 'i32',
    /** What Flatten draws the ground to. */
    level: 'i32',
    seaLevel: 'i32',
    wrap: 'u32',
  },
  counters: DAB_COUNTERS,
  // The falloff is good to 16 ULPs of 1. Roughen's noise loses a ULP of its place besides, and Flatten's `exp` 3.
  tolerance({ cells, p, width, height }) {
    if (p.tool === DAB_TOOLS.rain) return 2 ** WATER_SHIFT * wholeUnits(ulps(16, p.amount));
    if (p.tool === DAB_TOOLS.roughen) return wholeUnits(ulps(16 + Math.max(width, height) / 4, p.amount));
    if (p.tool !== DAB_TOOLS.smooth && p.tool !== DAB_TOOLS.flatten) return wholeUnits(ulps(16, p.amount));
    return wholeUnits(
      ulps(3 + 16 * Math.min(p.amount, 1), largestIn(new Int32Array(cells.buffer), 0, 4) + Math.abs(p.level)),
    );
  },
  twin(context) {
    const { cells, cellsNext, p, count, width, height, rect } = context;
    const cell = emptyCell();
    const freedomAt = unmaskedShareSampler(context.mask, context);
    const pairs = smoothingPairs(p.reach);
    const raster = { width, height, wrap: p.wrap };
    const riseTo = (x: number, y: number): number => {
      const ground = groundAt(cells, clamp(y, 0, height - 1) * width + columnOn(raster, x));
      return ground === VOID ? 0 : Math.trunc((ground - cell.ground) / 32);
    };
    const riseToMean = (x: number, y: number): number => {
      let sum = 0;
      for (let k = 0; k < pairs.length; k += 2) {
        sum += riseTo(x + pairs[k], y + pairs[k + 1]) + riseTo(x - pairs[k], y - pairs[k + 1]);
      }
      return (sum * 32) / pairs.length;
    };
    const rise = (x: number, y: number, amount: number): number => {
      if (amount === 0) return 0;
      if (p.tool === DAB_TOOLS.smooth) return amount * riseToMean(x, y);
      if (p.tool === DAB_TOOLS.flatten) return (1 - Math.exp(-amount)) * (p.level - cell.ground);
      if (p.tool !== DAB_TOOLS.roughen) return p.tool === DAB_TOOLS.lower ? -amount : amount;
      const bump = BUMP_REACHES * (p.reach + 1);
      return amount * seamless(raster, x, (own) => fractal(own / bump, y / bump, 31 - Math.clz32(bump), 0.5, 17));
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
      } else moveGround(cell, rise(x, y, amount * freedomAt(x, y)), count);
      storeCell(cellsNext, index, cell);
    });
  },
});
