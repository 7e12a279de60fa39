import type { Size } from '../../core/grid.ts';
import { clamp } from '../../core/math.ts';

/** The first level has about this side, whatever the world's size. */
const FIRST_SIDE = 128;

/** A grid of the map's shape, whose longer side `longOf` gives from how many times a square's side that would be. */
function shaped({ width, height }: Size, longOf: (stretch: number) => number): Size {
  const aspect = clamp(Math.max(width / height, height / width), 1, 64);
  const long = Math.round(longOf(Math.sqrt(aspect)));
  const short = Math.round(long / aspect);
  return width > height ? { width: long, height: short } : { width: short, height: long };
}

/** The grid that plates move on. */
export function plateGridSizeOf(size: Size): Size {
  return shaped(size, (stretch) => 2 * FIRST_SIDE * stretch);
}

/** Each is twice the one before, but for the last, which is the size asked for. So all sizes share their first levels. */
export function levelsOf({ width, height }: Size): Size[] {
  const sizes = [shaped({ width, height }, (stretch) => FIRST_SIDE * 2 ** Math.floor(Math.log2(stretch) + 0.55))];
  for (let [last] = sizes; last.width !== width || last.height !== height; sizes.push(last)) {
    const doubled = { width: 2 * last.width, height: 2 * last.height };
    last = 1.2 * doubled.width > width || 1.2 * doubled.height > height ? { width, height } : doubled;
  }
  return sizes;
}
