import { type Command, Option } from 'commander';
import { type Backend, generate, Terrain, type TerrainParameters, type World } from '../api/index.ts';
import type { TerrainOptions } from '../api/maps.ts';
import { checkCartography } from '../api/maps.ts';
import {
  CLIMATE_PARAMETERS,
  DRAINAGE_PARAMETERS,
  type ParameterTable,
  parseAssignments,
  pick,
  SITE_PARAMETERS,
  TERRAIN_PARAMETERS,
  WORLD_PARAMETERS,
} from '../api/parameters.ts';
import {
  completeRecipe,
  drawPlates,
  type FullRecipe,
  linkOf,
  PRESET_PARAMETER,
  PRESETS,
  type PresetName,
  readSketch,
  WORLD_PASSES,
} from '../api/worlds.ts';
import type { Size } from '../core/grid.ts';
import { withBackend } from './backend.ts';
import {
  BIOMES_OPTION,
  biomesFrom,
  countRows,
  DRAINED_LAYERS,
  MATERIALS_OPTION,
  openSource,
  writeDrainedLayers,
  writePlainLayers,
} from './drained-layers.ts';
import {
  addExportOptions,
  type ExportOptions,
  exportRows,
  shareLayers,
  withExportLayers,
  writeExport,
} from './exporting.ts';
import { readText } from './input.ts';
import { addFolderOptions, finishJob, openFolder, parameterHelp } from './job.ts';
import { addCommonOptions, type CommonOptions, parseSides } from './options.ts';
import type { OutputFolder } from './output.ts';
import { cartographyFrom, PROJECT_FILE, recipeFrom, writeProject } from './project.ts';
import { exampleHelp, figure, print, progress, warn } from './report.ts';
import { RIVER_OPTION, type RiverOptions, shapingFacts, shapingRows } from './shaping.ts';

export const LAYERS = ['height', ...DRAINED_LAYERS] as const;
/** Those that are not the world's own change only its rivers, lakes, biomes and sites. */
const PARAMETERS = { ...DRAINAGE_PARAMETERS, ...CLIMATE_PARAMETERS, ...WORLD_PARAMETERS, ...SITE_PARAMETERS };

export interface GenerateOptions extends CommonOptions, RiverOptions, ExportOptions {
  readonly out: string;
  readonly preset?: PresetName;
  readonly recipe?: string;
  readonly seed?: string;
  readonly size?: Partial<Size>;
  readonly set?: string[];
  readonly sketch?: string;
  readonly biomes?: string;
  readonly materials?: string;
}

/** The world that the options ask for, and the changes to what follows from it. */
export function orderOf(
  options: GenerateOptions,
  table: ParameterTable = PARAMETERS,
): { recipe: FullRecipe; changes: Partial<TerrainParameters>; steps: readonly unknown[] } {
  const { recipe: file, settings, steps } = recipeFrom(options.recipe);
  const { preset = file.preset, seed = file.seed, size = file, sketch } = options;
  const assigned = parseAssignments(table, options.set ?? []);
  const others = Object.entries({ ...settings, ...assigned }).filter(([name]) => !(name in WORLD_PARAMETERS));
  // A recipe keeps its shape at another width.
  const shaped =
    size.width && file.width && file.height ? Math.round((size.width * file.height) / file.width) : undefined;
  const recipe = completeRecipe({
    preset,
    seed,
    width: size.width,
    height: size.height ?? shaped,
    parameters: { ...file.parameters, ...pick(WORLD_PARAMETERS, assigned) },
    sketch: sketch === undefined ? file.sketch : readSketch(readText(sketch)),
  });
  return { recipe, changes: Object.fromEntries(others), steps };
}

async function saveWorld(
  backend: Backend,
  folder: OutputFolder,
  source: World,
  options: TerrainOptions,
): Promise<void> {
  const { recipe, plan } = source;
  const terrain = await Terrain.create(backend, source, options);
  await writeProject(folder, PROJECT_FILE, {
    name: `${recipe.preset}, seed ${recipe.seed}`,
    terrain,
    source,
    recipe,
    plates: drawPlates(plan),
  });
  await terrain.destroy();
}

export async function runGenerate(options: GenerateOptions, table?: ParameterTable): Promise<void> {
  const { recipe, changes } = orderOf(options, table);
  const { layers, exports } = shareLayers(options, [...LAYERS, 'project'], LAYERS);
  const [biomes, cartography] = [biomesFrom(options.biomes), checkCartography(cartographyFrom(options))];
  const folder = openFolder(options, layers);

  const { names, computeSeconds, warnings, exported, ...facts } = await withBackend(
    options.backend,
    async (backend) => {
      for (const pass of WORLD_PASSES) await backend.prepare(pass);
      const start = performance.now();
      const map = await generate(backend, recipe, {
        rivers: options.river,
        sliceMs: 100,
        onProgress: progress('Carving'),
      });
      const carvingSeconds = (performance.now() - start) / 1000;
      if (layers.includes('project')) {
        await saveWorld(backend, folder, map, {
          parameters: pick(TERRAIN_PARAMETERS, { ...map.parameters, ...changes }),
          biomes,
          cartography,
        });
      }
      const parameters = { ...map.parameters, ...pick(PARAMETERS, changes) };
      const source = await openSource(backend, map, { parameters, biomes, cartography }, [
        ...layers,
        ...(exports?.layers ?? []),
      ]);
      const written = await (layers.some((layer) => layer !== 'height' && layer !== 'project')
        ? writeDrainedLayers(backend, folder, source, layers)
        : writePlainLayers(folder, source, layers));
      const computeSeconds = carvingSeconds + source.computeSeconds();
      const exported = exports && (await writeExport(folder, source, exports));
      return {
        exported,
        ...written,
        ...shapingFacts(map),
        names: [...written.names, ...(layers.includes('project') ? [PROJECT_FILE] : []), ...(exported?.names ?? [])],
        computeSeconds,
        adapter: backend.adapter,
        peakGpuBytes: backend.peakGpuBytes,
        cellSize: map.grid.cellSizeM,
      };
    },
  );
  warn(warnings);
  const report = await finishJob(folder, names, computeSeconds, {
    recipe,
    link: `#${linkOf(recipe)}`,
    ...facts,
    export: exported?.facts,
    warnings: [...new Set([...warnings, ...(exported?.warnings ?? [])])],
  });
  print(options.json, report, [
    [
      'World',
      `${recipe.preset}, seed ${JSON.stringify(recipe.seed)}, ${recipe.width} × ${recipe.height} cells of ${figure(facts.cellSize[0])} m`,
    ],
    ['Time', `${figure(computeSeconds, 3)} s on ${facts.adapter}`],
    ...shapingRows(facts),
    ...countRows(facts),
    ...exportRows(exports, exported),
    ['Files', report.files.join(', ')],
  ]);
}

/** The options that choose a world, apart from its size. */
export function addWorldOptions(command: Command): Command {
  return command
    .addOption(new Option('--preset <name>', 'the kind of world (default: island)').choices(PRESET_PARAMETER.choices))
    .option('--seed <text>', 'any text (default: 1)')
    .option('--sketch <file>', 'a text drawing to follow: s sea, l land, m mountains, . anything')
    .option(...RIVER_OPTION)
    .option(...BIOMES_OPTION)
    .option(...MATERIALS_OPTION);
}

/** `runBuild` takes over a recipe that has steps. */
export function addGenerate(
  program: Command,
  runBuild: (sources: string[], options: GenerateOptions) => Promise<void>,
): void {
  const presets = Object.entries(PRESETS).map(([name, { help }]) => `  ${name}: ${help}`);
  const command = program
    .command('generate')
    .description('make a world, with its rivers, lakes, biomes and sites')
    .option('--size <n>', 'the width, or WxH; a planet is half as high (default: 1024)', parseSides);
  addCommonOptions(
    addExportOptions(addFolderOptions(addWorldOptions(command), withExportLayers([...LAYERS, 'project']))),
  )
    .addHelpText('after', `\nPresets:\n${presets.join('\n')}`)
    .addHelpText('after', parameterHelp(PARAMETERS))
    .addHelpText(
      'after',
      exampleHelp(
        'generate --out world --preset continent --seed 8 --size 2048 --set plates=12',
        'generate --out world --recipe island-recipe.json --layers project',
      ),
    )
    .action((options: GenerateOptions) =>
      options.recipe && recipeFrom(options.recipe).steps.length > 0
        ? runBuild([options.recipe], { ...options, recipe: undefined })
        : runGenerate(options),
    );
}
