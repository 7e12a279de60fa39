/** `build`: a source and its steps, evaluated at the working size and written at any other. */
import type { Command } from 'commander';
import { sourceOfTerrain } from '../api/exports.ts';
import { atSize, type Backend, build, type MapWithSource, resize, type Step } from '../api/index.ts';
import { classesOf } from '../api/maps.ts';
import { TERRAIN_PARAMETERS, WORLD_PARAMETERS } from '../api/parameters.ts';
import type { Project } from '../api/projects.ts';
import { checkStepsFor, titleOf } from '../api/steps.ts';
import { gridOf, isPlanet } from '../api/worlds.ts';
import { InputError } from '../core/errors.ts';
import { checkSize, type Size, sameSize } from '../core/grid.ts';
import { withBackend } from './backend.ts';
import { biomesFrom, countRows, writePlainLayers } from './drained-layers.ts';
import { addExportOptions, exportRows, shareLayers, withExportLayers, writeExport } from './exporting.ts';
import { addWorldOptions, type GenerateOptions, LAYERS, orderOf, runGenerate } from './generate.ts';
import { addInputOptions, type InputOptions } from './input.ts';
import { addFolderOptions, finishJob, openFolder, parameterChanges } from './job.ts';
import { addCommonOptions, parseSides } from './options.ts';
import { holdsRecipe, PROJECT_FILE, readMapInput, recipeFrom, workOn, writeProject } from './project.ts';
import { exampleHelp, figure, print, progress, warn } from './report.ts';

const PARAMETERS = { ...TERRAIN_PARAMETERS, ...WORLD_PARAMETERS };
const SLICE = { sliceMs: 100 };

interface BuildOptions extends GenerateOptions, Omit<InputOptions, 'size'> {
  readonly workingSize?: Partial<Size>;
  readonly rawSize?: InputOptions['size'];
}

/** All that can be checked has been, before a backend is opened. */
interface Source {
  readonly size: Size;
  readonly project?: Project;
  readonly warnings: readonly string[];
  open(backend: Backend): Promise<MapWithSource>;
}

/** One side keeps the map's shape. */
function sizeOf(asked: Partial<Size> | undefined, map: Size): Size {
  const { width = map.width, height = Math.round((width * map.height) / map.width) } = asked ?? {};
  checkSize(width, height);
  return { width, height };
}

function recipeSource(path: string, options: BuildOptions): Source {
  if (options.river)
    throw new InputError('--river counts in cells. For a recipe with steps, add a step of the type "river".');
  const { recipe, changes, steps } = orderOf({ ...options, recipe: path, size: options.workingSize }, PARAMETERS);
  const settings = { ...changes, ...parameterChanges(TERRAIN_PARAMETERS, { seaLevel: options.seaLevel }) };
  const [biomes, checked] = [biomesFrom(options.biomes), checkStepsFor(gridOf(recipe), steps)];
  const job = { ...SLICE, biomes, undoBytes: 0, onProgress: progress('Building') };
  const size = sizeOf(options.size, recipe);
  if (isPlanet(recipe.preset) && size.width !== 2 * size.height)
    throw new InputError('A planet must be twice as wide as it is high.');
  return { size, warnings: [], open: (backend) => build(backend, { ...recipe, settings, steps: checked }, job) };
}

async function mapSource(paths: readonly string[], options: BuildOptions): Promise<Source> {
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
  const open = async (backend: Backend): Promise<MapWithSource> => {
    const first = await workOn(backend, map, changes);
    if (biomes) await first.terrain.setBiomes(biomes);
    const work = sameSize(working, map.grid)
      ? first
      : await resize(backend, first, working, { ...SLICE, onProgress: progress('Resizing') });
    if (work !== first) await first.terrain.destroy();
    await work.terrain.setSteps([...work.terrain.steps, ...added], { onProgress: progress('Building') });
    return work;
  };
  return { size: sizeOf(options.size, working), project: map.project, warnings: map.warnings, open };
}

function problemsOf({ terrain }: MapWithSource): string[] {
  return terrain.steps.flatMap((step: Step, index) => {
    const problem = terrain.evaluator.problems.get(step);
    return problem ? `Step ${index + 1} (${titleOf(step)}) was passed over. ${problem}` : [];
  });
}

export async function runBuild(paths: string[], options: BuildOptions): Promise<void> {
  const path = paths.find(holdsRecipe);
  if (path && (paths.length > 1 || options.recipe))
    throw new InputError('A recipe cannot be joined to other files. Give it alone.');
  // With no steps there is no working size, and the world is made at the size that is asked for.
  if (path && recipeFrom(path).steps.length === 0 && !options.workingSize && options.seaLevel === undefined)
    return runGenerate({ ...options, recipe: path }, PARAMETERS);
  const { layers, exports } = shareLayers(options, [...LAYERS, 'project'], LAYERS);
  const source = path ? recipeSource(path, options) : await mapSource(paths, options);
  const folder = openFolder(options, layers, paths);

  const { names, computeSeconds, warnings, exported, ...facts } = await withBackend(
    options.backend,
    async (backend) => {
      const start = performance.now();
      const work = await source.open(backend);
      const { grid, steps } = work.terrain;
      if (layers.includes('project')) await writeProject(folder, PROJECT_FILE, work, source.project);
      const same = sameSize(source.size, grid);
      const terrain = same
        ? work.terrain
        : await atSize(work.terrain, source.size, { ...SLICE, onProgress: progress('Refining') });
      const computeSeconds = (performance.now() - start) / 1000;
      const problems = problemsOf(work);
      if (!same) await work.terrain.destroy();
      const rivers = { bays: layers.includes('bays') };
      const output = { ...sourceOfTerrain(terrain), riverMap: () => terrain.products.riverMap(rivers) };
      const written = await writePlainLayers(
        folder,
        output,
        layers.filter((layer) => layer !== 'project'),
      );
      const exported = exports && (await writeExport(folder, output, exports));
      return {
        ...written,
        exported,
        names: [...written.names, ...(layers.includes('project') ? [PROJECT_FILE] : []), ...(exported?.names ?? [])],
        warnings: [...problems, ...written.warnings],
        computeSeconds,
        recipe: work.recipe,
        steps: steps.length,
        workingSize: [grid.width, grid.height],
        ...source.size,
        cellSize: terrain.grid.cellSizeM,
        parameters: terrain.parameters,
        biomes: layers.includes('biomes') ? classesOf(terrain.biomes).map(({ name }) => name) : undefined,
        adapter: backend.adapter,
        peakGpuBytes: backend.peakGpuBytes,
      };
    },
  );
  warn(warnings);
  const report = await finishJob(folder, names, computeSeconds, {
    ...facts,
    export: exported?.facts,
    warnings: [...source.warnings, ...warnings, ...(exported?.warnings ?? [])],
  });
  print(options.json, report, [
    ['Steps', `${facts.steps}, on ${facts.workingSize.join(' × ')} cells`],
    ['Output', `${facts.width} × ${facts.height} cells of ${figure(facts.cellSize[0])} m`],
    ['Time', `${figure(computeSeconds, 3)} s on ${facts.adapter}`],
    ...countRows(facts),
    ...exportRows(exports, exported),
    ['Files', report.files.join(', ')],
  ]);
}

export function addBuild(program: Command): void {
  const command = program
    .command('build <source...>')
    .description('evaluate a recipe, a project or a heightmap with its steps, at any size')
    .option(
      '--size <n>',
      'the width of the output, or WxH; more cells get more detail (default: the working size)',
      parseSides,
    )
    .option('--working-size <n>', 'the size at which the steps are done (default: the source’s own)', parseSides);
  addFolderOptions(addWorldOptions(command), withExportLayers([...LAYERS, 'project']));
  addCommonOptions(addInputOptions(addExportOptions(command), '--raw-size'))
    .addHelpText('after', '\nIt takes the parameters of generate and of erode. A map also gets the steps of --recipe.')
    .addHelpText(
      'after',
      exampleHelp(
        'build examples/valley.json --out valley',
        'build valley.thalweg --out delivery --size 4096 --target unreal',
        'build dem.tif --recipe road.json --out built',
      ),
    )
    .action(runBuild);
}
