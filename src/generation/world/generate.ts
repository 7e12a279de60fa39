import type { Backend } from '../../compute/backend.ts';
import type { Kernel } from '../../compute/pass.ts';
import { sample } from '../../compute/sample.ts';
import { type JobOptions, Scheduler, type SchedulerOptions } from '../../compute/scheduler.ts';
import { scoped } from '../../compute/scope.ts';
import type { Size } from '../../core/grid.ts';
import type { Heightmap } from '../../core/heightmap.ts';
import { pick } from '../../domain/parameters.ts';
import { discharge } from '../../drainage/discharge.ts';
import { route } from '../../drainage/route.ts';
import { runoff } from '../../drainage/runoff.ts';
import { SHAPING_PARAMETERS } from '../../landforms/rivers/parameters.ts';
import {
  SHAPING_PASSES,
  type ShapedMap,
  type ShapeOptions,
  shapeInPlace,
  UNSHAPED,
} from '../../landforms/rivers/shape.ts';
import { REFINE_PASSES } from '../refine/refine.ts';
import { carve } from './carve.ts';
import { Landscape } from './landscape.ts';
import { levelsOf, plateGridSizeOf, stagesOf } from './levels.ts';
import { checkMemory } from './memory.ts';
import { WORLD_EVAPORATION_MM_PER_YEAR } from './parameters.ts';
import { planWorld, type WorldPlan } from './plan.ts';
import { completeRecipe, type FullRecipe, gridOf, type Recipe } from './recipe.ts';
import { seat } from './seat.ts';
import { smoothSlopes } from './smooth-slopes.ts';
import { subside } from './subside.ts';
import { floodPlains, valleyFloors } from './valley-floors.ts';
import { startWorldJob } from './world-job.ts';

export const WORLD_PASSES: readonly Kernel[] = [
  seat,
  route,
  runoff,
  discharge,
  carve,
  smoothSlopes,
  sample,
  subside,
  floodPlains,
  ...REFINE_PASSES,
  valleyFloors,
  ...SHAPING_PASSES,
];

/** For the progress bar: the rounds of the first level, and the cells that are refined in the time of one. */
const [FIRST_ROUNDS, CELLS_A_ROUND] = [50, 40_000];
/** The share of the bar that is left for rivers and shores. */
const SHAPING_SHARE = 0.1;

export interface World extends ShapedMap {
  readonly recipe: FullRecipe;
  /** The sea, edges and climate that go with it, for `Terrain.create`. */
  readonly parameters: {
    readonly sea: boolean;
    readonly seaLevelM: number;
    readonly edges: 'open' | 'wrapped';
    readonly climate: boolean;
    readonly latitudeDeg: number;
    readonly rainMmPerYear: number;
    readonly landEvaporationMmPerYear: number;
  };
  /** @internal For the overlay of plates. */
  readonly plan: WorldPlan;
}

export interface GenerateOptions extends JobOptions, SchedulerOptions, Pick<ShapeOptions, 'rivers'> {
  /** Given the same world at 128², 256² and so on, while that is smaller, before its rivers are shaped. */
  readonly onPreview?: (preview: World) => unknown;
}

/** Larger previews would take time from the world itself. */
const MAX_PREVIEW_CELLS = 2048 ** 2;

export async function generate(backend: Backend, wanted: Recipe = {}, options: GenerateOptions = {}): Promise<World> {
  const recipe = completeRecipe(wanted);
  // The shaders compile while the plates are planned. A fault in one shows when it is called.
  for (const pass of WORLD_PASSES) backend.prepare(pass).catch(() => undefined);
  await checkMemory(backend, recipe);
  const levels = levelsOf(recipe);
  const scheduler = new Scheduler(backend, options);
  const plan = await planWorld(recipe, plateGridSizeOf(recipe), () => scheduler.pause(options.signal));
  const { latitudeDeg, rainMmPerYear } = recipe.parameters;
  const edges = plan.plateGrid.wrap ? 'wrapped' : 'open';
  const parameters = {
    sea: plan.landShare < 1,
    seaLevelM: 0,
    edges,
    climate: true,
    latitudeDeg,
    rainMmPerYear,
    landEvaporationMmPerYear: WORLD_EVAPORATION_MM_PER_YEAR,
  } as const;
  const costOf = ({ width, height }: Size): number => (width * height) / CELLS_A_ROUND;
  const cost = levels.slice(1).reduce((sum, level) => sum + costOf(level), FIRST_ROUNDS);
  let done = 0;
  const report = (work: number): void => options.onProgress?.(((1 - SHAPING_SHARE) * (done + work)) / cost);

  let outline: Heightmap | undefined;
  const carved = await scoped(backend, recipe, async (scope) => {
    const job = await startWorldJob({ scheduler, scope, signal: options.signal, recipe, plan });
    const landscape = new Landscape(job, (rounds) => {
      done += rounds;
      report(0);
    });
    const { graded, iced, drowned } = stagesOf(recipe, levels);
    for (const [index, level] of levels.entries()) {
      const grid = gridOf(recipe, level.width, level.height);
      if (index === 0) await landscape.raiseRanges(grid);
      else if (index <= graded) await landscape.gradeRivers(grid, index, index === drowned);
      else await landscape.refine(grid, (share) => report(share * costOf(level)));
      if (index === drowned && index > graded) await landscape.bend();
      if (index > 0) done += costOf(level);
      if (index === graded) await landscape.build();
      if (index === iced) await landscape.glaciate(3);
      else if (index === drowned && index > graded) await landscape.glaciate(1);
      if (index === drowned) {
        await landscape.weather();
        await landscape.drown();
      }
      const cells = level.width * level.height;
      if (cells >= recipe.width * recipe.height) continue;
      const previewed = options.onPreview && cells <= MAX_PREVIEW_CELLS;
      const map = previewed || index === drowned ? await landscape.heightmap() : undefined;
      if (index === drowned) outline = map && { ...map, heights: map.heights.slice() };
      if (map && previewed) await options.onPreview?.({ ...map, ...UNSHAPED, recipe, parameters, plan });
    }
    return landscape.heightmap();
  });
  const shaped = await shapeInPlace(backend, carved, {
    ...options,
    parameters: { ...parameters, ...pick(SHAPING_PARAMETERS, recipe.parameters) },
    seed: recipe.seed,
    outline,
    firstCutPercent: recipe.parameters.maxCutPercent,
    onProgress: (done) => options.onProgress?.(1 - SHAPING_SHARE * (1 - done)),
  });
  return { ...shaped, recipe, parameters, plan };
}
