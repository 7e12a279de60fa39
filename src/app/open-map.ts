import type { Waterways } from '../api/editing.ts';
import type { Step, Terrain, TerrainParameters } from '../api/index.ts';
import type { InitialState } from '../api/maps.ts';
import { defaults, TERRAIN_PARAMETERS } from '../api/parameters.ts';
import {
  type ExperimentName,
  type FullRecipe,
  isPlanet,
  linkOf,
  type PlateRaster,
  WORLD_EVAPORATION_MM_PER_YEAR,
} from '../api/worlds.ts';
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

/** The name of the run that the app starts by itself. */
export const OPENING_RAIN = 'Opening rain';

/** That rain is no part of a design, so another world and a recipe go without it. */
export function isAsked(step: Step): boolean {
  return step.type !== 'erode' || step.name !== OPENING_RAIN;
}

/** The parameters that have been changed since a map was generated. */
export function changedSettingsOf(terrain: Terrain, recipe: FullRecipe): Partial<TerrainParameters> {
  const { landPercent, latitudeDeg, rainMmPerYear, bayRiverLengthPercent, meandersPercent, riverWidthScale } =
    recipe.parameters;
  const generated: TerrainParameters = {
    ...defaults(TERRAIN_PARAMETERS, terrain.scale),
    ...{ latitudeDeg, rainMmPerYear, bayRiverLengthPercent, meandersPercent, riverWidthScale },
    landEvaporationMmPerYear: WORLD_EVAPORATION_MM_PER_YEAR,
    ...{ climate: true, sea: landPercent < 100, edges: isPlanet(recipe.preset) ? 'wrapped' : 'open' },
  };
  const changed = Object.entries(terrain.parameters).filter(
    ([name, value]) => value !== generated[name as keyof TerrainParameters],
  );
  return Object.fromEntries(changed);
}
