/** One dab of a brush: a soft-edged capsule along the path that the pointer took since the last dab. */
import {
  CELL_CONSTANTS,
  CELLS,
  emptyCell,
  groundAt,
  loadCell,
  MAX_GROUND,
  MAX_WATER,
  storeCell,
  VOID,
  WATER_SHIFT,
} from '../core/cells.ts';
import { clamp } from '../core/math.ts';
import { definePass, eachCell } from '../core/pass.ts';

export const DAB_TOOLS = { raise: 0, lower: 1, smooth: 2, rain: 3 } as const;
export const DAB_COUNTERS = ['raised', 'lowered', 'poured', 'refused'] as const;
export type DabCounter = (typeof DAB_COUNTERS)[number];

type Path = Readonly<Record<'start' | 'startOffset' | 'path' | 'radiiPerCell', ArrayLike<number>>>;

/** From 1 on the path to 0 at a radius from it. */
export function falloff({ start, startOffset, path, radiiPerCell }: Path, x: number, y: number): number {
  const offsetX = (x - start[0] - startOffset[0]) * radiiPerCell[0];
  const offsetY = (y - start[1] - startOffset[1]) * radiiPerCell[1];
  const along = clamp((offsetX * path[0] + offsetY * path[1]) / (path[0] ** 2 + path[1] ** 2 + 1e-12), 0, 1);
  return Math.max(1 - (offsetX - along * path[0]) ** 2 - (offsetY - along * path[1]) ** 2, 0) ** 2;
}

export const dab = definePass({
  name: 'brushes/dab',
  constants: { ...CELL_CONSTANTS, LOWER: DAB_TOOLS.lower, SMOOTH: DAB_TOOLS.smooth, RAIN: DAB_TOOLS.rain },
  fields: { cells: ['replace', CELLS] },
  uniforms: {
    /** The path starts at `start` + `startOffset` cells. The whole part is apart so that floats stay small. */
    start: 'vec2i',
    startOffset: 'vec2f',
    /** From the path's start to its end, in radii. */
    path: 'vec2f',
    radiiPerCell: 'vec2f',
    tool: 'u32',
    /** At the centre: ground units of ground or water, or for Smooth the share of the way to the local mean. */
    amount: 'f32',
    /** Smooth averages over cells this far away as well as over the nearest. */
    reach: 'i32',
    seaLevel: 'i32',
  },
  counters: DAB_COUNTERS,
  // Rounding may differ by a ground unit, which is 16 water units.
  tolerance: 16,
  twin({ cells, cellsNext, p, count, width, height, rect }) {
    const cell = emptyCell();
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
    eachCell(rect, width, (index, x, y) => {
      loadCell(cells, index, cell);
      const amount = p.amount * falloff(p, x, y);
      if (p.tool === DAB_TOOLS.rain) {
        const offered = cell.ground > p.seaLevel ? Math.floor(amount + 0.5) * 2 ** WATER_SHIFT : 0;
        const poured = Math.min(offered, Math.max(MAX_WATER - cell.water, 0));
        cell.water += poured;
        count.poured(poured);
        count.refused(offered - poured);
      } else if (cell.ground !== VOID) {
        const scale = p.tool === DAB_TOOLS.smooth ? riseToMean(x, y) : p.tool === DAB_TOOLS.lower ? -1 : 1;
        const change = clamp(cell.ground + Math.floor(amount * scale + 0.5), -MAX_GROUND, MAX_GROUND) - cell.ground;
        cell.ground += change;
        count.raised(Math.max(change, 0));
        count.lowered(Math.max(-change, 0));
      }
      storeCell(cellsNext, index, cell);
    });
  },
});
