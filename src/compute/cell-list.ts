/** Reads and writes scattered cells of a field, at a cost that follows their number and not the map's size. */
import { type Rect, wholeRect } from '../core/grid.ts';
import { createFieldData, type Field, type FieldData, type FieldType, FLOATS, UINTS } from './field.ts';
import { type Access, call, eachCell, LIST_WIDTH, type Pass } from './pass.ts';
import type { Scheduler } from './scheduler.ts';
import { scoped } from './scope.ts';

type Word = 'r32uint' | 'r32float';

/** A longer list goes in parts, which bounds the memory and the time of each. */
const PART_CELLS = 1 << 20;

const uniforms = { mapWidth: 'u32' } as const;
type Copy = Pass<Record<'indices' | 'map' | 'values', readonly [Access, FieldType<Word>]>, typeof uniforms, never>;

function passOf(way: 'gather' | 'scatter', type: FieldType<Word>): Copy {
  const gathers = way === 'gather';
  return {
    name: `compute/${way} ${type.format}`,
    shader: 'compute/cell-list',
    defines: [way.toUpperCase()],
    fields: {
      indices: ['read', UINTS],
      map: [gathers ? 'read' : 'write', type],
      values: [gathers ? 'write' : 'read', type],
    },
    uniforms,
    tolerance: 0,
    twin({ indices, map, values, width, rect }) {
      eachCell(rect, width, (item) => {
        if (gathers) values[item] = map[indices[item]];
        else map[indices[item]] = values[item];
      });
    },
  };
}

function passesFor(type: FieldType<Word>): Record<'gather' | 'scatter', Copy> {
  return { gather: passOf('gather', type), scatter: passOf('scatter', type) };
}

const PASSES = { r32uint: passesFor(UINTS), r32float: passesFor(FLOATS) };
export const CELL_LIST_PASSES = Object.values(PASSES).flatMap(({ gather, scatter }) => [gather, scatter]);

/** Some fields of one map, and the indices of the cells that are wanted of them. */
export interface CellList {
  readonly cells: Uint32Array;
  readonly fields: readonly Field<Word>[];
}

/** Whole rows, the last filled up with its last item. */
function padded<T extends Float32Array | Uint32Array>(items: T, from: number): T {
  const count = Math.min(items.length - from, PART_CELLS);
  const rows = new (items.constructor as new (length: number) => T)(LIST_WIDTH * Math.ceil(count / LIST_WIDTH));
  rows.set(items.subarray(from, from + count));
  return rows.fill(rows[count - 1], count) as T;
}

/** For each list and each of its fields, the values of its cells. Lists that are not huge share one read-back. */
export async function readCells(scheduler: Scheduler, lists: readonly CellList[]): Promise<FieldData<Word>[][]> {
  const { backend } = scheduler;
  const results = lists.map(({ cells, fields }) =>
    fields.map(({ type }) => createFieldData(type.format, cells.length)),
  );
  for (let from = 0; lists.some(({ cells }) => from < cells.length); from += PART_CELLS) {
    await scoped(backend, { width: 0, height: 0 }, async (scope) => {
      const gathered: { field: Field<Word>; rect: Rect; into: FieldData<Word> }[] = [];
      for (const [list, { cells, fields }] of lists.entries()) {
        if (from >= cells.length) continue;
        const indices = await scope.filled(UINTS, LIST_WIDTH, padded(cells, from));
        for (const [index, map] of fields.entries()) {
          const values = scope.own(await backend.createField(map.type, indices.width, indices.height));
          const { gather } = PASSES[map.type.format];
          await scheduler.run(call(gather, { fields: { indices, map, values }, p: { mapWidth: map.width } }));
          gathered.push({ field: values, rect: wholeRect(values), into: results[list][index] });
        }
      }
      for (const [index, values] of (await backend.readAll(gathered)).entries())
        gathered[index].into.set(values.subarray(0, gathered[index].into.length - from), from);
    });
  }
  return results;
}

/** No cell may be listed twice. */
export async function writeCells(
  scheduler: Scheduler,
  { cells, fields }: CellList,
  values: readonly FieldData<Word>[],
): Promise<void> {
  for (let from = 0; from < cells.length; from += PART_CELLS) {
    await scoped(scheduler.backend, { width: 0, height: 0 }, async (scope) => {
      const indices = await scope.filled(UINTS, LIST_WIDTH, padded(cells, from));
      for (const [index, map] of fields.entries()) {
        const own = await scope.filled(map.type, LIST_WIDTH, padded(values[index], from));
        const { scatter } = PASSES[map.type.format];
        await scheduler.run(call(scatter, { fields: { indices, map, values: own }, p: { mapWidth: map.width } }));
      }
    });
  }
}
