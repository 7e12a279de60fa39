/** Brings recipes and links of earlier versions up to date. */
import type { WorldParameters } from './parameters.ts';
import type { Recipe } from './recipe.ts';

export const RECIPE_VERSION = 2;

/** What a recipe of version 1 meant by the values that it left out, where a preset now has others. */
const VERSION_1_PRESETS: Readonly<Record<string, Partial<WorldParameters>>> = {
  island: { mountainHeightM: 1300 },
  mountains: { mountainHeightM: 3800, reliefPercent: 85 },
  continent: { extentKm: 1500, landPercent: 35, plates: 9 },
};

/** One that names no version is of the first. */
export function migrated(recipe: Recipe, version = 1): Recipe {
  const { preset = 'island' } = recipe;
  if (version > 1 || !Object.hasOwn(VERSION_1_PRESETS, preset)) return recipe;
  return { ...recipe, parameters: { ...VERSION_1_PRESETS[preset], ...recipe.parameters } };
}
