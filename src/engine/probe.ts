/** Exact readings of a few cells. `probe` may be called in the middle of a step, and the rest between steps. */

import { type Field, type FieldType, FLOATS, UINTS } from '../compute/field.ts';
import { call, definePass, eachCell } from '../compute/pass.ts';
import { Scheduler } from '../compute/scheduler.ts';
import { scoped } from '../compute/scope.ts';
import type { CellPoint, Size } from '../core/grid.ts';
import { clamp } from '../core/math.ts';
import {
  CELL_CONSTANTS,
  CELLS,
  emptyCell,
  GROUND_UNITS_PER_M,
  loadCell,
  MAX_WATER,
  VOID,
  WATER_UNITS_PER_M,
} from '../domain/cells.ts';
import { shoalM } from '../drainage/parameters.ts';
import { readFlows } from '../processes/fields.ts';
import { STORM } from '../processes/storm/process.ts';
import { travelM } from '../processes/storm/speed.ts';
import type { TerrainProcess } from './processes.ts';
import type { MapState } from './state.ts';

export interface Column {
  readonly cell: CellPoint;
  /** All four are NaN in a void. */
  readonly groundM: number;
  readonly soilM: number;
  readonly waterM: number;
  readonly sedimentM: number;
}

export interface Reading extends Column {
  /** In metres a second, or for Simple a tick. */
  readonly speed: number;
}

/** Turns `travelM` into a speed. */
export function speedScale({ grid, simulations }: MapState, process: TerrainProcess): number {
  // Water that another process finds on the map was last moved by Storm.
  const mover = process.water ? process : STORM;
  return mover.water?.speedScale(grid, simulations.get(mover)?.substeps ?? 1) ?? 0;
}

export function nearestCell({ width, height }: Size, [x, y]: CellPoint): CellPoint {
  return [clamp(Math.round(x), 0, width - 1), clamp(Math.round(y), 0, height - 1)];
}

function columnOf(cells: Uint32Array, index: number, cell: CellPoint): Column {
  const { ground, soil, water, sediment } = loadCell(cells, index, emptyCell());
  if (ground === VOID) return { cell, groundM: NaN, soilM: NaN, waterM: NaN, sedimentM: NaN };
  return {
    cell,
    groundM: ground / GROUND_UNITS_PER_M,
    soilM: soil / GROUND_UNITS_PER_M,
    waterM: water / WATER_UNITS_PER_M,
    sedimentM: sediment / GROUND_UNITS_PER_M,
  };
}

export async function probe(state: MapState, place: CellPoint, process: TerrainProcess = STORM): Promise<Reading> {
  const { backend, grid, fields } = state;
  const cell = nearestCell(grid, place);
  const [x, y] = cell.map((at) => Math.min(at, 1));
  const block = { x: cell[0] - x, y: cell[1] - y, width: x + 1, height: y + 1 };
  const [cells, flows] = await Promise.all([backend.read(fields.cells, block), readFlows(backend, fields, block)]);
  const column = columnOf(cells, y * block.width + x, cell);
  // A dry cell's faces are not cleared until the next step.
  const travel = column.waterM > 0 ? travelM({ ...flows, width: block.width }, grid, x, y) : 0;
  return { ...column, speed: travel * speedScale(state, process) };
}

const LINE: FieldType<'rgba32uint'> = {
  ...CELLS,
  coarse: ({ width, height }) => ({ width: Math.max(width, height), height: 1 }),
};

/** The cell nearest to the place that is `index` of `steps` along a path. */
function cellAlong(
  { start, path, steps }: Record<'start' | 'path', ArrayLike<number>> & { steps: number },
  index: number,
): CellPoint {
  const along = (axis: number): number =>
    start[axis] +
    Math.sign(path[axis]) * Math.floor((2 * Math.abs(path[axis]) * Math.min(index, steps) + steps) / (2 * steps));
  return [along(0), along(1)];
}

/** Copies the cells along a straight line. Where `lakes`, in metres, is deeper than a shoal, they have at least that water. */
export const takeLine = definePass({
  name: 'engine/line',
  fields: { line: ['replace', LINE], cells: ['read', CELLS], lakes: ['read', FLOATS] },
  constants: CELL_CONSTANTS,
  /** A negative shoal leaves `lakes` unread. */
  uniforms: { start: 'vec2i', path: 'vec2i', steps: 'i32', mapWidth: 'i32', shoalM: 'f32' },
  tolerance: 0,
  twin({ lineNext, cells, lakes, p, width, rect }) {
    eachCell(rect, width, (index) => {
      const [x, y] = cellAlong(p, index);
      const word = 4 * (y * p.mapWidth + x);
      lineNext.set(cells.subarray(word, word + 4), 4 * index);
      if (p.shoalM < 0 || !(lakes[word / 4] > Math.fround(p.shoalM))) return;
      const depth = Math.floor(Math.min(lakes[word / 4] * GROUND_UNITS_PER_M, MAX_WATER / 16));
      lineNext[4 * index + 1] = Math.max(cells[word + 1], 16 * depth);
    });
  },
});

/** Every cell from one place to another, with the water of any lakes that are drawn. */
export function section(
  { backend, grid, scale, fields }: MapState,
  from: CellPoint,
  to: CellPoint,
  drawnLakes?: Field<'r32float'>,
): Promise<Column[]> {
  const [start, end] = [from, to].map((place) => nearestCell(grid, place));
  const path = [end[0] - start[0], end[1] - start[1]];
  const p = {
    start,
    path,
    steps: Math.max(...path.map(Math.abs), 1),
    mapWidth: grid.width,
    shoalM: drawnLakes ? shoalM(scale.reliefM) : -1,
  };
  return scoped(backend, { width: p.steps + 1, height: 1 }, async (scope) => {
    const line = await scope.field(LINE);
    await new Scheduler(backend).run(
      call(takeLine, { fields: { line, cells: fields.cells, lakes: drawnLakes ?? fields.mask }, p }),
    );
    const cells = await backend.read(line);
    return Array.from({ length: p.steps + 1 }, (_, index) => columnOf(cells, index, cellAlong(p, index)));
  });
}

const BLOCK = 32;
const BLOCKS: FieldType<'r32uint'> = {
  ...UINTS,
  coarse: ({ width, height }) => ({ width: Math.ceil(width / BLOCK), height: Math.ceil(height / BLOCK) }),
};
/** About two million cells. */
const BLOCKS_A_SLICE = 2048;

/** The deepest water in each block of cells. */
export const takeDeepest = definePass({
  name: 'engine/deepest',
  constants: { BLOCK },
  fields: { deepest: ['write', BLOCKS], cells: ['read', CELLS] },
  uniforms: { mapSize: 'vec2i' },
  tolerance: 0,
  twin({ deepest, cells, p, width, rect }) {
    eachCell(rect, width, (index, blockX, blockY) => {
      const [x, y] = [BLOCK * blockX, BLOCK * blockY];
      deepest[index] = 0;
      eachCell(
        { x, y, width: Math.min(BLOCK, p.mapSize[0] - x), height: Math.min(BLOCK, p.mapSize[1] - y) },
        p.mapSize[0],
        (cell) => {
          deepest[index] = Math.max(deepest[index], cells[4 * cell + 1]);
        },
      );
    });
  },
});

export function deepestM({ backend, grid, fields }: MapState): Promise<number> {
  return scoped(backend, grid, async (scope) => {
    const deepest = await scope.field(BLOCKS);
    const scheduler = new Scheduler(backend, { cellsPerSlice: BLOCKS_A_SLICE });
    await scheduler.run(
      call(takeDeepest, { fields: { deepest, cells: fields.cells }, p: { mapSize: [grid.width, grid.height] } }),
    );
    return (await backend.read(deepest)).reduce((a, b) => Math.max(a, b)) / WATER_UNITS_PER_M;
  });
}
