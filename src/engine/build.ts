/** Makes a map from a source and a list of steps, and makes it again at another size or from another source. */
import { type Cartography, checkCartography, type Names } from '../cartography/cartography.ts';
import type { Material } from '../cartography/materials.ts';
import type { Backend } from '../compute/backend.ts';
import { type JobOptions, partOf, type SchedulerOptions } from '../compute/scheduler.ts';
import { checkGrid, meanCellSizeM, type Size, sameSize } from '../core/grid.ts';
import type { Heightmap } from '../core/heightmap.ts';
import { withChanges } from '../domain/parameters.ts';
import { resampledGrid } from '../domain/resample.ts';
import { generate } from '../generation/world/generate.ts';
import { drawPlates, type PlateRaster } from '../generation/world/plate-raster.ts';
import { completeRecipe, type FullRecipe, gridOf, type Recipe } from '../generation/world/recipe.ts';
import { NO_WATERWAYS, type Waterways } from '../landforms/rivers/waterways.ts';
import type { DetailOptions } from './detail.ts';
import { TERRAIN_PARAMETERS, type TerrainParameters } from './parameters.ts';
import { resizedStart } from './resized.ts';
import { rescaled } from './steps/check.ts';
import { carryOver, checkStepsFor, withFirstSteps } from './steps/first-steps.ts';
import type { Step } from './steps/step.ts';
import { Terrain, type TerrainOptions } from './terrain.ts';

/** A map, and where it came from. */
export interface MapWithSource {
  readonly name: string;
  readonly terrain: Terrain;
  /** What a reset returns to. */
  readonly source: Heightmap & { readonly waterways?: Waterways };
  readonly recipe?: FullRecipe;
  /** @internal */
  readonly plates?: PlateRaster;
  /** @internal */
  readonly lesson?: string;
}

/** A recipe as its file holds it. */
export interface BuildRecipe extends Recipe {
  readonly steps?: readonly Step[];
  /** In place of the standard ones. */
  readonly materials?: readonly Material[];
  readonly names?: Names;
  readonly settings?: Partial<TerrainParameters>;
}

export interface BuildOptions extends JobOptions, SchedulerOptions, Pick<TerrainOptions, 'undoBytes' | 'biomes'> {
  /** @internal Over the recipe's. */
  readonly cartography?: Partial<Cartography>;
}

export interface ResizeOptions extends JobOptions, SchedulerOptions, Pick<DetailOptions, 'detailPercent'> {
  /** @internal These let a page do the work in its workers. */
  readonly resample?: DetailOptions['resample'];
  /** @internal */
  makeWorld?(recipe: FullRecipe, job: JobOptions): Promise<MapWithSource['source']>;
}

/** What `build` lets the cache of a map's steps use, unless it is told otherwise. */
const USUAL_UNDO_BYTES = 2 ** 30;

export async function build(
  backend: Backend,
  { steps = [], settings = {}, materials, names, ...wanted }: BuildRecipe = {},
  options: BuildOptions = {},
): Promise<MapWithSource> {
  const recipe = completeRecipe(wanted);
  checkStepsFor(gridOf(recipe), steps);
  const cartography = checkCartography({ materials: materials && { materials }, names, ...options.cartography });
  withChanges(TERRAIN_PARAMETERS, {} as TerrainParameters, settings);
  const source = await generate(backend, recipe, partOf(options, 0, 0.5));
  const { sliceMs, biomes, undoBytes = USUAL_UNDO_BYTES } = options;
  const { bayRiverLengthPercent } = recipe.parameters;
  const parameters = { ...source.parameters, bayRiverLengthPercent, ...settings };
  const terrain = await Terrain.create(backend, source, { sliceMs, biomes, cartography, undoBytes, parameters });
  await withFirstSteps(terrain, steps, partOf(options, 0.5, 1));
  return { name: `${recipe.preset}, seed ${recipe.seed}`, terrain, source, recipe, plates: drawPlates(source.plan) };
}

/** The same source and steps at another working size. The old map stays as it is. */
export async function resize(
  backend: Backend,
  map: MapWithSource,
  size: Size,
  options: ResizeOptions = {},
): Promise<MapWithSource> {
  const { terrain: old, name, plates } = map;
  const { scale, start, parameters, biomes, cartography } = await old.inspect(async (state) => ({ ...state }));
  const grid = resampledGrid(old.grid, size);
  checkGrid(grid);
  const { makeWorld = (recipe, job) => generate(backend, recipe, { ...job, sliceMs: options.sliceMs }) } = options;
  const opened = { ...map.source, grid: old.grid, waterways: map.source.waterways ?? NO_WATERWAYS };
  const fromSource = start.heights === opened.heights;
  const keepsShape = size.width * old.grid.height === size.height * old.grid.width;
  const recipe = map.recipe && fromSource && keepsShape ? completeRecipe({ ...map.recipe, ...size }) : map.recipe;
  const first = { ...partOf(options, 0, 0.5), boundary: parameters };
  const source =
    recipe && recipe !== map.recipe
      ? sameSize(size, old.grid)
        ? opened
        : await makeWorld(recipe, first)
      : await resizedStart(backend, opened, size, first);
  const own = { ...scale, cellSizeM: meanCellSizeM(grid) };
  const terrain = await Terrain.create(backend, source, {
    sliceMs: options.sliceMs,
    scale: own,
    biomes,
    cartography,
    parameters: rescaled(parameters, scale, own),
    start: fromSource ? undefined : await resizedStart(backend, start, size, { ...first, onProgress: undefined }),
  });
  return {
    name,
    source,
    ...(keepsShape && { recipe, plates }),
    terrain: await carryOver(old, terrain, partOf(options, 0.5, 1)),
  };
}
