import type { Rect } from '../core/grid.ts';
import { Heap } from '../drainage/priority-flood.ts';
import { Lattice } from '../drainage/routes.ts';
import type { Earthworks } from './earthworks.ts';

/**
 * Silts up the pools and hollows that new land has cut off from the sea, in a window of the map, so that they drain to
 * it again. No dam is higher than `topM`, so no higher ground is visited.
 */
export function siltUp(works: Earthworks, window: Rect, topM: number): void {
  const { grid, heights, seaM, leastDropM } = works.land;
  const { width, height } = window;
  const lattice = new Lattice(window, false);
  const onMap = (own: number): number => (window.y + Math.floor(own / width)) * grid.width + window.x + (own % width);
  const levels = new Float32Array(width * height).fill(seaM);
  const met = new Uint8Array(levels.length);
  const sea: number[] = [];
  const heap = new Heap(levels);
  const meet = (own: number, levelM: number): void => {
    if (own < 0 || met[own]) return;
    const groundM = heights[onMap(own)];
    if (!(groundM <= topM)) return;
    met[own] = 1;
    if (groundM <= seaM && levelM <= seaM) sea.push(own);
    else {
      levels[own] = Math.max(groundM, levelM + leastDropM);
      if (groundM <= levelM) works.set(onMap(own), levels[own]);
      else levels[own] = groundM;
      heap.push(own);
    }
  };
  for (
    let own = 0;
    own < levels.length;
    own += own < width || own >= levels.length - width || own % width > 0 ? 1 : width - 1
  ) {
    if (heights[onMap(own)] <= seaM) meet(own, seaM);
  }
  while (sea.length > 0 || heap.size > 0) {
    const own = sea.pop() ?? heap.pop();
    for (let k = 0; k < 8; k++) meet(lattice.neighbour(own, k), levels[own]);
  }
}
