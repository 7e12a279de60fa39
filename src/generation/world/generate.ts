import type { Backend } from '../../compute/backend.ts';
import type { Kernel } from '../../compute/pass.ts';
import { sample } from '../../compute/sample.ts';
import { type JobOptions, Scheduler, type SchedulerOptions } from '../../compute/scheduler.ts';
import { scoped } from '../../compute/scope.ts';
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
import { carve } from './carve.ts';
import { Carver } from './carver.ts';
import { COAST_SIDE, type Level, levelsOf, plateGridSizeOf } from './levels.ts';
import { checkMemory } from './memory.ts';
import { planWorld, type WorldPlan } from './plan.ts';
import { completeRecipe, type FullRecipe, type Recipe } from './recipe.ts';
import { enlarge, refine } from './refine.ts';
import { smoothSlopes } from './smooth-slopes.ts';
import { subside } from './subside.ts';

export const WORLD_PASSES: readonly Kernel[] = [
  refine,
  enlarge,
  route,
  runoff,
  discharge,
  carve,
  smoothSlopes,
  sample,
  subside,
  ...SHAPING_PASSES,
];

/** The rounds of the first level after which the gain and the rain are set. */
const CALIBRATIONS = [6, 14, 24];
/** What a round costs apart from its cells, for the progress bar. */
const ROUND_COST_CELLS = 30_000;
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
  const enlarges = Math.max(recipe.width, recipe.height) > COAST_SIDE;
  for (const pass of WORLD_PASSES) if (enlarges || pass !== enlarge) backend.prepare(pass).catch(() => undefined);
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
  } as const;
  const costOf = ({ width, height }: Level): number => width * height + ROUND_COST_CELLS;
  const cost = levels.reduce((sum, level) => sum + costOf(level) * (level.rounds + 1), 0);

  let outline: Heightmap | undefined;
  const carved = await scoped(backend, recipe, async (scope) => {
    const carver = new Carver(scheduler, scope, recipe, plan, options.signal);
    let done = 0;
    for (const [index, level] of levels.entries()) {
      for (let round = 0; round <= level.rounds; round++) {
        await (round === 0 ? carver.refine(level) : carver.carve());
        if (index === 0 && CALIBRATIONS.includes(round)) await carver.calibrate();
        done += costOf(level);
        options.onProgress?.(((1 - SHAPING_SHARE) * done) / cost);
      }
      const settles = Math.max(level.width, level.height) >= COAST_SIDE;
      if (settles) await carver.settleCoast();
      const cells = level.width * level.height;
      if (cells >= recipe.width * recipe.height) continue;
      if (settles) outline ??= await carver.heightmap();
      if (options.onPreview && cells <= MAX_PREVIEW_CELLS)
        await options.onPreview({ ...(await carver.heightmap()), ...UNSHAPED, recipe, parameters, plan });
    }
    return carver.heightmap();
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
