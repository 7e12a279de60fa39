import type { Waterways } from '../api/editing.ts';
import type { Terrain } from '../api/index.ts';
import type { InitialState } from '../api/maps.ts';
import { type ExperimentName, type FullRecipe, linkOf, type PlateRaster } from '../api/worlds.ts';
import type { Heightmap, HeightStatistics } from '../core/heightmap.ts';

/** The map on screen, and where it came from. */
export interface OpenMap {
  readonly name: string;
  readonly terrain: Terrain;
  /** What Reset terrain returns to. */
  readonly source: Heightmap & InitialState & { readonly waterways?: Waterways };
  readonly heights: HeightStatistics;
  /** Both set for a generated map. */
  readonly recipe?: FullRecipe;
  readonly plates?: PlateRaster;
  readonly lesson?: ExperimentName;
}

/** What follows the # of the page's address. */
export function linkOfMap({ lesson, recipe }: OpenMap): string {
  return lesson ? `lesson=${lesson}` : recipe ? linkOf(recipe) : '';
}
