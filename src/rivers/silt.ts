import type { Rect } from '../core/grid.ts';
import { fractal } from '../core/noise.ts';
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
  const grain = Math.max(width / 45, 3);
  const lattice = new Lattice(window, false);
  const onMap = (own: number): number => (window.y + Math.floor(own / width)) * grid.width + window.x + (own % width);
  const levels = new Float32Array(width * height).fill(seaM);
  const met = new Uint8Array(levels.length);
  const sea: number[] = [];
  const heap = new Heap(levels);
  const meet = (own: number, levelM: number, step = 1): void => {
    if (own < 0 || met[own]) return;
    const groundM = heights[onMap(own)];
    if (!(groundM <= Math.max(topM, levelM))) return;
    met[own] = 1;
    if (groundM <= seaM && levelM <= seaM) sea.push(own);
    else {
      // An uneven fall makes streams wind over the silt, where an even one would rule them straight.
      const unevenness = 2 ** (1 + 3.5 * fractal((own % width) / grain, own / width / grain, 2, 0.6, 12));
      levels[own] = groundM > levelM ? groundM : levelM + step * unevenness * leastDropM;
      if (groundM <= levelM) works.set(onMap(own), levels[own]);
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
    for (let k = 0; k < 8; k++) meet(lattice.neighbour(own, k), levels[own], k & 1 ? Math.SQRT2 : 1);
  }
}
