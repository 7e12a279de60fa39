import type { Size } from '../../core/grid.ts';
import { clamp } from '../../core/math.ts';
import { PRESETS, type Preset } from './presets.ts';
import type { FullRecipe } from './recipe.ts';

/** The first level has about this side, whatever the world's size. */
const FIRST_SIDE = 128;
/** The work that needs the whole drainage ends on the first level that is this long, or else on the third. */
export const SHARED_SIDE = 512;
/** On a smaller map, only the first level has cells wide enough for a glacier's reach. */
const SMALL_MAP_KM = 14;
/** With more valleys than this across a map, the third level's cells are still about as wide as one. */
const MANY_VALLEYS = 400;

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

/** The indices of the levels on which the rivers are last graded, the ice cuts, and the coast is drowned. */
export function stagesOf(
  { preset, parameters }: FullRecipe,
  levels: readonly Size[],
): Record<'graded' | 'iced' | 'drowned', number> {
  const { tableland, dissection } = PRESETS[preset] as Preset;
  const valleys = (1000 * parameters.extentKm) / parameters.valleySpacingM;
  const isLong = ({ width, height }: Size, index: number): boolean =>
    Math.max(width, height) >= SHARED_SIDE || index === Math.min(2, levels.length - 1);
  const drowned = levels.findIndex(isLong);
  // Ice needs the wider cells, and would wear the finest valleys away.
  const dissected = dissection > 0 && parameters.glacierPercent === 0;
  const graded = tableland || dissected || valleys > MANY_VALLEYS ? drowned : Math.min(drowned, 1);
  const iced = parameters.extentKm < SMALL_MAP_KM && !tableland ? 0 : graded;
  return { graded, iced, drowned };
}
