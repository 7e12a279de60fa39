import type { Heightmap, HeightStatistics } from '../core/heightmap.ts';
import type { InitialState, Terrain } from '../engine/terrain.ts';
import { linkOf } from '../generation/world/link.ts';
import type { PlatePicture } from '../generation/world/plate-picture.ts';
import type { FullRecipe } from '../generation/world/recipe.ts';
import type { Waterways } from '../landforms/rivers/waterways.ts';
import type { ExperimentName } from '../lessons/experiments.ts';

/** The map on screen, and where it came from. */
export interface OpenMap {
  readonly name: string;
  readonly terrain: Terrain;
  /** What Reset terrain returns to. */
  readonly source: Heightmap & InitialState & { readonly waterways?: Waterways };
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

export { exaggerationOf } from '../cartography/exaggeration.ts';
