/** What `build` starts from: a recipe, a project or a heightmap, at its working size and with its steps done. */
import { type Backend, type Box, build, type MapWithSource, resize, type Step } from '../api/index.ts';
import { resampledGrid } from '../api/maps.ts';
import { TERRAIN_PARAMETERS, WORLD_PARAMETERS } from '../api/parameters.ts';
import type { Project } from '../api/projects.ts';
import { checkStepsFor, titleOf } from '../api/steps.ts';
import { gridOf, isPlanet } from '../api/worlds.ts';
import { InputError } from '../core/errors.ts';
import { checkSize, type Grid, type Size, sameSize } from '../core/grid.ts';
import { biomesFrom } from './drained-layers.ts';
import { type GenerateOptions, orderOf } from './generate.ts';
import type { InputOptions } from './input.ts';
import { parameterChanges } from './job.ts';
import { cartographyFrom, readMapInput, recipeFrom, workOn } from './project.ts';
import { progress } from './report.ts';

export const PARAMETERS = { ...TERRAIN_PARAMETERS, ...WORLD_PARAMETERS };
export const SLICE = { sliceMs: 100 };

export interface BuildOptions extends GenerateOptions, Omit<InputOptions, 'size'> {
  readonly workingSize?: Partial<Size>;
  readonly rawSize?: InputOptions['size'];
  readonly region?: Box;
  readonly tile?: [number, number];
}

/** All that can be checked has been, before a backend is opened. */
export interface Source {
  /** At the working size. */
  readonly grid: Grid;
  readonly wrap: boolean;
  readonly project?: Project;
  readonly warnings: readonly string[];
  open(backend: Backend): Promise<MapWithSource>;
}

/** One side keeps the map's shape. */
export function sizeOf(asked: Partial<Size> | undefined, map: Size): Size {
  const { width = map.width, height = Math.round((width * map.height) / map.width) } = asked ?? {};
  checkSize(width, height);
  return { width, height };
}

export function recipeSource(path: string, options: BuildOptions): Source {
  if (options.river)
    throw new InputError('--river counts in cells. For a recipe with steps, add a step of the type "river".');
  const { recipe, changes, steps } = orderOf({ ...options, recipe: path, size: options.workingSize }, PARAMETERS);
  const settings = { ...changes, ...parameterChanges(TERRAIN_PARAMETERS, { seaLevel: options.seaLevel }) };
  const [biomes, checked] = [biomesFrom(options.biomes), checkStepsFor(gridOf(recipe), steps)];
  const job = {
    ...SLICE,
    biomes,
    cartography: cartographyFrom(options),
    undoBytes: 0,
    onProgress: progress('Building'),
  };
  const { width = 2, height = width / 2 } = options.size ?? {};
  if (isPlanet(recipe.preset) && !options.region && Math.abs(width - 2 * height) > 1)
    throw new InputError('A planet must be twice as wide as it is high.');
  return {
    grid: gridOf(recipe),
    wrap: isPlanet(recipe.preset),
    warnings: [],
    open: (backend) => build(backend, { ...recipe, settings, steps: checked }, job),
  };
}

export async function mapSource(paths: readonly string[], options: BuildOptions): Promise<Source> {
  const flag = (['preset', 'seed', 'sketch', 'river'] as const).find((name) => options[name] !== undefined);
  if (flag)
    throw new InputError(
      `--${flag} is for a recipe, and ${paths[0]} is a map. “Save recipe” in the app writes one with its steps.`,
    );
  const changes = parameterChanges(TERRAIN_PARAMETERS, { ...options, size: undefined });
  const map = await readMapInput(paths, { ...options, size: options.rawSize });
  const [added, working] = [
    checkStepsFor(map.grid, recipeFrom(options.recipe).steps),
    sizeOf(options.workingSize, map.grid),
  ];
  const biomes = options.biomes === undefined ? undefined : biomesFrom(options.biomes);
  const cartography = cartographyFrom(options);
  const open = async (backend: Backend): Promise<MapWithSource> => {
    const first = await workOn(backend, map, changes, { biomes, cartography });
    const work = sameSize(working, map.grid)
      ? first
      : await resize(backend, first, working, { ...SLICE, onProgress: progress('Resizing') });
    if (work !== first) await first.terrain.destroy();
    await work.terrain.setSteps([...work.terrain.steps, ...added], { onProgress: progress('Building') });
    return work;
  };
  const { edges } = { ...map.project?.manifest.parameters, ...changes };
  return {
    grid: resampledGrid(map.grid, working),
    wrap: edges === 'wrapped',
    project: map.project,
    warnings: map.warnings,
    open,
  };
}

export function problemsOf({ terrain }: MapWithSource): string[] {
  return terrain.steps.flatMap((step: Step, index) => {
    const problem = terrain.evaluator.problems.get(step);
    return problem ? `Step ${index + 1} (${titleOf(step)}) was passed over. ${problem}` : [];
  });
}
