/** A spring lasts. Under any model, it gives as much water as the usual rain does on some number of cells. */

import type { CounterSet } from '../../compute/field.ts';
import { call } from '../../compute/pass.ts';
import type { Scheduler } from '../../compute/scheduler.ts';
import { InputError } from '../../core/errors.ts';
import { type CellPoint, type Grid, type Rect, sharedRect } from '../../core/grid.ts';
import { clamp } from '../../core/math.ts';
import { GROUND_UNITS_PER_M, type MapFields } from '../../domain/cells.ts';
import { type Boundary, seaLevel } from '../../domain/map-parameters.ts';
import { dab } from './dab.ts';
import type { DabCounter } from './move.ts';
import { copiesOf, MAX_DAB_M, planDab, type Stroke } from './stroke.ts';

export interface Spring {
  readonly place: CellPoint;
  readonly cells: number;
}

/** Each costs a dispatch a step. */
const MAX_SPRINGS = 32;
/** At full strength, the share of the map whose rain a spring matches. */
const FULL_SHARE = 0.15;

function cellsFromPath(place: CellPoint, from: CellPoint, to: CellPoint): number {
  const [east, south, x, y] = [to[0] - from[0], to[1] - from[1], place[0] - from[0], place[1] - from[1]];
  const along = clamp((x * east + y * south) / (east ** 2 + south ** 2) || 0, 0, 1);
  return Math.hypot(x - along * east, y - along * south);
}

/** A reversed stroke takes away the springs under it. Any other adds one at its end, in place of `moved`. */
export function springsAfter(
  grid: Grid,
  springs: readonly Spring[],
  { from, to = from, radiusCells, strength, invert }: Stroke,
  moved?: Spring,
): readonly Spring[] {
  if (invert) return springs.filter(({ place }) => cellsFromPath(place, from, to) > radiusCells);
  const [x, y] = to.map(Math.round);
  if (x < 0 || y < 0 || x >= grid.width || y >= grid.height) return springs;
  const others = springs.filter((spring) => spring !== moved && cellsFromPath(spring.place, to, to) > 1);
  if (others.length >= MAX_SPRINGS) {
    throw new InputError(`A map can have ${MAX_SPRINGS} springs. Take one away first, with the brush reversed.`);
  }
  return [...others, { place: [x, y], cells: (FULL_SHARE * strength * grid.width * grid.height) / 100 }];
}

/** One step's water, within `area`, where the usual rain is `rainM` deep a step. */
export async function pourSprings(
  scheduler: Scheduler,
  { grid, fields, counterSet }: { grid: Grid; fields: MapFields; counterSet: CounterSet<DabCounter> },
  springs: readonly Spring[],
  { rainM, area, boundary }: { rainM: number; area: Rect; boundary: Boundary },
): Promise<void> {
  for (const { place, cells } of springs) {
    const radiusCells = Math.max(Math.sqrt(cells) / 24, 1.8);
    const stroke: Stroke = { tool: 'rain', radiusCells, strength: 1, from: place, seconds: 0 };
    // The falloff's mean over its disc is a third.
    const amount = GROUND_UNITS_PER_M * Math.min((3 * cells * rainM) / (Math.PI * radiusCells ** 2), MAX_DAB_M);
    for (const copy of copiesOf(grid, stroke, boundary.edges === 'wrapped')) {
      const plan = planDab(grid, copy, seaLevel(boundary));
      const rect = plan && sharedRect(plan.rect, area);
      if (rect) await scheduler.run(call(dab, { fields, counterSet, rect, p: { ...plan.p, amount } }));
    }
  }
}
