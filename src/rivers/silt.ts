import type { Rect } from '../core/grid.ts';
import { fractal } from '../core/noise.ts';
import { Heap } from '../drainage/priority-flood.ts';
import { STEP_X, STEP_Y } from '../drainage/routes.ts';
import type { Earthworks } from './earthworks.ts';

/**
 * Silts up the pools and hollows that new land has cut off from the sea, in a window of the map, so that they drain to
 * it again. It floods inwards from the sea at the window's border, or if that does not reach the `mouths`, from those
 * cells too. No dam is higher than `topM`, so it stops there.
 */
export function siltUp(
  works: Earthworks,
  { x: left, y: top, width, height }: Rect,
  topM: number,
  mouths: readonly number[],
): void {
  const { grid, heights, seaM, leastDropM } = works.land;
  const grain = Math.max(width / 30, 3);
  const levels = new Float32Array(width * height).fill(seaM);
  const met = new Uint8Array(levels.length);
  const sea: number[] = [];
  const heap = new Heap(levels);
  const meet = (x: number, y: number, levelM: number, step: number): void => {
    const own = y * width + x;
    if (x < 0 || y < 0 || x >= width || y >= height || met[own]) return;
    const cell = (top + y) * grid.width + left + x;
    const groundM = heights[cell];
    if (!(groundM <= topM || groundM <= levelM)) return;
    met[own] = 1;
    if (groundM <= seaM && levelM <= seaM) {
      sea.push(own);
      return;
    }
    // An uneven fall makes streams wind over the silt, where an even one would rule them straight.
    if (groundM <= levelM)
      works.set(cell, levelM + step * leastDropM * 2 ** (1 + 3.5 * fractal(x / grain, y / grain, 2, 0.6, 12)));
    levels[own] = heights[cell];
    heap.push(own);
  };
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x += y === 0 || y === height - 1 ? 1 : width - 1) {
      if (heights[(top + y) * grid.width + left + x] <= seaM) meet(x, y, seaM, 1);
    }
  }
  const spread = (own: number): void => {
    const y = Math.floor(own / width);
    for (let k = 0; k < 8; k++) meet(own - y * width + STEP_X[k], y + STEP_Y[k], levels[own], k & 1 ? Math.SQRT2 : 1);
  };
  while (sea.length > 0) spread(sea.pop() as number);
  const ends = mouths.map((cell) => [(cell % grid.width) - left, Math.floor(cell / grid.width) - top]);
  if (!ends.some(([x, y]) => met[y * width + x])) for (const [x, y] of ends) meet(x, y, seaM, 1);
  while (sea.length > 0 || heap.size > 0) spread(sea.pop() ?? heap.pop());
}
