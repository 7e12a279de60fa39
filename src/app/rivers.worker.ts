/** Traces and winds the rivers off the page's thread. */
import { expose } from 'comlink';
import { drawRiverMap, type RiverMapInput } from '../api/editing.ts';
import type { RiverMap } from '../api/index.ts';

function draw(input: RiverMapInput, lakes: boolean): RiverMap {
  const map = drawRiverMap(input);
  return lakes ? map : { ...map, lakes: [] };
}

export type DrawRivers = typeof draw;
expose(draw);
