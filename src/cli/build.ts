/** `build`: a source and its steps, evaluated at the working size and written at any other, whole or in part. */
import type { Command } from 'commander';
import { sourceOfTerrain } from '../api/exports.ts';
import { atSize, openRegion } from '../api/index.ts';
import { classesOf } from '../api/maps.ts';
import { planRegion } from '../api/regions.ts';
import { InputError } from '../core/errors.ts';
import { MAX_SIDE, sameSize } from '../core/grid.ts';
import { withBackend } from './backend.ts';
import { type BuildOptions, mapSource, PARAMETERS, problemsOf, recipeSource, SLICE, sizeOf } from './build-source.ts';
import { runTiles } from './build-tiles.ts';
import { countRows, writePlainLayers } from './drained-layers.ts';
import { addExportOptions, exportRows, shareLayers, withExportLayers, writeExport } from './exporting.ts';
import { addWorldOptions, LAYERS, runGenerate } from './generate.ts';
import { addInputOptions } from './input.ts';
import { addFolderOptions, finishJob, openFolder } from './job.ts';
import { addCommonOptions, parseNumbers, parseSides } from './options.ts';
import { holdsRecipe, PROJECT_FILE, recipeFrom, writeProject } from './project.ts';
import { exampleHelp, figure, print, progress, warn } from './report.ts';

export async function runBuild(paths: string[], options: BuildOptions): Promise<void> {
  const path = paths.find(holdsRecipe);
  if (path && (paths.length > 1 || options.recipe))
    throw new InputError('A recipe cannot be joined to other files. Give it alone.');
  const { region, tileSize, size: asked } = options;
  const open = async () => (path ? recipeSource(path, options) : mapSource(paths, options));
  if (tileSize !== undefined) return runTiles(await open(), paths, options);
  if (options.tile) throw new InputError('--tile names one tile of a world. Give the --tile-size too.');
  if (Math.max(asked?.width ?? 0, asked?.height ?? 0) > MAX_SIDE)
    throw new InputError(`One map has at most ${MAX_SIDE} cells a side. Add --tile-size 4096 to build it in tiles.`);
  // With no steps there is no working size, and the world is made at the size that is asked for.
  if (path && recipeFrom(path).steps.length === 0 && !region && !options.workingSize && options.seaLevel === undefined)
    return runGenerate({ ...options, recipe: path }, PARAMETERS);
  const { layers, exports } = shareLayers(options, [...LAYERS, 'project'], LAYERS);
  const source = await open();
  const { width, height } = region
    ? planRegion(source.grid, source.wrap, region, asked ?? {}).grid
    : sizeOf(asked, source.grid);
  const size = { width, height };
  const folder = openFolder(options, layers, paths);

  const { names, computeSeconds, warnings, exported, ...facts } = await withBackend(
    options.backend,
    async (backend) => {
      const start = performance.now();
      const work = await source.open(backend);
      const { grid, steps } = work.terrain;
      const job = { ...SLICE, onProgress: progress('Refining') };
      const part = region && (await openRegion(work, region, { ...size, ...job }));
      if (layers.includes('project'))
        await writeProject(folder, PROJECT_FILE, part ?? work, part ? undefined : source.project);
      const terrain = part?.terrain ?? (sameSize(size, grid) ? work.terrain : await atSize(work.terrain, size, job));
      const computeSeconds = (performance.now() - start) / 1000;
      const problems = problemsOf(work);
      if (terrain !== work.terrain) await work.terrain.destroy();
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
        ...size,
        region,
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
    warnings: [...new Set([...source.warnings, ...warnings, ...(exported?.warnings ?? [])])],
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
    .option('--working-size <n>', 'the size at which the steps are done (default: the source’s own)', parseSides)
    .option('--region <w,s,e,n>', 'only this box, in the map’s own coordinates', parseNumbers('WEST,SOUTH,EAST,NORTH'))
    .option(
      '--tile <i,j>',
      'with --tile-size: only the tile in this column and row, from 0,0 in the north-west',
      parseNumbers('I,J'),
    );
  addFolderOptions(addWorldOptions(command), withExportLayers([...LAYERS, 'project']));
  addCommonOptions(addInputOptions(addExportOptions(command), '--raw-size'))
    .addHelpText('after', '\nIt takes the parameters of generate and of erode. A map also gets the steps of --recipe.')
    .addHelpText(
      'after',
      exampleHelp(
        'build examples/valley.json --out valley',
        'build valley.thalweg --out delivery --size 4096 --target unreal',
        'build examples/valley.json --out lake --region 1500,500,2700,1700 --size 1200',
        'build examples/valley.json --out tiles --size 16384 --tile-size 4096',
        'build dem.tif --recipe road.json --out built',
      ),
    )
    .action(runBuild);
}
