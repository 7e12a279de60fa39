/** The CPU twin of `route`: Priority-Flood, then the same rules for receivers. */

import type { TwinContext } from '../compute/pass.ts';
import { hash } from '../core/hash.ts';
import { AGE_MASK, diagonalsOpen, TIE_BITS, tieBreak } from './flats.ts';
import { priorityFlood } from './priority-flood.ts';
import type { RouteFields, RouteUniforms } from './route-bindings.ts';
import {
  DIRECTION_SHIFT,
  DONOR_SHIFT,
  directionOf,
  EXIT,
  FLAT,
  inverseLength,
  Neighbours,
  NO_GROUND,
  OUTLET,
  SEA,
  STEP_X,
  STEP_Y,
  SUBMERGED,
  VOID_HEIGHT,
} from './routes.ts';

type Context = TwinContext<RouteFields, RouteUniforms, never>;
const { fround } = Math;

/** Where a map with no other outlet drains. */
export function lowestCell(surface: Float32Array): number {
  return surface.reduce((lowest, height, index) => (height < surface[lowest] ? index : lowest), 0);
}

function onOpenBorder({ p, width, height }: Context, index: number): boolean {
  const [x, y] = [index % width, Math.floor(index / width)];
  return p.openEdges !== 0 && (x === 0 || y === 0 || x === width - 1 || y === height - 1);
}

function flagOutlets(context: Context, lattice: Neighbours): void {
  const { surface, routes, p } = context;
  for (let index = 0; index < routes.length; index++) {
    const flags = surface[index] === VOID_HEIGHT ? NO_GROUND : surface[index] <= fround(p.seaLevelM) ? SEA : 0;
    let outlet = flags !== 0 || onOpenBorder(context, index) || index === p.onlyOutlet;
    for (let k = 0; k < 8 && !outlet && p.onlyOutlet < 0; k++) {
      const other = lattice.neighbour(index, k);
      outlet = other >= 0 && surface[other] === VOID_HEIGHT;
    }
    routes[index] = flags | (outlet ? OUTLET : 0);
  }
  if (routes.every((route) => route === 0)) routes[lowestCell(surface)] = OUTLET;
}

/** Gives each cell that has lower ground beside it its receiver, also next to a void, and flags the rest. */
function descend(context: Context, lattice: Neighbours): void {
  const { surface, filled, rows, routes, p, width } = context;
  for (let index = 0; index < routes.length; index++) {
    if (routes[index] & OUTLET && (routes[index] !== OUTLET || onOpenBorder(context, index))) continue;
    const row = Math.floor(index / width);
    const bits = hash(index % width, row, p.seed);
    let best = -1;
    let steepest = -1;
    for (let k = 0; k < 8; k++) {
      const other = lattice.neighbour(index, k);
      if (other < 0 || filled[other] >= filled[index] || filled[other] === VOID_HEIGHT) continue;
      const drop = fround(filled[index] - Math.max(filled[other], fround(p.seaLevelM)));
      const scale = fround(1 - ((bits >>> (4 * k)) & 15) * (p.jitter / 16));
      const slope = fround(fround(drop * inverseLength(rows, row, k)) * scale);
      if (slope > steepest) [best, steepest] = [k, slope];
    }
    if (best < 0 && routes[index] & OUTLET) continue;
    routes[index] = best >= 0 ? (best + 1) << DIRECTION_SHIFT : FLAT | (filled[index] > surface[index] ? SUBMERGED : 0);
  }
}

/** Dry ground does not step diagonally between two cells of a lake, whose water may take the other diagonal. */
function fordsLake(routes: Uint32Array, lattice: Neighbours, index: number, k: number): boolean {
  const wet = (side: number): boolean => (routes[lattice.neighbour(index, side & 7)] & SUBMERGED) !== 0;
  return (k & 1) === 1 && !(routes[index] & SUBMERGED) && !wet(k) && wet(k - 1) && wet(k + 1);
}

/** Searches the flats breadth first. A lake is entered once, at the earliest of the cells that are reached first. */
function searchFlats({ filled, routes, width }: Context, lattice: Neighbours): Uint32Array {
  const distances = new Uint32Array(routes.length);
  const entered = new Uint8Array(routes.length);
  const kindOf = (index: number): number => (index < 0 ? 0 : routes[index] & (FLAT | SUBMERGED));
  let generation = routes
    .map((_, index) => index)
    .filter((index) => !(routes[index] & (FLAT | SEA | NO_GROUND))) as Iterable<number>;
  for (let distance = 1; ; distance++) {
    const next: number[] = [];
    const knocks: number[] = [];
    const reach = (index: number): void => {
      distances[index] = distance;
      next.push(index);
    };
    for (const index of generation) {
      const kind = kindOf(index);
      for (let k = 0; k < 8; k++) {
        const other = lattice.neighbour(index, k);
        if (!kindOf(other) || distances[other] || filled[other] !== filled[index]) continue;
        if (fordsLake(routes, lattice, index, k)) continue;
        const wayRound =
          k & 1 &&
          kindOf(other) === kind &&
          [k - 1, (k + 1) & 7].some((side) => kindOf(lattice.neighbour(index, side)) === kind);
        const block = [(index % width) + Math.min(STEP_X[k], 0), Math.floor(index / width) + Math.min(STEP_Y[k], 0)];
        if (wayRound && !diagonalsOpen(block[0], block[1])) continue;
        if (kindOf(other) & ~kind & SUBMERGED) knocks.push(other);
        else reach(other);
      }
    }
    for (const door of knocks.sort((a, b) => a - b)) {
      if (entered[door]) continue;
      reach(door);
      entered[door] = 1;
      for (const lake = [door]; lake.length > 0; ) {
        const cell = lake.pop() as number;
        for (let k = 0; k < 8; k++) {
          const other = lattice.neighbour(cell, k);
          if (!(kindOf(other) & SUBMERGED) || entered[other]) continue;
          entered[other] = 1;
          lake.push(other);
        }
      }
    }
    if (next.length === 0) return distances;
    generation = next;
  }
}

function acrossFlat(
  { filled, routes, width }: Context,
  lattice: Neighbours,
  distances: Uint32Array,
  index: number,
): number {
  let best = { k: 0, rank: 0, cell: 0, wet: false };
  for (let k = 0; k < 8; k++) {
    const cell = lattice.neighbour(index, k);
    if (cell < 0 || filled[cell] !== filled[index] || distances[cell] >= distances[index]) continue;
    const age = (distances[index] - distances[cell]) & AGE_MASK;
    if (age === 0 || fordsLake(routes, lattice, index, k) || (distances[cell] === 0 && distances[index] > 1)) continue;
    const wet = (routes[index] & routes[cell] & SUBMERGED) !== 0;
    const tie = distances[cell] === 0 ? 0 : tieBreak(cell % width, Math.floor(cell / width));
    const rank = (wet ? 2 ** 24 : 0) + (age << TIE_BITS) + tie;
    if (rank > best.rank || (rank === best.rank && cell < best.cell)) best = { k, rank, cell, wet };
  }
  return ((best.k + 1) << DIRECTION_SHIFT) | (routes[index] & SUBMERGED && !best.wet ? EXIT : 0);
}

export function routeSerially(context: Context): void {
  const { surface, filled, routes, p } = context;
  const lattice = new Neighbours(context, p.wrap);
  flagOutlets(context, lattice);
  priorityFlood(lattice, surface, routes, filled);
  descend(context, lattice);
  const distances = searchFlats(context, lattice);
  for (let index = 0; index < routes.length; index++) {
    if (routes[index] & FLAT) routes[index] |= acrossFlat(context, lattice, distances, index);
    const k = directionOf(routes[index]);
    if (k >= 0) routes[lattice.neighbour(index, k)] |= 1 << (DONOR_SHIFT + (k ^ 4));
  }
}
