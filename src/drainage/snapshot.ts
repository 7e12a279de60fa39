/**
 * A map's drainage on the host, for the work that is serial by nature: outlines and reaches. It holds only the cells of
 * rivers and lakes. Its arrays are as long as the map, but the pages that are never written take no memory.
 */

import { InputError } from '../core/errors.ts';
import type { Grid } from '../core/grid.ts';
import { type DrainageParameters, riverDischarge } from './parameters.ts';
import { Neighbours, SMALLEST_FLOAT, SUBMERGED } from './routes.ts';

/** More would exhaust the JavaScript heap. */
export const MAX_RIVER_CELLS = 5_000_000;
/** Flags that only a snapshot's routes have. The second is on the way from a river's source to its outlet, through lakes too. */
export const SAMPLED = 1 << 24;
export const CHANNEL = 1 << 25;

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
  /** The ground in metres, under lakes. */
  readonly surface: Float32Array;
  /** As `routes.ts` describes them, under lakes and at the samples. Elsewhere they may be 0. */
  readonly routes: Uint32Array;
  readonly samples: RiverSamples;
}

export function minRiverDischarge(parameters: DrainageParameters): number {
  return Math.max(riverDischarge(parameters), SMALLEST_FLOAT);
}

export function tooManyRivers({ riverAreaM2 }: DrainageParameters): InputError {
  return new InputError(
    `Rivers would cover more than ${MAX_RIVER_CELLS} cells, which is too many to list. Raise riverAreaM2 from ${riverAreaM2}.`,
  );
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

/** A lake is as high as its mouth. Undefined on dry ground that was not sampled. */
export function levelAt({ grid, parameters, routes, samples }: DrainageSnapshot, cell: number): number | undefined {
  let at = cell;
  while ((routes[at] & (SAMPLED | SUBMERGED)) === SUBMERGED)
    at = new Neighbours(grid, parameters.edges === 'wrapped').receiver(at, routes[at]);
  return samples.level[sampleIndexOf(samples, at)];
}

/** For the buffers to be handed to a worker. */
export function buffersOf({ surface, routes, samples }: DrainageSnapshot): ArrayBufferLike[] {
  return [surface, routes, ...Object.values(samples)].flatMap((values) => values?.buffer ?? []);
}
