/** Cuts the river network into reaches. They follow the routes, so they merge and never cross. */
import { type Grid, rowCellSizeM } from '../core/grid.ts';
import type { FoundLakes } from './lakes.ts';
import { WIDTH_PER_ROOT_DISCHARGE } from './parameters.ts';
import { EXIT, hasTrueDischarge, Neighbours, OUTLET, SEA } from './routes.ts';
import { areaAt, CHANNEL, type DrainageSnapshot, dischargeAt, levelAt } from './snapshot.ts';

/** A cell's centre, in cells, and the height of the water there. */
export type RiverPoint = readonly [x: number, y: number, surfaceM: number];

/** A stretch of river from a source, a junction or a lake's outlet to the next junction or the river's end. */
export interface Reach {
  /** Counts from 1, in the order of the list. */
  readonly id: number;
  /** Two or more, running downstream. At a wrapped seam, x jumps from one side of the map to the other. */
  readonly points: readonly RiverPoint[];
  /** A void is an edge, and so is the sink of a map with no other outlet. */
  readonly end: 'river' | 'lake' | 'sea' | 'edge';
  /** The id of the reach or the lake that it ends in. That reach starts at this one's last point. */
  readonly endId?: number;
  /** What it delivers to its last point. */
  readonly dischargeM3PerS: number;
  readonly widthM: number;
  /** On the ground, from its first point to its last. */
  readonly lengthM: number;
  /** The fall of its water over its length, in m/m. */
  readonly slope: number;
  /** The land that gives it that discharge. */
  readonly upstreamAreaM2: number;
  /** Strahler's. A lake counts as one junction of all the rivers that enter it. */
  readonly order: number;
}

/** A reach while it is being joined to the others. */
interface PartialReach {
  readonly id: number;
  readonly points: RiverPoint[];
  readonly lastCell: number;
  /** Unknown for a course that lies wholly under an unlisted pool. */
  readonly measuredM3PerS?: number;
  readonly measuredAreaM2?: number;
  next?: PartialReach;
  /** How many of the courses that feed it have yet to be added to the four figures below. */
  awaited: number;
  fedM3PerS: number;
  fedAreaM2: number;
  highestOrder: number;
  ofHighestOrder: number;
}

/** By first cell. */
function followCourses(snapshot: DrainageSnapshot, { lakeAt }: FoundLakes): Map<number, PartialReach> {
  const { grid, parameters, routes, samples } = snapshot;
  const lattice = new Neighbours(grid, parameters.edges === 'wrapped');
  const streamsInto = (cell: number): number => {
    let count = 0;
    lattice.eachDonor(cell, routes[cell], (donor) => {
      if (routes[donor] & CHANNEL) count++;
    });
    return count;
  };
  const pointAt = (cell: number): RiverPoint => [
    cell % grid.width,
    Math.floor(cell / grid.width),
    routes[cell] & SEA ? parameters.seaLevelM : (levelAt(snapshot, cell) as number),
  ];

  const courses = new Map<number, PartialReach>();
  for (const first of samples.cells) {
    if (!(routes[first] & CHANNEL)) continue;
    const starts = lakeAt[first] ? routes[first] & EXIT : !(routes[first] & OUTLET) && streamsInto(first) !== 1;
    if (!starts) continue;
    const points = [pointAt(first)];
    let measured = -1;
    let cell = first;
    do {
      if (hasTrueDischarge(routes[cell])) measured = cell;
      cell = lattice.receiver(cell, routes[cell]);
      points.push(pointAt(cell));
    } while (!lakeAt[cell] && !(routes[cell] & OUTLET) && streamsInto(cell) === 1);
    const id = courses.size + 1;
    const measuredM3PerS = measured < 0 ? undefined : Math.max(dischargeAt(snapshot, measured), 0);
    const measuredAreaM2 = measured < 0 ? undefined : areaAt(snapshot, measured);
    const unfed = { awaited: 0, fedM3PerS: 0, fedAreaM2: 0, highestOrder: 0, ofHighestOrder: 0 };
    courses.set(first, { id, points, lastCell: cell, measuredM3PerS, measuredAreaM2, ...unfed });
  }
  return courses;
}

function orderOf({ highestOrder, ofHighestOrder }: PartialReach): number {
  return ofHighestOrder === 1 ? highestOrder : highestOrder + 1;
}

function dischargeOf(course: PartialReach): number {
  return course.measuredM3PerS ?? course.fedM3PerS;
}

/** Hands order and discharge down from the sources. */
function feed(courses: readonly PartialReach[]): void {
  for (const { next } of courses) if (next) next.awaited++;
  for (let course of courses.filter(({ awaited }) => awaited === 0)) {
    for (let next = course.next; next; course = next, next = next.next) {
      const order = orderOf(course);
      if (order > next.highestOrder) [next.highestOrder, next.ofHighestOrder] = [order, 0];
      if (order === next.highestOrder) next.ofHighestOrder++;
      next.fedM3PerS += dischargeOf(course);
      next.fedAreaM2 += course.measuredAreaM2 ?? course.fedAreaM2;
      if (--next.awaited > 0) break;
    }
  }
}

export function measureRiver(grid: Grid, points: readonly RiverPoint[]): Pick<Reach, 'lengthM' | 'slope'> {
  let lengthM = 0;
  for (let i = 1; i < points.length; i++) {
    const [from, to] = [points[i - 1], points[i]];
    const [east, south] = rowCellSizeM(grid, (from[1] + to[1]) / 2);
    const columns = Math.abs(to[0] - from[0]);
    // The shorter way, where it steps across a wrapped seam.
    lengthM += Math.hypot(Math.min(columns, grid.width - columns) * east, (to[1] - from[1]) * south);
  }
  return { lengthM, slope: lengthM > 0 ? (points[0][2] - points[points.length - 1][2]) / lengthM : 0 };
}

export function traceRivers(snapshot: DrainageSnapshot, found: FoundLakes): Reach[] {
  const { grid, routes } = snapshot;
  const { lakes, lakeAt } = found;
  const byFirstCell = followCourses(snapshot, found);
  const courses = [...byFirstCell.values()];
  for (const course of courses) {
    const outlet = lakeAt[course.lastCell] ? lakes[lakeAt[course.lastCell] - 1].outlet : undefined;
    course.next = byFirstCell.get(outlet ? outlet[1] * grid.width + outlet[0] : course.lastCell);
  }
  feed(courses);

  const endOf = ({ lastCell, next }: PartialReach): Pick<Reach, 'end' | 'endId'> => {
    if (lakeAt[lastCell]) return { end: 'lake', endId: lakeAt[lastCell] };
    if (next) return { end: 'river', endId: next.id };
    return { end: routes[lastCell] & SEA ? 'sea' : 'edge' };
  };
  return courses.map((course) => ({
    id: course.id,
    points: course.points,
    ...endOf(course),
    dischargeM3PerS: dischargeOf(course),
    widthM: WIDTH_PER_ROOT_DISCHARGE * Math.sqrt(dischargeOf(course)),
    ...measureRiver(grid, course.points),
    upstreamAreaM2: course.measuredAreaM2 ?? course.fedAreaM2,
    order: orderOf(course),
  }));
}
