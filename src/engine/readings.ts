/** Exact readings of a map that agree with its picture: one cell, a cross-section, and the deepest water. */
import type { Field } from '../compute/field.ts';
import type { CellPoint } from '../core/grid.ts';
import { leaveLake } from '../drainage/catchment.ts';
import { shoalM } from '../drainage/parameters.ts';
import { type Column, deepestM, probe, type Reading, section } from './probe.ts';
import type { TerrainProcess } from './processes.ts';
import type { ShownDrainage } from './shown-drainage.ts';
import type { Terrain } from './terrain.ts';

export interface CellReading extends Reading {
  /** Set where the water is not the model's. */
  readonly body?: 'sea' | 'lake';
  readonly catchmentM2?: number;
}

/** With the water that the picture shows: the sea's, that of a lake whose depths are in `lakes`, or the process's. */
export async function readCell(
  terrain: Terrain,
  cell: CellPoint,
  process: TerrainProcess,
  { drainageTextures, cellDetails, lakes }: ShownDrainage & { readonly lakes?: Field<'r32float'> },
): Promise<CellReading> {
  const { state, parameters, grid, scale } = terrain;
  // In the middle of a step of Ages, the ground has risen and has yet to be cut.
  const reading = await (process.water
    ? probe(state, cell, process)
    : terrain.inspect(() => probe(state, cell, process)));
  const [lakeM] = lakes ? await state.backend.read(lakes, { x: cell[0], y: cell[1], width: 1, height: 1 }) : [0];
  if (parameters.sea && reading.groundM <= parameters.seaLevelM)
    return { ...reading, waterM: parameters.seaLevelM - reading.groundM, body: 'sea' };
  // All of a lake has the catchment of its outlet.
  const outlet =
    drainageTextures && cellDetails && (await leaveLake(state.backend, drainageTextures.marks, cell)).mouth;
  const catchmentM2 = outlet && cellDetails.areasM2[outlet[1] * grid.width + outlet[0]];
  const drawn = lakeM > Math.max(shoalM(scale.reliefM), reading.waterM);
  return { ...reading, catchmentM2, ...(drawn && { waterM: lakeM, body: 'lake' }) };
}

export function readSection(
  terrain: Terrain,
  from: CellPoint,
  to: CellPoint,
  lakes?: Field<'r32float'>,
): Promise<Column[]> {
  return terrain.inspect((state) => section(state, from, to, lakes));
}

export function readDeepestM(terrain: Terrain): Promise<number> {
  return terrain.inspect(deepestM);
}
