/** A spring lasts. Under any model, it gives as much water as the usual rain does on some number of cells. */
import { GROUND_UNITS_PER_M, type MapFields } from '../core/cells.ts';
import { InputError } from '../core/errors.ts';
import type { Tally } from '../core/field.ts';
import type { Grid, Point } from '../core/grid.ts';
import { call } from '../core/pass.ts';
import type { Scheduler } from '../core/scheduler.ts';
import { dab } from './dab.ts';
import type { DabCounter } from './move.ts';
import { MAX_DAB_M, planDab, type Stroke } from './stroke.ts';

export interface Spring {
  readonly place: Point;
  readonly cells: number;
}

/** Each costs a dispatch a step. */
const MAX_SPRINGS = 32;
/** At full strength, the share of the map whose rain a spring matches. */
const FULL_SHARE = 0.15;

/** A stroke takes away the springs that lie under it if it is reversed, and otherwise adds one at its end. */
export function springsAfter(
  grid: Grid,
  springs: readonly Spring[],
  { from, to = from, radiusCells, strength, invert }: Stroke,
): readonly Spring[] {
  const beyond = (cells: number): Spring[] =>
    springs.filter(({ place }) => Math.hypot(place[0] - to[0], place[1] - to[1]) > cells);
  if (invert) return beyond(radiusCells);
  const [x, y] = to.map(Math.round);
  if (x < 0 || y < 0 || x >= grid.width || y >= grid.height) return springs;
  const others = beyond(1);
  if (others.length >= MAX_SPRINGS) {
    throw new InputError(`A map can have ${MAX_SPRINGS} springs. Take one away first, with the brush reversed.`);
  }
  return [...others, { place: [x, y], cells: (FULL_SHARE * strength * grid.width * grid.height) / 100 }];
}

/** One step's water, where the usual rain is `rainM` deep a step. */
export async function pourSprings(
  scheduler: Scheduler,
  { grid, fields, tally }: { grid: Grid; fields: MapFields; tally: Tally<DabCounter> },
  springs: readonly Spring[],
  rainM: number,
  seaLevel: number,
): Promise<void> {
  for (const { place, cells } of springs) {
    const radiusCells = Math.max(Math.sqrt(cells) / 24, 1.8);
    const plan = planDab(grid, { tool: 'rain', radiusCells, strength: 1, from: place, seconds: 0 }, seaLevel);
    // The falloff's mean over its disc is a third.
    const amount = GROUND_UNITS_PER_M * Math.min((3 * cells * rainM) / (Math.PI * radiusCells ** 2), MAX_DAB_M);
    if (plan) await scheduler.run(call(dab, { fields, tally, rect: plan.rect, p: { ...plan.p, amount } }));
  }
}
