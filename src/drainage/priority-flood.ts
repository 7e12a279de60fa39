import { type Neighbours, NO_GROUND, OUTLET } from './routes.ts';

/** Cell indices, lowest key first. */
export class Heap {
  size = 0;
  private readonly cells: Uint32Array;

  constructor(private readonly keys: Float32Array) {
    this.cells = new Uint32Array(keys.length);
  }

  push(cell: number): void {
    const { cells, keys } = this;
    let at = this.size++;
    for (; at > 0 && keys[cells[(at - 1) >> 1]] > keys[cell]; at = (at - 1) >> 1) cells[at] = cells[(at - 1) >> 1];
    cells[at] = cell;
  }

  pop(): number {
    const { cells, keys } = this;
    const top = cells[0];
    const last = cells[--this.size];
    let at = 0;
    for (let child = 1; child < this.size; at = child, child = 2 * at + 1) {
      if (child + 1 < this.size && keys[cells[child + 1]] < keys[cells[child]]) child++;
      if (keys[cells[child]] >= keys[last]) break;
      cells[at] = cells[child];
    }
    cells[at] = last;
    return top;
  }
}

/** Priority-Flood: floods inwards from the outlets, lowest cell first, raising each cell to the level it is met at. */
export function priorityFlood(
  lattice: Neighbours,
  surface: Float32Array,
  routes: Uint32Array,
  filled: Float32Array,
): void {
  filled.set(surface);
  const heap = new Heap(filled);
  const met = Uint8Array.from(routes, (route) => route & OUTLET);
  for (let index = 0; index < met.length; index++) if (met[index] && !(routes[index] & NO_GROUND)) heap.push(index);
  // Cells at the present level need no sorting.
  const level: number[] = [];
  while (heap.size > 0 || level.length > 0) {
    const cell = level.pop() ?? heap.pop();
    for (let k = 0; k < 8; k++) {
      const other = lattice.neighbour(cell, k);
      if (other < 0 || met[other]) continue;
      met[other] = 1;
      if (filled[other] > filled[cell]) heap.push(other);
      else {
        filled[other] = filled[cell];
        level.push(other);
      }
    }
  }
}
