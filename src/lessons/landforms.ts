/** What the lessons' landscapes are made from. Places are in cells, with y running south. */

import type { CellPoint } from '../core/grid.ts';
import { fractal } from '../core/noise.ts';
import type { Spring } from '../landforms/brushes/springs.ts';
import { SIMPLE_PARAMETERS } from '../processes/simple/parameters.ts';
import { LESSON_GRID } from './experiment.ts';

export function layer(valueAt: (x: number, y: number) => number): Float32Array {
  const { width, height } = LESSON_GRID;
  return Float32Array.from({ length: width * height }, (_, index) => valueAt(index % width, Math.floor(index / width)));
}

/** Mostly within ±1. The broadest are about `cells` from crest to hollow. */
export function bumps(x: number, y: number, cells: number, seed: number): number {
  return fractal(x / cells, y / cells, 3, 0.5, seed);
}

/** Like `Math.abs`, but with a floor that is rounded over about `radius`. */
export function rounded(value: number, radius: number): number {
  return Math.hypot(value, radius) - radius;
}

/** Rises from 0 with a slope of `slope`, and levels off towards `top`. */
export function hillside(distance: number, slope: number, top: number): number {
  return top * Math.tanh((slope * distance) / top);
}

export function spring(place: CellPoint, waterPerTick: number): Spring {
  return { place, cells: waterPerTick / SIMPLE_PARAMETERS.rainPerTick.default };
}
