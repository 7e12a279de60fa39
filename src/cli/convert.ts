import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, extname } from 'node:path';
import type { Command } from 'commander';
import { CpuBackend } from '../api/backends.ts';
import {
  EXPORT_LAYERS,
  type ExportChoice,
  type ExportLayer,
  HEIGHT_FORMATS,
  type HeightFormat,
  LAYER_GROUPS,
  sourceOfHeightmap,
  sourceOfTerrain,
  targetOf,
} from '../api/exports.ts';
import { MAX_SIDECAR_BYTES } from '../api/formats.ts';
import type { Backend } from '../api/index.ts';
import { DRAIN_PARAMETERS } from '../api/maps.ts';
import { SITE_PARAMETERS, TERRAIN_PARAMETERS } from '../api/parameters.ts';
import { InputError } from '../core/errors.ts';
import { withBackend } from './backend.ts';
import { BIOMES_OPTION, biomesFrom, MATERIALS_OPTION } from './drained-layers.ts';
import {
  addExportOptions,
  choiceOf,
  type Exported,
  type ExportOptions,
  type ExportRequest,
  exportRows,
  writeExport,
} from './exporting.ts';
import { addInputOptions, inputPaths } from './input.ts';
import { type MapJobOptions, parameterChanges, parameterHelp } from './job.ts';
import { addCommonOptions, chooseFrom, collect } from './options.ts';
import { OutputFolder } from './output.ts';
import {
  biomesOf,
  cartographyFrom,
  mergeProjectCartography,
  mergeProjectParameters,
  RECIPE_OPTION,
  readMapInput,
  workOn,
  writeProject,
} from './project.ts';
import { exampleHelp, print } from './report.ts';

const PARAMETERS = { ...DRAIN_PARAMETERS, ...SITE_PARAMETERS };
const ALIASES: Readonly<Record<string, HeightFormat>> = { raw: 'r16', tiff: 'tif' };
/** What a file of each kind can hold besides heights. With no heights either, the first is the usual one. */
const HOLDS: Readonly<Record<string, readonly ExportLayer[]>> = {
  png: ['map', 'normal', 'splat', 'flow-map', ...(Object.keys(LAYER_GROUPS.Masks) as ExportLayer[])],
  tif: ['hand', 'wetness', 'water-surface', 'materials'],
  csv: ['scatter'],
  glb: ['mesh'],
  svg: ['svg'],
  geojson: ['rivers', 'lakes', 'coast', 'sites', 'names'],
};
/** These need no drainage, so no backend is opened for them. */
const DRY_LAYERS: readonly ExportLayer[] = ['height', 'normal', 'slope', 'curvature', 'occlusion', 'soil', 'coast'];

type ConvertOptions = Omit<MapJobOptions, 'out'> &
  ExportOptions & { readonly biomes?: string; readonly materials?: string };

/** OUT is a folder, an archive, or one layer's file, with any others beside it. */
function requestOf(output: string, options: ConvertOptions): { path: string; request: ExportRequest } {
  const { target, meshError: meshErrorM } = options;
  const asked =
    options.layers === undefined ? undefined : chooseFrom('layer', EXPORT_LAYERS, options.layers.split(','));
  const extension = /[\\/]$/.test(output) ? '' : extname(output).slice(1);
  const kind = extension.toLowerCase();
  // The range that the input's codes have keeps those codes.
  const ranged = { ...options, outRange: options.outRange ?? options.range };
  if (kind === '' || kind === 'zip') {
    const request = { choice: choiceOf(ranged), layers: asked ?? targetOf(target).layers, meshErrorM, notes: true };
    return kind ? { path: dirname(output), request: { ...request, zip: basename(output) } } : { path: output, request };
  }

  const format = Object.hasOwn(HEIGHT_FORMATS, kind)
    ? (kind as HeightFormat)
    : Object.hasOwn(ALIASES, kind) && ALIASES[kind];
  const holds = [...(format ? (['height'] as const) : []), ...(Object.hasOwn(HOLDS, kind) ? HOLDS[kind] : [])];
  if (holds.length === 0) {
    const known = new Set([HEIGHT_FORMATS, ALIASES, HOLDS].flatMap((table) => Object.keys(table)));
    throw new InputError(
      `Thalweg writes no .${extension} files. Use .${[...known].join(', .')}, .thalweg or .zip, or a folder.`,
    );
  }
  const layers = asked ?? [holds[0]];
  const main = holds.find((layer) => layers.includes(layer));
  if (!main) {
    throw new InputError(
      `A .${extension} file cannot hold ${layers.join(' or ')}. Give a folder or a .zip as the output, or choose from: ${holds.join(', ')}.`,
    );
  }
  if (main === 'height' && options.format && options.format !== format) {
    throw new InputError(`--format ${options.format} contradicts .${extension}. Leave it out.`);
  }
  const own = main === 'height' && format ? { format, extension } : undefined;
  const stem = basename(output, extname(output));
  const notes = target !== undefined || layers.length > 1;
  const choice = choiceOf({ ...ranged, ...own });
  return {
    path: dirname(output),
    request: { choice, layers, stem, main, extension: own?.extension, meshErrorM, notes },
  };
}

function isSidecarOf(path: string, format: HeightFormat): boolean {
  const bits = new RegExp(`"bbp"\\s*:\\s*${format === 'r32' ? 32 : 16}\\b`);
  const found = statSync(path);
  return found.isFile() && found.size <= MAX_SIDECAR_BYTES && bits.test(readFileSync(path, 'utf8'));
}

/** A sidecar replaces only one of its own kind. */
function namer(folder: OutputFolder, { format, target }: ExportChoice): (name: string) => string {
  const own = format ?? targetOf(target).formats[0];
  let before = '';
  return (name) => {
    const [path, raw] = [folder.pathOf(name), before];
    before = name;
    if (name.endsWith('.json') && own !== 'json') {
      const taken = existsSync(path) && (folder.isInput(name) || !isSidecarOf(path, own));
      // A sidecar comes right after its file.
      if (taken || existsSync(folder.pathOf(`${raw}.json`))) return `${raw}.json`;
    }
    return name;
  };
}

async function convertToProject(inputs: string[], output: string, options: ConvertOptions): Promise<void> {
  if (options.target || options.layers || options.format || options.tileSize || options.outRange) {
    throw new InputError(
      'A project holds the whole map, so it takes no target, layers, format, tiles or range. Leave them out.',
    );
  }
  const changes = parameterChanges(TERRAIN_PARAMETERS, options);
  const [chosen, cartography] = [biomesFrom(options.biomes), cartographyFrom(options)];
  const map = await readMapInput(inputs, options);
  const folder = new OutputFolder(dirname(output), [
    ...inputPaths(inputs),
    options.recipe,
    options.biomes,
    options.materials,
  ]);
  await withBackend(options.backend, async (backend) => {
    const work = await workOn(backend, map, changes, { biomes: biomesOf(map, options.biomes, chosen), cartography });
    await writeProject(folder, basename(output), work, map.project);
  });
  folder.commit();
  print(options.json, { files: [output], warnings: map.warnings }, [['Files', output]]);
}

/** Where a pattern such as `*.tif` was given alone, its last file is another tile and not the output. */
function checkOutput(inputs: readonly string[], output: string): void {
  const like = (input: string): boolean => extname(input).toLowerCase() === extname(output).toLowerCase();
  if (inputs.length < 2 || !inputs.every(like) || !statSync(output, { throwIfNoEntry: false })?.isFile()) return;
  throw new InputError(`${output} exists and may be one of the tiles. Name a new output last, or delete it first.`);
}

async function convert(paths: string[], options: ConvertOptions): Promise<void> {
  const [inputs, output] = [paths.slice(0, -1), paths[paths.length - 1]];
  if (inputs.length === 0 || output === '') {
    throw new InputError('The output is missing. Give a file, a folder or a .zip after the input.');
  }
  checkOutput(inputs, output);
  if (/\.thalweg$/i.test(output)) return convertToProject(inputs, output, options);
  const { path, request } = requestOf(output, options);
  const asked = parameterChanges(PARAMETERS, options);
  const [chosen, cartography] = [biomesFrom(options.biomes), cartographyFrom(options)];
  const map = await readMapInput(inputs, options);
  const [changes, biomes] = [mergeProjectParameters(PARAMETERS, map, asked), biomesOf(map, options.biomes, chosen)];
  const folder = new OutputFolder(path, [...inputPaths(inputs), options.recipe, options.biomes, options.materials]);
  const rename = namer(folder, request.choice);
  const write = async (backend?: Backend): Promise<Exported> => {
    if (!backend || !map.project)
      return writeExport(
        folder,
        sourceOfHeightmap(backend ?? new CpuBackend(), map, {
          parameters: changes,
          biomes,
          cartography: mergeProjectCartography(map, cartography),
        }),
        request,
        rename,
      );
    // Its soil, its water and what has been worn away go into the masks.
    const { terrain, source } = await workOn(backend, map, changes, { biomes, cartography });
    return writeExport(folder, sourceOfTerrain(terrain, source.heights), request, rename);
  };
  const dry = request.layers.every((layer) => DRY_LAYERS.includes(layer) && !(map.project && layer === 'soil'));
  const exported = await (dry ? write() : withBackend(options.backend, write));
  folder.commit();
  const files = exported.names.map((name) => folder.pathOf(name));
  print(options.json, { ...exported.facts, files, warnings: [...map.warnings, ...exported.warnings] }, [
    ...exportRows(request, exported),
    ['Files', files.join(', ')],
  ]);
}

export function addConvert(program: Command): void {
  const command = program
    .command('convert')
    .usage('[options] <input...> <output>')
    .argument('<paths...>', 'a heightmap or adjacent tiles, and last the output: a file, a folder or a .zip')
    .description('rewrite a heightmap in the format of the output’s extension, or export it to a folder or a .zip')
    .option('--layers <a,b>', `write only these, of ${EXPORT_LAYERS.join(', ')}`);
  addCommonOptions(addInputOptions(addExportOptions(command)))
    .option('--set <name=value>', 'set a parameter; may be repeated', collect)
    .option(...RECIPE_OPTION)
    .option(...BIOMES_OPTION)
    .option(...MATERIALS_OPTION)
    .addHelpText('after', parameterHelp(PARAMETERS))
    .addHelpText(
      'after',
      exampleHelp(
        'convert N57E011.hgt coast.tif',
        'convert N46E007.hgt.zip N46E008.hgt.zip alps.tif',
        'convert valley.tif valley.png --out-range 0:3000 --tile-size 513',
        'convert valley.tif unreal.zip --target unreal',
        'convert valley.tif masks --layers slope,flow,normal',
      ),
    )
    .action(convert);
}
