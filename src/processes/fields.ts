import type { Field } from '../compute/field.ts';
import type { Scope } from '../compute/scope.ts';
import { CELLS, type MapFields } from '../domain/cells.ts';
import { MASK } from '../domain/mask.ts';
import { PAINT } from '../domain/paint.ts';
import { FACES } from './storm/faces.ts';

/** The fields that every map has: its cells, its paint, and the flow of water across the faces of the cells. */
export interface ProcessFields extends MapFields {
  readonly axisFlow: Field<'r32uint'>;
  readonly diagonalFlow: Field<'r32uint'>;
}

export async function createFields(scope: Scope): Promise<ProcessFields> {
  return {
    cells: await scope.field(CELLS),
    paint: await scope.field(PAINT),
    mask: await scope.field(MASK),
    axisFlow: await scope.field(FACES),
    diagonalFlow: await scope.field(FACES),
  };
}
