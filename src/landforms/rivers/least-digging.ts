import type { Heightmap } from '../../core/heightmap.ts';
import { Heap } from '../../drainage/priority-flood.ts';
import { STEP_X, STEP_Y } from '../../drainage/routes.ts';
import type { MetrePoint } from './line.ts';

export interface Digging {
  readonly starts: readonly MetrePoint[];
  /** Ground above it must be dug. */
  readonly levelM: number;
  /** A step over ground at that level costs about as much as digging this deep. */
  readonly walkingM: number;
  readonly seaLevelM: number;
  barred(place: MetrePoint): boolean;
}

/** The middles of the cells on the cheapest way to the map's edge, a void or the sea. It is empty if no start is on the map. */
export function leastDigging(
  { grid, heights }: Heightmap,
  { starts, levelM, walkingM, seaLevelM, barred }: Digging,
): { place: MetrePoint; heightM: number }[] {
  const { width, height, cellSizeM } = grid;
  const placeOf = (cell: number): MetrePoint => [
    ((cell % width) + 0.5) * cellSizeM[0],
    (Math.floor(cell / width) + 0.5) * cellSizeM[1],
  ];
  const costs = new Float32Array(heights.length).fill(Infinity);
  const [heap, donors] = [new Heap(costs), new Int32Array(heights.length).fill(-1)];
  const meet = (x: number, y: number, donor: number, length: number): void => {
    const cell = y * width + x;
    if (x < 0 || y < 0 || x >= width || y >= height || costs[cell] < Infinity) return;
    const aboveM = heights[cell] - levelM || 0;
    // Below the level it still keeps to the lowest ground.
    const ownM = Math.max(aboveM, 0) + walkingM * (1.5 + Math.tanh(aboveM / (10 * walkingM)));
    costs[cell] = (costs[donor] ?? 0) + length * ownM;
    donors[cell] = donor;
    if (donor < 0 || !barred(placeOf(cell))) heap.push(cell);
  };
  for (const [x, y] of starts) meet(Math.floor(x / cellSizeM[0]), Math.floor(y / cellSizeM[1]), -1, 1);
  let end = -1;
  while (heap.size > 0) {
    end = heap.pop();
    const [x, y] = [end % width, Math.floor(end / width)];
    if (x === 0 || y === 0 || x === width - 1 || y === height - 1 || !(heights[end] > seaLevelM)) break;
    for (let k = 0; k < 8; k++) meet(x + STEP_X[k], y + STEP_Y[k], end, k & 1 ? Math.SQRT2 : 1);
  }
  const cells: number[] = [];
  for (let cell = end; cell >= 0; cell = donors[cell]) cells.push(cell);
  return cells.reverse().map((cell) => ({ place: placeOf(cell), heightM: heights[cell] }));
}
