import type { Heightmap, HeightStatistics } from '../core/heightmap.ts';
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
}

/** What follows the # of the page's address. */
export function linkOfMap({ lesson, recipe }: OpenMap): string {
  return lesson ? `lesson=${lesson}` : recipe ? linkOf(recipe) : '';
}

export { exaggerationOf } from '../map/exaggeration.ts';
