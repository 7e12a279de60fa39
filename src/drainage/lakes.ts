/** The list of a map's lakes, with their measures, water balance and outlines. */

import { InputError } from '../core/errors.ts';
import type { CellPoint } from '../core/grid.ts';
import { Outliner, type Polygon } from './outline.ts';
import { metresPerSecond } from './parameters.ts';
import {
  canBeRiverSource,
  donorsOf,
  EXIT,
  hasTrueDischarge,
  isClosedMouth,
  Neighbours,
  rowMetrics,
  STEP_X,
  STEP_Y,
  SUBMERGED,
} from './routes.ts';
import {
  CHANNEL,
  type DrainageSnapshot,
  flagDownstream,
  MAX_RIVER_CELLS,
  minRiverDischarge,
  tooManyRivers,
} from './snapshot.ts';

/** More would exhaust the JavaScript heap. */
const MAX_LAKES = 1_000_000;
/** A pool of up to this many cells is a pit, and so many of them are noise. */
const PIT_CELLS = 16;
const MIN_PITS = 30;
/** The best surveys are pitted less, but kerbs and furrows hold water this deep. */
const LEAST_NOISE_M = 0.15;

export interface Lake {
  /** Counts from 1, in the order of the list. */
  readonly id: number;
  readonly levelM: number;
  readonly areaM2: number;
  readonly volumeM3: number;
  /** It evaporates all that it gets. */
  readonly closed: boolean;
  /** The cell of the lake that it overflows from. A closed lake has none. */
  readonly outlet?: CellPoint;
  /** With the rain that falls on the lake. It equals the outflow plus the evaporation. */
  readonly inflowM3PerS: number;
  readonly outflowM3PerS: number;
  readonly evaporationM3PerS: number;
  /** In cells, along their edges. Parts that meet only at corners or across a wrapped seam are separate polygons. */
  readonly outline: readonly Polygon[];
}

export interface FoundLakes {
  readonly lakes: Lake[];
  /** For each cell, the id of the listed lake that covers it, or 0. */
  readonly lakeAt: Uint16Array | Uint32Array;
}

function markChannels(
  { routes, samples, parameters }: DrainageSnapshot,
  lattice: Neighbours,
  sources: readonly number[],
): void {
  const least = minRiverDischarge(parameters);
  let count = 0;
  const follow = (source: number): void => {
    if (canBeRiverSource(routes[source])) count += flagDownstream(lattice, routes, source, CHANNEL);
    if (count > MAX_RIVER_CELLS) throw tooManyRivers(parameters);
  };
  for (let i = 0; i < samples.cells.length; i++) if (samples.discharge[i] >= least) follow(samples.cells[i]);
  for (const source of sources) follow(source);
}

/** The cells of the lake that drains through `mouth`. They lie at the start of `room`. */
function gatherLake(lattice: Neighbours, routes: Uint32Array, mouth: number, room: Int32Array): Int32Array {
  let count = 0;
  room[count++] = mouth;
  for (let next = 0; next < count; next++) {
    const cell = room[next];
    for (let donors = donorsOf(routes[cell]); donors !== 0; donors &= donors - 1) {
      const k = 31 - Math.clz32(donors & -donors);
      const donor = lattice.wrap ? lattice.neighbour(cell, k) : cell + STEP_Y[k] * lattice.width + STEP_X[k];
      if (!hasTrueDischarge(routes[donor])) room[count++] = donor;
    }
  }
  return room.subarray(0, count);
}

interface Pool {
  readonly sample: number;
  /** Where its cells start among those of all pools. */
  readonly first: number;
  readonly cellCount: number;
  readonly areaM2: number;
  readonly volumeM3: number;
}

function measurePools(
  { grid, surface, routes, samples }: DrainageSnapshot,
  lattice: Neighbours,
  scratch: Int32Array,
): Pool[] {
  const rows = rowMetrics(grid);
  const pools: Pool[] = [];
  let first = 0;
  for (let sample = 0; sample < samples.cells.length; sample++) {
    const mouth = samples.cells[sample];
    if (!isClosedMouth(routes[mouth]) && !(routes[mouth] & EXIT)) continue;
    const cells = gatherLake(lattice, routes, mouth, scratch.subarray(first));
    let areaM2 = 0;
    let volumeM3 = 0;
    for (let i = 0; i < cells.length; i++) {
      const cellM2 = rows[4 * ((cells[i] / grid.width) | 0) + 3];
      areaM2 += cellM2;
      volumeM3 += cellM2 * (samples.level[sample] - surface[cells[i]]);
    }
    pools.push({ sample, first, cellCount: cells.length, areaM2, volumeM3 });
    first += cells.length;
  }
  return pools;
}

/** The mean depth that nine pits in ten stay within, on ground that has a great many small ones. Elsewhere it is 0. */
function noiseDepthM(pools: readonly Pool[]): number {
  const depths = Float64Array.from(
    pools.filter(({ cellCount }) => cellCount <= PIT_CELLS),
    (pit) => pit.volumeM3 / pit.areaM2,
  );
  const pitted = depths.length >= Math.max(MIN_PITS, pools.length / 2);
  return pitted ? Math.max(depths.sort()[Math.floor(0.9 * depths.length)], LEAST_NOISE_M) : 0;
}

/** Flags the snapshot's channels too. They also start at the sampled cells in `sources`, however little flows there. */
export function findLakes(snapshot: DrainageSnapshot, sources: readonly number[] = []): FoundLakes {
  const { grid, parameters, routes, samples } = snapshot;
  const { level, discharge } = samples;
  const { width } = grid;
  const lattice = new Neighbours(grid, parameters.edges === 'wrapped');
  const evaporationMPerS = metresPerSecond(parameters.lakeEvaporationMmPerYear);
  markChannels(snapshot, lattice, sources);
  const outliner = new Outliner(grid);
  const scratch = new Int32Array(routes.length);
  let lakeAt: FoundLakes['lakeAt'] = new Uint16Array(routes.length);
  const lakes: Lake[] = [];

  const pools = measurePools(snapshot, lattice, scratch);
  const leastDepthM = parameters.lakeAreaM2 > 0 ? parameters.lakeNoiseRatio * noiseDepthM(pools) : 0;
  for (const { sample, first, cellCount, areaM2, volumeM3 } of pools) {
    const mouth = samples.cells[sample];
    const closed = isClosedMouth(routes[mouth]);
    // A pit that is too dry for a pool is a lake only to give a river its end.
    const wet = (routes[mouth] & SUBMERGED) !== 0;
    const large = areaM2 >= parameters.lakeAreaM2 && volumeM3 >= leastDepthM * areaM2;
    if (!(wet && large) && !(closed && routes[mouth] & CHANNEL)) continue;
    if (lakes.length === MAX_LAKES) {
      throw new InputError(
        `There are more than ${MAX_LAKES} lakes, which is too many to list. Raise lakeAreaM2 from ${parameters.lakeAreaM2}, or riverAreaM2.`,
      );
    }

    const cells = scratch.subarray(first, first + cellCount);
    const id = lakes.length + 1;
    if (id === 2 ** 16) lakeAt = new Uint32Array(lakeAt);
    for (let i = 0; i < cells.length; i++) lakeAt[cells[i]] = id;
    const inflowM3PerS = Math.max(discharge[sample] + (wet ? evaporationMPerS * areaM2 : 0), 0);
    const outflowM3PerS = closed ? 0 : Math.max(discharge[sample], 0);
    lakes.push({
      id,
      levelM: level[sample],
      areaM2,
      volumeM3,
      closed,
      ...(closed ? {} : { outlet: [mouth % width, (mouth / width) | 0] as const }),
      inflowM3PerS,
      outflowM3PerS,
      evaporationM3PerS: inflowM3PerS - outflowM3PerS,
      outline: outliner.outline(cells),
    });
  }
  return { lakes, lakeAt };
}
