/** The ways from a bay that keep to dry land, however it winds. They serve where no curve along the bay's axis does. */
import { Heap } from '../../drainage/priority-flood.ts';
import { Neighbours } from '../../drainage/routes.ts';
import type { Inlet } from './bays.ts';
import type { Coast } from './coast.ts';
import { LEAST_LENGTH_CELLS } from './course.ts';
import type { ExistingWater } from './existing-water.ts';
import { distance, type MetrePoint } from './line.ts';

/** In the coast's cells: how far a way keeps from the sea, how far from the bay it may start, and its controls' spacing. */
const CLEARANCE = 2.5;
const REACH = 5;
const SPACING = 3;
/** What a step costs, beside its length: for a cut of all the relief, and for lying in a river or a lake. */
const CUT_COST = 60;
const WET_COST = 6;

export interface WayInland {
  readonly lengthM: number;
  readonly cost: number;
  /** From the source to the bay. */
  controls(): MetrePoint[];
}

/** The cheapest way to each place within `wantedM` that is far enough for a river, the cheapest first. */
export function* waysInland(
  coast: Coast,
  { head }: Inlet,
  wantedM: number,
  waters?: ExistingWater,
): Generator<WayInland> {
  const { land } = coast;
  const { cellM } = land;
  const leastM = (LEAST_LENGTH_CELLS + 1) * cellM;
  const reach = Math.ceil(Math.max(wantedM, leastM) / cellM) + REACH + 2;
  const side = 2 * reach + 1;
  const placeOf = (node: number): MetrePoint => [
    head[0] + ((node % side) - reach) * cellM,
    head[1] + (Math.floor(node / side) - reach) * cellM,
  ];
  const lattice = new Neighbours({ width: side, height: side }, false);
  const [costs, lengths, highest] = [0, 1, 2].map(() => new Float32Array(side * side));
  const before = new Int32Array(side * side).fill(-1);
  const heap = new Heap(costs);
  const visit = (node: number, from: number, stepM: number): void => {
    const place = placeOf(node);
    const inside = [-2, 2].every((cells) => land.cellAt(place, cells, cells) >= 0);
    if (before[node] >= 0 || !inside || coast.inlandM(place) < CLEARANCE * cellM) return;
    const heightM = land.heightAt(place) - land.seaM;
    highest[node] = Math.max(highest[from], heightM);
    const wet = waters && (waters.riverAt(place) || waters.lakeAt(place) !== undefined);
    const cut = (highest[node] - heightM + 0.1 * heightM) / land.scale.reliefM;
    costs[node] = costs[from] + stepM * (1 + CUT_COST * cut + (wet ? WET_COST : 0));
    // The sea may lie nearer to the first place than the bay's head does.
    lengths[node] = from === node ? coast.inlandM(place) : lengths[from] + stepM;
    before[node] = from;
    if (!Number.isNaN(heightM)) heap.push(node);
  };
  for (let rows = -REACH; rows <= REACH; rows++) {
    for (let columns = -REACH; columns <= REACH; columns++) {
      const node = (reach + rows) * side + reach + columns;
      const awayM = distance(head, placeOf(node));
      if (awayM <= REACH * cellM) visit(node, node, 3 * awayM);
    }
  }
  while (heap.size > 0) {
    const source = heap.pop();
    const controls = (): MetrePoint[] => {
      const nodes = [source];
      for (let node = source; before[node] !== node; node = before[node]) nodes.push(before[node]);
      const spaced = nodes.filter((_, i) => i === 0 || ((nodes.length - 1 - i) % SPACING === 0 && i > 1));
      return [...spaced.map(placeOf), head];
    };
    if (lengths[source] >= leastM) yield { lengthM: lengths[source], cost: costs[source], controls };
    for (let k = 0; k < 8 && lengths[source] < Math.max(wantedM, leastM); k++) {
      visit(lattice.neighbour(source, k), source, (k & 1 ? Math.SQRT2 : 1) * cellM);
    }
  }
}

export function hasRoomForRiver(coast: Coast, inlet: Inlet): boolean {
  return !waysInland(coast, inlet, 0).next().done;
}
