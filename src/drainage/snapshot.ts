/**
 * A map's drainage on the host, for the work that is serial by nature: outlines and reaches. Levels and discharges are
 * kept only along rivers and at the mouths of lakes, which halves the memory.
 */

import type { Field } from '../compute/field.ts';
import { discard } from '../core/discard.ts';
import { bands, type Grid, wholeRect } from '../core/grid.ts';
import type { Network } from './network.ts';
import { type DrainageParameters, riverDischarge } from './parameters.ts';
import { EXIT, Neighbours, OUTLET, POOL, SUBMERGED } from './routes.ts';

/** More would exhaust the JavaScript heap. */
export const MAX_RIVER_CELLS = 5_000_000;
/** Flags that only a snapshot's routes have. The second is on the way from a river's source to its outlet, through lakes too. */
const SAMPLED = 1 << 24;
export const CHANNEL = 1 << 25;
const STRIP_CELLS = 1 << 20;

export interface RiverSamples {
  /** In ascending order. */
  readonly cells: Uint32Array;
  /** The top of any lake, and elsewhere the ground. */
  readonly level: Float32Array;
  /** In m³/s. Under a lake it is net of evaporation so far, and may be negative. */
  readonly discharge: Float32Array;
  /** The land that drains through each, in m², if that was asked for. */
  readonly area?: Float32Array;
}

export interface DrainageSnapshot {
  readonly grid: Grid;
  readonly parameters: DrainageParameters;
  /** The ground, in metres; `VOID_HEIGHT` in a void. */
  readonly surface: Float32Array;
  /** As `routes.ts` describes them. */
  readonly routes: Uint32Array;
  readonly samples: RiverSamples;
}

/** Under a lake, discharge is only a running sum, except at the exit. */
export function hasTrueDischarge(route: number): boolean {
  return (route & (SUBMERGED | EXIT)) !== SUBMERGED;
}

export function isClosedMouth(route: number): boolean {
  return (route & (POOL | OUTLET)) === (POOL | OUTLET);
}

/** Whether a river starts here, if there is enough water. */
export function canBeRiverSource(route: number): boolean {
  return !(route & OUTLET) && hasTrueDischarge(route);
}

export function minRiverDischarge(parameters: DrainageParameters): number {
  return Math.max(riverDischarge(parameters), Number.MIN_VALUE);
}

/** Flags the way down from a cell until it meets the flag, and returns the number of cells. */
export function flagDownstream(lattice: Neighbours, routes: Uint32Array, source: number, flag: number): number {
  let count = 0;
  for (let cell = source; cell >= 0 && !(routes[cell] & flag); cell = lattice.receiver(cell, routes[cell])) {
    routes[cell] |= flag;
    count++;
  }
  return count;
}

function sampleIndexOf({ cells }: RiverSamples, cell: number): number {
  let [low, high] = [0, cells.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (cells[middle] < cell) low = middle + 1;
    else high = middle;
  }
  return cells[low] === cell ? low : -1;
}

/** NaN at a cell that was not sampled. */
export function dischargeAt({ samples }: DrainageSnapshot, cell: number): number {
  return samples.discharge[sampleIndexOf(samples, cell)] ?? NaN;
}

/** NaN at a cell that was not sampled, or if the snapshot has no areas. */
export function areaAt({ samples }: DrainageSnapshot, cell: number): number {
  return samples.area?.[sampleIndexOf(samples, cell)] ?? NaN;
}

/** Of any cell, since a lake is as high as its mouth. */
export function levelAt({ grid, parameters, surface, routes, samples }: DrainageSnapshot, cell: number): number {
  let at = cell;
  while ((routes[at] & (SAMPLED | SUBMERGED)) === SUBMERGED)
    at = new Neighbours(grid, parameters.edges === 'wrapped').receiver(at, routes[at]);
  return routes[at] & SAMPLED ? samples.level[sampleIndexOf(samples, at)] : surface[at];
}

/** For the buffers to be handed to a worker. */
export function buffersOf({ surface, routes, samples }: DrainageSnapshot): ArrayBufferLike[] {
  return [surface, routes, ...Object.values(samples)].flatMap((values) => values?.buffer ?? []);
}

/** Chooses the cells to sample, a strip at a time. */
class SampleChooser {
  private riverCells = 0;
  private others = 0;
  /** Flagged last, since a way down ends at the first flag. */
  private readonly mouths: number[] = [];

  constructor(
    private readonly lattice: Neighbours,
    private readonly routes: Uint32Array,
    private readonly least: number,
  ) {}

  scan(first: number, discharge: Float32Array): void {
    const { lattice, routes, least, mouths } = this;
    for (let i = 0, cell = first; i < discharge.length; i++, cell++) {
      const route = routes[cell];
      if (route & EXIT || isClosedMouth(route)) mouths.push(cell);
      // Past the limit, there are enough for `findLakes` to refuse them.
      if (discharge[i] >= least && canBeRiverSource(route) && this.riverCells <= MAX_RIVER_CELLS)
        this.riverCells += flagDownstream(lattice, routes, cell, SAMPLED);
    }
  }

  /** Returns the number of samples. */
  finish(starts: readonly number[]): number {
    const { lattice, routes } = this;
    for (const start of starts) this.others += flagDownstream(lattice, routes, start, SAMPLED);
    for (const mouth of this.mouths) {
      this.others += Number(!(routes[mouth] & SAMPLED));
      routes[mouth] |= SAMPLED;
    }
    return this.riverCells + this.others;
  }
}

function copySamples(
  routes: Uint32Array,
  strip: Omit<RiverSamples, 'cells'>,
  samples: RiverSamples,
  first: number,
  from: number,
): number {
  let next = from;
  for (let i = 0; i < routes.length; i++) {
    if (!(routes[i] & SAMPLED)) continue;
    samples.cells[next] = first + i;
    samples.level[next] = strip.level[i];
    if (samples.area && strip.area) samples.area[next] = strip.area[i];
    samples.discharge[next++] = strip.discharge[i];
  }
  return next;
}

/** The ways down from `starts` are sampled too, however little flows there. */
export async function readSnapshot(
  { grid, fields, scheduler: { backend } }: Network,
  discharge: Field<'r32float'>,
  parameters: DrainageParameters,
  starts: readonly number[],
  areas?: Field<'r32float'>,
): Promise<DrainageSnapshot> {
  const strips = [...bands(wholeRect(grid), STRIP_CELLS)];
  const routes = await backend.read(fields.routes);
  const chooser = new SampleChooser(
    new Neighbours(grid, parameters.edges === 'wrapped'),
    routes,
    minRiverDischarge(parameters),
  );
  for (const strip of strips) {
    const flows = await backend.read(discharge, strip);
    chooser.scan(strip.y * grid.width, flows);
    discard([flows.buffer]);
  }
  const count = chooser.finish(starts);
  const samples = {
    cells: new Uint32Array(count),
    level: new Float32Array(count),
    discharge: new Float32Array(count),
    area: areas && new Float32Array(count),
  };
  let next = 0;
  for (const strip of strips) {
    const own = {
      level: await backend.read(fields.filled, strip),
      discharge: await backend.read(discharge, strip),
      area: areas && (await backend.read(areas, strip)),
    };
    const first = strip.y * grid.width;
    next = copySamples(routes.subarray(first, first + own.level.length), own, samples, first, next);
    discard([own.level, own.discharge, ...(own.area ? [own.area] : [])].map(({ buffer }) => buffer));
  }
  return { grid, parameters, surface: await backend.read(fields.surface), routes, samples };
}
