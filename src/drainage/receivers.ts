/** Brings every cell's direction to the host, in four bits a cell. */
import { type FieldType, UINTS } from '../compute/field.ts';
import { call, definePass, eachCell } from '../compute/pass.ts';
import type { Network } from './network.ts';
import { DIRECTION_SHIFT, Neighbours } from './routes.ts';

const CELLS_A_WORD = 8;
const PACKED: FieldType<'r32uint'> = {
  format: 'r32uint',
  coarse: ({ width, height }) => ({ width: Math.ceil(width / CELLS_A_WORD), height }),
};

export const packDirections = definePass({
  name: 'drainage/pack-directions',
  constants: { CELLS_A_WORD, DIRECTION_SHIFT },
  fields: { directions: ['write', PACKED], routes: ['read', UINTS] },
  uniforms: { mapWidth: 'i32' },
  tolerance: 0,
  twin({ directions, routes, p, width, rect }) {
    eachCell(rect, width, (index, x, y) => {
      const first = y * p.mapWidth + CELLS_A_WORD * x;
      directions[index] = 0;
      for (let i = 0; i < Math.min(CELLS_A_WORD, p.mapWidth - CELLS_A_WORD * x); i++)
        directions[index] |= ((routes[first + i] >>> DIRECTION_SHIFT) & 15) << (4 * i);
    });
  },
});

/** Gives a function from a cell to its receiver, or to −1 at an outlet. */
export function readReceivers(network: Network): Promise<(cell: number) => number> {
  const { grid, fields, scheduler, p } = network;
  return network.scope.temporarily(async (scope) => {
    const directions = await scope.field(PACKED);
    await network.run(
      call(packDirections, { fields: { directions, routes: fields.routes }, p: { mapWidth: grid.width } }),
    );
    const [words, lattice] = [await scheduler.backend.read(directions), new Neighbours(grid, p.wrap)];
    return (cell: number) => {
      const x = cell % grid.width;
      const word = words[((cell - x) / grid.width) * directions.width + Math.floor(x / CELLS_A_WORD)];
      return lattice.receiver(cell, (word >>> (4 * (x % CELLS_A_WORD))) << DIRECTION_SHIFT);
    };
  });
}
