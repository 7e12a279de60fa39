import type { Size } from '../core/grid.ts';
import { clamp } from '../core/math.ts';

/** The first level has about this side, whatever the world's size. */
const FIRST_SIDE = 128;
/** Rivers are graded on the coarse levels, so the fine and costly ones need few rounds. */
const ROUNDS = [36, 12, 7, 5, 4, 3, 2];

export interface Level extends Size {
  readonly rounds: number;
}

/** Each is twice the one before, but for the last, which is the size asked for. So all sizes share their first levels. */
export function levelsOf({ width, height }: Size): Level[] {
  const stretch = clamp(Math.sqrt(width / height), 1 / 8, 8);
  const short = Math.round(FIRST_SIDE / Math.max(stretch, 1 / stretch));
  const long = Math.round(short * Math.max(stretch, 1 / stretch) ** 2);
  const sizes: Size[] = [stretch > 1 ? { width: long, height: short } : { width: short, height: long }];
  for (let [last] = sizes; last.width !== width || last.height !== height; sizes.push(last)) {
    const doubled = { width: 2 * last.width, height: 2 * last.height };
    last = 1.2 * doubled.width > width || 1.2 * doubled.height > height ? { width, height } : doubled;
  }
  return sizes.map((size, index) => ({ ...size, rounds: ROUNDS[Math.min(index, ROUNDS.length - 1)] }));
}
