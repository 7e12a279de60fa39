import { type Field, FLOATS } from '../compute/field.ts';
import { call, definePass, eachCell } from '../compute/pass.ts';
import type { Scheduler } from '../compute/scheduler.ts';
import type { Scope } from '../compute/scope.ts';
import { CELL_CONSTANTS, CELLS, GROUND_UNITS_PER_M, groundAt, VOID } from '../domain/cells.ts';
import { VOID_HEIGHT } from './routes.ts';

/** Takes the ground out of the map's cells, in metres, so that routing can go on while brushes change them. */
export const takeSurface = definePass({
  name: 'drainage/surface',
  constants: { ...CELL_CONSTANTS, VOID_HEIGHT },
  fields: { cells: ['read', CELLS], surface: ['write', FLOATS] },
  uniforms: {},
  tolerance: 0,
  twin({ cells, surface, width, rect }) {
    eachCell(rect, width, (index) => {
      const ground = groundAt(cells, index);
      surface[index] = ground === VOID ? VOID_HEIGHT : ground / GROUND_UNITS_PER_M;
    });
  },
});

export async function copySurface(
  scheduler: Scheduler,
  scope: Scope,
  cells: Field<'rgba32uint'>,
): Promise<Field<'r32float'>> {
  const surface = await scope.field(FLOATS);
  await scheduler.run(call(takeSurface, { fields: { cells, surface }, p: {} }));
  return surface;
}
