import type { Backend } from '../compute/backend.ts';
import type { Field } from '../compute/field.ts';
import type { Scope } from '../compute/scope.ts';
import { type Rect, sameSize, wholeRect } from '../core/grid.ts';
import { CELLS, type MapFields } from '../domain/cells.ts';
import { MASK } from '../domain/mask.ts';
import { PAINT } from '../domain/paint.ts';
import { FACES } from './storm/faces.ts';

const FLOW_FIELDS = ['axisFlow', 'diagonalFlow'] as const;
type FlowField = (typeof FLOW_FIELDS)[number];

/**
 * The fields that every map has: its cells, its paint, and the flow of water across the faces of the cells. While no
 * process moves water, the flows are one texel of 0 each.
 */
export type ProcessFields = MapFields & Record<FlowField, Field<'r32uint'>>;

export async function createFields(scope: Scope, withFlows = true): Promise<ProcessFields> {
  const [cells, paint, mask] = [await scope.field(CELLS), await scope.field(PAINT), await scope.field(MASK)];
  return {
    cells,
    paint,
    mask,
    axisFlow: await flowField(scope, withFlows),
    diagonalFlow: await flowField(scope, withFlows),
  };
}

function flowField(scope: Scope, whole: boolean): Promise<Field<'r32uint'>> {
  return whole ? scope.field(FACES) : scope.filled(FACES, 1, new Uint32Array(1));
}

/** Gives both flows their memory, or takes it away. If there is no room for both, nothing changes. */
export async function keepFlows(scope: Scope, fields: ProcessFields, wanted: boolean): Promise<void> {
  if (sameSize(fields.axisFlow, fields.cells) === wanted) return;
  const axisFlow = await flowField(scope, wanted);
  const diagonalFlow = await flowField(scope, wanted).catch((error) => {
    scope.free(axisFlow);
    throw error;
  });
  scope.free(fields.axisFlow, fields.diagonalFlow);
  Object.assign(fields, { axisFlow, diagonalFlow });
}

export async function readFlows(
  backend: Backend,
  fields: ProcessFields,
  rect = wholeRect(fields.cells),
): Promise<Record<FlowField, Uint32Array>> {
  const [axisFlow, diagonalFlow] = FLOW_FIELDS.every((name) => sameSize(fields[name], fields.cells))
    ? await backend.readAll(FLOW_FIELDS.map((name) => ({ field: fields[name], rect })))
    : FLOW_FIELDS.map(() => new Uint32Array(rect.width * rect.height));
  return { axisFlow, diagonalFlow };
}

export async function clearFlows(backend: Backend, fields: ProcessFields, rect: Rect): Promise<void> {
  for (const name of FLOW_FIELDS)
    if (sameSize(fields[name], fields.cells))
      await backend.write(fields[name], new Uint32Array(rect.width * rect.height), rect);
}
