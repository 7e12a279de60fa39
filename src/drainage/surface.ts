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

/** Water leaves a region's rim only above the lakes that go on beyond it, and not at all where a river enters. */
export const holdRim = definePass({
  name: 'drainage/hold-rim',
  constants: { VOID_HEIGHT },
  fields: { surface: ['update', FLOATS] },
  uniforms: { levelM: 'f32' },
  tolerance: 0,
  twin({ surface, p, width, rect }) {
    eachCell(rect, width, (index) => {
      if (surface[index] !== VOID_HEIGHT) surface[index] = Math.max(surface[index], p.levelM);
    });
  },
});
