/**
 * The hollow that holds the lake and the reservoir: five short streams meet in it, and a gorge leaves it to the east.
 * Still water spreads only a few cells before it has evaporated, so it lies level and deep only if fed from all sides.
 */

import type { CellPoint } from '../core/grid.ts';
import { smoothstep } from '../core/math.ts';
import type { Spring } from '../landforms/brushes/springs.ts';
import { bumps, hillside, rounded, spring } from './landforms.ts';

/** Where the streams meet. */
export const FOOT: CellPoint = [52, 32];
export const FOOT_HEIGHT = 5;
/** From north to south. */
const STREAM_LENGTHS = [22, 27, 18, 25, 20];
/** In radians. */
const BETWEEN_STREAMS = 0.62;

function bend(distance: number): number {
  return 0.1 * Math.sin(distance / 3.5);
}

export function basinAt(x: number, y: number): number {
  const below = Math.max(x - FOOT[0], 0);
  const [west, south] = [FOOT[0] + below - x, y - FOOT[1] - 5 * Math.sin(below / 6 - 2) * smoothstep(8, 22, below)];
  const distance = Math.hypot(west, south);
  const bearing = Math.atan2(south, west) + bend(distance);
  const spurs =
    Math.sin((Math.PI * bearing) / BETWEEN_STREAMS) ** 2 * smoothstep(0, 4, west) * (1 - smoothstep(24, 40, distance));
  const walls = 0.08 * distance + hillside(rounded(distance, 10), 0.3, 4.5);
  const relief = (0.7 * spurs + 0.27 * bumps(x, y, 11, 5)) * smoothstep(6, 18, distance);
  return FOOT_HEIGHT + walls + relief - 0.1 * below;
}

export function basinSprings(): Spring[] {
  return STREAM_LENGTHS.map((length, k) => {
    const bearing = (k - (STREAM_LENGTHS.length - 1) / 2) * BETWEEN_STREAMS - bend(length);
    return spring([FOOT[0] - length * Math.cos(bearing), FOOT[1] + length * Math.sin(bearing)], 0.1);
  });
}
