import { meanCellSizeM } from '../core/grid.ts';
import type { Heightmap, HeightStatistics } from '../core/heightmap.ts';
import { clamp } from '../core/math.ts';
import type { ExperimentName } from '../lessons/experiments.ts';
import type { Start, Terrain } from '../map/terrain.ts';
import type { Waterways } from '../rivers/waterways.ts';
import { linkOf } from '../world/link.ts';
import type { PlatePicture } from '../world/plate-picture.ts';
import type { FullRecipe } from '../world/recipe.ts';

/** The map on screen, and where it came from. */
export interface OpenMap {
  readonly name: string;
  readonly terrain: Terrain;
  /** What Reset terrain returns to. */
  readonly source: Heightmap & Start & { readonly waterways?: Waterways };
  readonly heights: HeightStatistics;
  /** Both set for a generated map. */
  readonly recipe?: FullRecipe;
  readonly plates?: PlatePicture;
  readonly lesson?: ExperimentName;
  /** Set when the file left its scale unsaid, so that it can be read again with another. */
  readonly unscaled?: { readonly file: File; readonly rangeM?: readonly [number, number] };
}

/** What follows the # of the page's address. */
export function linkOfMap({ lesson, recipe }: OpenMap): string {
  return lesson ? `lesson=${lesson}` : recipe ? linkOf(recipe) : '';
}

/** Wide or gentle country is drawn taller, or it would look like a sheet of paper. */
export function exaggerationOf({ grid, scale }: Terrain): number {
  const steepness = scale.reliefM / (meanCellSizeM(grid) * Math.max(grid.width, grid.height));
  // The wider a map is, the narrower its ranges, so it is drawn less tall.
  const tallness = clamp(0.06 * (steepness / 0.06) ** 0.25, 0.012, 0.06);
  return Number(clamp(tallness / (steepness || 1), 1, 200).toPrecision(2));
}
