import { Heap } from '../../drainage/priority-flood.ts';
import { Neighbours } from '../../drainage/routes.ts';
import { distanceTo } from './distance.ts';
import type { Land } from './land.ts';
import { angleOf, between, type MetrePoint } from './line.ts';

/** In lengths of the delta: the clearance at which water is open, that at which a fan starts, and the farthest way. */
const OPEN = 0.5;
const WIDENING = 0.17;
const FARTHEST = 3.2;
const STEPS_A_LENGTH = 20;

export interface InletPath {
  /** From the river's mouth to where the water widens. */
  readonly path: readonly MetrePoint[];
  readonly heading: number;
}

/** The way down the middle of the inlet that a river ends in, which it must silt up before it can spread. */
export function wayToOpenWater(land: Land, mouth: MetrePoint, lengthM: number): InletPath | undefined {
  const stepM = Math.max(lengthM / STEPS_A_LENGTH, land.cellM);
  const reach = Math.ceil(((FARTHEST + OPEN) * lengthM) / stepM);
  const size = { width: 2 * reach + 1, height: 2 * reach + 1 };
  const placeOf = (node: number): MetrePoint => [
    mouth[0] + ((node % size.width) - reach) * stepM,
    mouth[1] + (Math.floor(node / size.width) - reach) * stepM,
  ];
  const cells = new Int32Array(size.width * size.height).map((_, node) => land.cellAt(placeOf(node)));
  const clearance = distanceTo(
    size,
    Uint8Array.from(cells, (cell) => Number(!land.isSea(cell))),
  );
  const lattice = new Neighbours(size, false);
  const costs = new Float32Array(cells.length);
  const before = new Int32Array(cells.length).fill(-1);
  const steps = new Uint16Array(cells.length);
  const heap = new Heap(costs);
  const start = cells.length >> 1;
  before[start] = start;
  for (heap.push(start); heap.size > 0; ) {
    const node = heap.pop();
    if (clearance[node] * stepM >= OPEN * lengthM) {
      const nodes = [node];
      while (nodes[0] !== start) nodes.unshift(before[nodes[0]]);
      const wide = Math.max(
        nodes.findLastIndex((own) => clearance[own] * stepM < WIDENING * lengthM),
        0,
      );
      const line = nodes.slice(0, wide + 1).map(placeOf);
      const rounded = line.map((place, i) =>
        i > 0 && i < wide ? between(place, between(line[i - 1], line[i + 1], 0.5), 0.7) : place,
      );
      const path = rounded.filter((_, i) => i === 0 || ((wide - i) % 3 === 0 && i > 1));
      return { path, heading: angleOf(line[wide], placeOf(node)) };
    }
    for (let k = 0; k < 8 && steps[node] * stepM < FARTHEST * lengthM; k++) {
      const other = lattice.neighbour(node, k);
      // A bar that is barely dry is crossed, at a price.
      const riseM = land.heights[cells[other]] - land.seaM;
      if (other < 0 || before[other] >= 0 || !(riseM < 0.004 * land.scale.reliefM)) continue;
      before[other] = node;
      steps[other] = steps[node] + 1;
      costs[other] = costs[node] + (k & 1 ? Math.SQRT2 : 1) * (1 + 4 / (clearance[other] + 0.4));
      heap.push(other);
    }
  }
  return undefined;
}
