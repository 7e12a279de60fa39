/** What every pass that sculpts shares. */

import { clamp } from '../../core/math.ts';
import { CELL_CONSTANTS, CELLS, type Cell, MAX_GROUND, VOID } from '../../domain/cells.ts';
import { MASK } from '../../domain/mask.ts';
import { PAINT_CONSTANTS } from '../../domain/paint.ts';

export const DAB_COUNTERS = ['raised', 'lowered', 'poured', 'refused'] as const;
export type DabCounter = (typeof DAB_COUNTERS)[number];

export const SCULPT_CONSTANTS = { ...CELL_CONSTANTS, ...PAINT_CONSTANTS } as const;
export const SCULPT_FIELDS = { cells: ['replace', CELLS], mask: ['read', MASK] } as const;

/** Moves a cell's ground, and counts that. The caller allows for the mask. */
export function moveGround(
  cell: Cell,
  amount: number,
  count: Readonly<Record<DabCounter, (amount: number) => void>>,
): void {
  if (cell.ground === VOID) return;
  const change = clamp(cell.ground + Math.floor(amount + 0.5), -MAX_GROUND, MAX_GROUND) - cell.ground;
  cell.ground += change;
  count.raised(Math.max(change, 0));
  count.lowered(Math.max(-change, 0));
}
