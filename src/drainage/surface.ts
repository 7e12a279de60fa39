import { CELL_CONSTANTS, CELLS, GROUND_UNITS_PER_M, groundAt, VOID } from '../core/cells.ts';
import { type Field, FLOATS } from '../core/field.ts';
import { call, definePass, eachCell } from '../core/pass.ts';
import type { Scheduler } from '../core/scheduler.ts';
import type { Scope } from '../core/scope.ts';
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
