/** Reads the cells of a drainage's rivers and lakes back to the host, in two round trips. */
import { readCells } from '../compute/cell-list.ts';
import { type Checks, optimistically } from '../compute/checks.ts';
import type { Field } from '../compute/field.ts';
import { call } from '../compute/pass.ts';
import { eachSliced } from '../core/time-slicer.ts';
import { IN_LAKE, MARKS_A_WORD, markWater, STARTS, STARTS_A_ROW, TO_SAMPLE, WATER_MARKS } from './mark-water.ts';
import type { Network } from './network.ts';
import type { DrainageParameters } from './parameters.ts';
import { type DrainageSnapshot, MAX_RIVER_CELLS, minRiverDischarge, SAMPLED, tooManyRivers } from './snapshot.ts';

/** The low bit of each cell's pair. */
const EACH_CELL = 0x55555555;
/** More than any discharge. */
const NO_RIVERS = 2 ** 127;

/** With more than this share of the map under lakes, whole fields are cheaper to read than their cells. */
const MOST_LISTED = 1 / 8;

/** The land that drains through each cell, in units of so many m². */
export interface Areas {
  readonly field: Field<'r32float' | 'r32uint'>;
  readonly unitM2: number;
  /** Called when it is no longer needed. */
  release(): void;
}

export interface SnapshotRequest {
  /** The ways down from these cells are sampled too, however little flows there. */
  readonly starts?: readonly number[];
  /** Makes the field of upstream areas, if they are wanted. */
  readonly areas?: (checks?: Checks) => Promise<Areas>;
  /** Leaves the rivers out. */
  readonly lakesOnly?: boolean;
}

function bitCount(pairs: number): number {
  const fours = (pairs + (pairs >>> 2)) & 0x33333333;
  return Math.imul((fours + (fours >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** The least float that is no less, so that the GPU's comparison agrees with the host's. */
function floatAtLeast(value: number): number {
  const float = Float32Array.of(value);
  if (float[0] < value) new Uint32Array(float.buffer)[0]++;
  return float[0];
}

async function countMarked(marks: Uint32Array, mark: number): Promise<number> {
  const shift = Math.log2(mark);
  let count = 0;
  await eachSliced(marks.length, (word) => {
    if (marks[word] !== 0) count += bitCount((marks[word] >>> shift) & EACH_CELL);
  });
  return count;
}

/** In ascending order. */
async function markedCells(marks: Uint32Array, width: number, mark: number): Promise<Uint32Array> {
  const [across, shift] = [Math.ceil(width / MARKS_A_WORD), Math.log2(mark)];
  const cells = new Uint32Array(await countMarked(marks, mark));
  let next = 0;
  await eachSliced(marks.length, (word) => {
    for (let bits = (marks[word] >>> shift) & EACH_CELL; bits !== 0; bits &= bits - 1) {
      const column = (word % across) * MARKS_A_WORD + ((31 - Math.clz32(bits & -bits)) >> 1);
      cells[next++] = Math.floor(word / across) * width + column;
    }
  });
  return cells;
}

function dryRiverCells(marks: Uint32Array): number {
  let count = 0;
  for (let word = 0; word < marks.length; word++) count += bitCount((marks[word] >>> 1) & ~marks[word] & EACH_CELL);
  return count;
}

export function readSnapshot(
  network: Network,
  discharge: Field<'r32float'>,
  parameters: DrainageParameters,
  { starts = [], areas: makeAreas, lakesOnly }: SnapshotRequest,
): Promise<DrainageSnapshot> {
  const { grid, fields, scope, scheduler } = network;
  return scope.temporarily(async (own) => {
    const startRows = new Uint32Array(STARTS_A_ROW * Math.ceil((starts.length + 1) / STARTS_A_ROW));
    startRows.set(starts);
    const marking = {
      ...fields,
      discharge,
      starts: await own.filled(STARTS, STARTS_A_ROW, startRows),
      waterMarks: await own.field(WATER_MARKS),
    };
    const riverFlow = lakesOnly ? NO_RIVERS : floatAtLeast(minRiverDischarge(parameters));
    const { areas, marks } = await optimistically(
      async (checks) => {
        const areas = await makeAreas?.(checks);
        if (areas) own.own({ destroy: areas.release });
        await network.run(
          call(markWater, { fields: marking, p: { ...network.p, riverFlow, startCount: starts.length } }),
          checks,
        );
        return { areas, marks: await scheduler.backend.read(marking.waterMarks) };
      },
      ({ areas }) => areas?.release(),
    );
    const cells = await markedCells(marks, grid.width, TO_SAMPLE);
    if (cells.length > MAX_RIVER_CELLS && dryRiverCells(marks) > MAX_RIVER_CELLS) throw tooManyRivers(parameters);
    const count = grid.width * grid.height;
    const whole = (await countMarked(marks, IN_LAKE)) > MOST_LISTED * count;
    const wet = whole ? new Uint32Array() : await markedCells(marks, grid.width, IN_LAKE);
    const [[wetRoutes, beds], [sampledRoutes, level, flows, units]] = await readCells(scheduler, [
      { cells: wet, fields: [fields.routes, fields.surface] },
      { cells, fields: [fields.routes, fields.filled, discharge, ...(areas ? [areas.field] : [])] },
    ]);
    const area = areas && Float32Array.from(units, (own) => own * areas.unitM2);
    const routes = whole ? await scheduler.backend.read(fields.routes) : new Uint32Array(count);
    const surface = whole ? await scheduler.backend.read(fields.surface) : new Float32Array(count);
    await eachSliced(wet.length, (i) => {
      routes[wet[i]] = wetRoutes[i];
      surface[wet[i]] = beds[i];
    });
    await eachSliced(cells.length, (i) => {
      routes[cells[i]] = sampledRoutes[i] | SAMPLED;
    });
    const samples = { cells, level, discharge: flows, area } as DrainageSnapshot['samples'];
    return { grid, parameters, surface, routes, samples };
  });
}
