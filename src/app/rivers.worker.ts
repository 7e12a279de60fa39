/** Traces and winds the rivers off the page's thread. */
import { expose, transfer } from 'comlink';
import { drawRiverMap, type RiverMapInput } from '../api/editing.ts';
import type { RiverMap } from '../api/index.ts';

function draw(input: RiverMapInput, lakes: boolean): { map: RiverMap; heights: Float32Array } {
  const map = drawRiverMap(input);
  const { heights } = input;
  return transfer({ map: lakes ? map : { ...map, lakes: [] }, heights }, [heights.buffer]);
}

export type DrawRivers = typeof draw;
expose(draw);
