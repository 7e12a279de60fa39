/** The reaches of a drainage, with the rivers that were built on the map among them. They still run cell by cell. */

import type { Grid } from '../../core/grid.ts';
import type { MapScale } from '../../domain/parameters.ts';
import { type FoundLakes, findLakes } from '../../drainage/lakes.ts';
import { type Reach, traceRivers } from '../../drainage/rivers.ts';
import { hasTrueDischarge, Neighbours, STEP_X, STEP_Y } from '../../drainage/routes.ts';
import { type DrainageSnapshot, dischargeAt } from '../../drainage/snapshot.ts';
import { Land } from './land.ts';
import { distance, distanceToLine, lengthOf, type MetrePoint, simplifyLine } from './line.ts';
import { hollowAt } from './pits.ts';
import type { Course } from './waterways.ts';

/** Water counts as in a course while it keeps within this many cells of it, or this share of the map's side. */
const COURSE_CELLS = 2.5;
const COURSE_SIDE = 0.005;
/** It must do so for this share of the way, from one of these starts. */
const LEAST_FOLLOWED = 0.4;
const STARTS = [0, 0.05, 0.1, 0.2, 0.35];
/** The pools on a course that are followed to their outlets, and the times that they may be crossed from all its starts. */
const [MOST_POOLS, MOST_CROSSINGS] = [4, 40];

export type RiverKind = 'drainage' | 'bay' | 'drawn' | 'distributary';

export interface TracedReach extends Reach {
  readonly kind: RiverKind;
  /** The discharge at each point, in m³/s. */
  readonly flows: readonly number[];
}

export interface TracedDrainage extends FoundLakes {
  readonly snapshot: DrainageSnapshot;
  readonly land: Land;
  readonly lattice: Neighbours;
  /** Each stands at its id less one. */
  readonly tracedReaches: readonly TracedReach[];
}

/** The cells that courses are followed from, which a snapshot must gauge. */
export function startsOf({ width, height, cellSizeM }: Grid, courses: readonly Pick<Course, 'path'>[]): number[] {
  return courses.flatMap(({ path }) =>
    STARTS.flatMap((start) => {
      const [x, y] = path[Math.floor(start * path.length)].map((metres, axis) => Math.floor(metres / cellSizeM[axis]));
      return y >= 0 && y < height ? y * width + (((x % width) + width) % width) : [];
    }),
  );
}

/** The cells by which water runs down a course; none if it no longer does. */
function cellsDown({ path }: Pick<Course, 'path'>, land: Land, receiverOf: (cell: number) => number): number[] {
  const line = simplifyLine(path, 0.3 * land.cellM);
  const withinM = Math.max(COURSE_CELLS * land.cellM, COURSE_SIDE * land.scale.extentM);
  const placeOf = (cell: number): MetrePoint => land.nearestCopy(land.centreOf(cell), path[path.length >> 1]);
  for (const start of startsOf(land.grid, [{ path }])) {
    const cells: number[] = [];
    for (let cell = start; cell >= 0; cell = receiverOf(cell)) {
      if (distanceToLine(placeOf(cell), line) > withinM) break;
      cells.push(cell);
    }
    if (lengthOf(cells.map(placeOf)) >= LEAST_FOLLOWED * lengthOf(path)) {
      // It ends where it joins, though the river below stays near for a while.
      const gaps = cells.map((cell) => distance(placeOf(cell), path[path.length - 1]));
      return cells.slice(0, gaps.indexOf(Math.min(...gaps)));
    }
  }
  return [];
}

/**
 * Whether water keeps to a course, judged by steepest descent and the outlets of small pools, with no drainage. A lake on
 * the way, or a chain of pools, leaves it in doubt.
 */
export function holdsWater(course: Pick<Course, 'path'>, land: Land): boolean {
  const { grid, heights } = land;
  const lattice = new Neighbours(grid, land.raster.wrap);
  const outlets = new Map<number, number>();
  const steepestFrom = (cell: number): number => {
    let [receiver, steepest] = [-1, 0];
    for (let k = 0; k < 8 && land.isDry(cell); k++) {
      const other = lattice.neighbour(cell, k);
      const slope =
        (heights[cell] - heights[other]) / Math.hypot(STEP_X[k] * grid.cellSizeM[0], STEP_Y[k] * grid.cellSizeM[1]);
      if (slope > steepest) [receiver, steepest] = [other, slope];
    }
    return receiver;
  };
  for (let pools = 0; pools < MOST_POOLS; pools++) {
    let [pit, crossings] = [-1, 0];
    const cells = cellsDown(course, land, (cell) => {
      // Two pools may spill into each other.
      if (outlets.has(cell)) return ++crossings > MOST_CROSSINGS ? -1 : (outlets.get(cell) as number);
      const receiver = steepestFrom(cell);
      if (receiver < 0 && pit < 0 && land.isDry(cell)) pit = cell;
      return receiver;
    });
    if (crossings > MOST_CROSSINGS) break;
    if (pit < 0) return cells.length > 0;
    const { cells: pool, outlet = -1 } = hollowAt(land, pit, Infinity);
    if (outlet < 0) break;
    for (const cell of [pit, ...pool]) outlets.set(cell, outlet);
  }
  return true;
}

/** The snapshot must have been taken with the courses' `startsOf`. `heights` is the ground that was drained. */
export function traceReaches(
  snapshot: DrainageSnapshot,
  heights: Float32Array,
  scale: MapScale,
  courses: readonly Pick<Course, 'kind' | 'path'>[],
): TracedDrainage {
  const { grid, parameters, routes } = snapshot;
  const land = new Land({ grid, heights }, parameters, scale);
  const lattice = new Neighbours(grid, land.raster.wrap);
  const kinds = new Map<number, { kind: RiverKind; cells: number }>();
  const sources = courses.flatMap((course) => {
    const cells = cellsDown(course, land, (cell) => lattice.receiver(cell, routes[cell]));
    for (const cell of cells) if (!kinds.has(cell)) kinds.set(cell, { kind: course.kind, cells: cells.length });
    return cells.find((cell) => hasTrueDischarge(routes[cell]) && dischargeAt(snapshot, cell) > 0) ?? [];
  });
  const found = findLakes(snapshot, sources);
  const tracedReaches = traceRivers(snapshot, found).map((reach): TracedReach => {
    const cells = reach.points.slice(0, -1).map(([x, y]) => y * grid.width + x);
    const built = cells.flatMap((cell) => kinds.get(cell) ?? []);
    // It is named for a course if half of either lies in the other.
    const named = built.length > 0 && 2 * built.length > Math.min(cells.length, built[0].cells);
    const flows = [reach.dischargeM3PerS];
    for (const cell of cells.reverse()) {
      const below = flows[flows.length - 1];
      flows.push(hasTrueDischarge(routes[cell]) ? Math.min(Math.max(dischargeAt(snapshot, cell), 0), below) : below);
    }
    return { ...reach, flows: flows.reverse(), kind: named ? built[0].kind : 'drainage' };
  });
  return { ...found, snapshot, land, lattice, tracedReaches };
}

/** The reach that this one runs on into. */
export function reachBelow(
  tracedReaches: readonly TracedReach[],
  { end, endId }: TracedReach,
): TracedReach | undefined {
  return end === 'river' ? tracedReaches[(endId as number) - 1] : undefined;
}
