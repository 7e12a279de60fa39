/** Recipes, links and presets of generated worlds, and the lessons. */

export { WORLD_PASSES } from '../generation/world/generate.ts';
export { levelsOf } from '../generation/world/levels.ts';
export { extrasOf, linkOf, recipeOf } from '../generation/world/link.ts';
export { WORLD_EVAPORATION_MM_PER_YEAR } from '../generation/world/parameters.ts';
export { drawPlates, type PlateRaster } from '../generation/world/plate-raster.ts';
export { PRESETS, type PresetName } from '../generation/world/presets.ts';
export { completeRecipe, type FullRecipe, gridOf, isPlanet, PRESET_PARAMETER } from '../generation/world/recipe.ts';
export { checkRecipe, type RecipeFile, readRecipe, writeRecipe } from '../generation/world/recipe-file.ts';
export { readSketch, SKETCH_LETTERS } from '../generation/world/sketch.ts';
export { type Experiment, LESSON_GRID } from '../lessons/experiment.ts';
export { EXPERIMENTS, type ExperimentName } from '../lessons/experiments.ts';
export { SIMPLE_RULES } from '../lessons/rules.ts';
