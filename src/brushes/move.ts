/** What every pass that sculpts shares. */
import { CELL_CONSTANTS, CELLS, type Cell, MAX_GROUND, VOID } from '../core/cells.ts';
import type { Size } from '../core/grid.ts';
import { freedomSampler, MASK } from '../core/mask.ts';
import { clamp } from '../core/math.ts';
import { PAINT_CONSTANTS } from '../core/paint.ts';

export const DAB_COUNTERS = ['raised', 'lowered', 'poured', 'refused'] as const;
export type DabCounter = (typeof DAB_COUNTERS)[number];

export const SCULPT_CONSTANTS = { ...CELL_CONSTANTS, ...PAINT_CONSTANTS } as const;
export const SCULPT_FIELDS = { cells: ['replace', CELLS], mask: ['read', MASK] } as const;

interface Sculpting extends Size {
  readonly mask: Float32Array;
  readonly count: Readonly<Record<DabCounter, (amount: number) => void>>;
}

/** Moves a cell's ground by as much of an amount as the mask allows, and counts that. */
export function groundMover(context: Sculpting): (cell: Cell, x: number, y: number, amount: number) => void {
  const freedomAt = freedomSampler(context.mask, context);
  return (cell, x, y, amount) => {
    if (cell.ground === VOID) return;
    const change =
      clamp(cell.ground + Math.floor(amount * freedomAt(x, y) + 0.5), -MAX_GROUND, MAX_GROUND) - cell.ground;
    cell.ground += change;
    context.count.raised(Math.max(change, 0));
    context.count.lowered(Math.max(-change, 0));
  };
}
