/** Projects and recipes on the command line. */
import { closeSync, openSync, readFileSync, readSync } from 'node:fs';
import { basename } from 'node:path';
import type { Waterways } from '../api/editing.ts';
import { headOf, type ReadResult } from '../api/formats.ts';
import { type Backend, type BiomeTable, type MapWithSource, Terrain, type TerrainParameters } from '../api/index.ts';
import { type Cartography, checkBiomeTable, checkCartography, readMaterialTable } from '../api/maps.ts';
import {
  defaults,
  type ParameterTable,
  pick,
  TERRAIN_PARAMETERS,
  type Values,
  withChanges,
} from '../api/parameters.ts';
import {
  isProject,
  openArchive,
  type Project,
  projectHeights,
  restoreProject,
  storedMaterialStrokes,
  streamProject,
} from '../api/projects.ts';
import { type RecipeFile, readRecipe } from '../api/worlds.ts';
import { InputError } from '../core/errors.ts';
import { type InputOptions, readInput, readText } from './input.ts';
import type { CommonOptions } from './options.ts';
import type { OutputFolder } from './output.ts';
import { progress } from './report.ts';

export const PROJECT_FILE = 'project.thalweg';
export const RECIPE_OPTION = ['--recipe <file>', 'a recipe saved from the app; other options win over it'] as const;
/** These tell what a heightmap does not say, or reshape it. */
const NOT_FOR_PROJECTS = [
  'cellSize',
  'range',
  'heightUnit',
  'heightScale',
  'nodata',
  'size',
  'byteOrder',
  'encoding',
  'smoothTerraces',
  'fillVoids',
  'crop',
  'resample',
  'detail',
];

/** A heightmap, or the ground of a project with the rest of it. */
export interface MapInput extends ReadResult {
  readonly name: string;
  readonly project?: Project;
  readonly waterways?: Waterways;
}

async function about<T>(path: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${basename(path)}: ${error.message}`) : error;
  }
}

export function recipeFrom(path: string | undefined): RecipeFile {
  if (path === undefined) return { recipe: {}, settings: {}, steps: [], cartography: {} };
  const file = readRecipe(readText(path));
  withChanges(TERRAIN_PARAMETERS, defaults(TERRAIN_PARAMETERS), file.settings);
  return file;
}

/** A file that cannot be read is left for the heightmap's reader to report. */
function startOfFile(path: string, bytes: number): Uint8Array {
  const head = new Uint8Array(bytes);
  let file: number | undefined;
  try {
    file = openSync(path, 'r');
    readSync(file, head, 0, head.length, 0);
  } catch {
    return head;
  } finally {
    if (file !== undefined) closeSync(file);
  }
  return head;
}

function holdsProject(path: string): boolean {
  return isProject(startOfFile(path, 64));
}

/** A heightmap may be JSON too, but it has none of a recipe's own keys. */
export function holdsRecipe(path: string): boolean {
  const head = headOf(startOfFile(path, 4096), 4096);
  return /^\s*\{(\s*\}|.*?("thalweg"\s*:\s*"recipe"|"(preset|seed|steps|parameters|sketch|settings)"\s*:))/s.test(head);
}

export async function readMapInput(paths: readonly string[], options: InputOptions & CommonOptions): Promise<MapInput> {
  const path = paths.find(holdsProject);
  if (path === undefined) return { ...(await readInput(paths, options)), name: basename(paths[0]) };
  return about(path, async () => {
    if (paths.length > 1) throw new InputError('A project cannot be joined to other files. Give it alone.');
    const given = Object.entries(options).find(
      ([name, value]) => value !== undefined && NOT_FOR_PROJECTS.includes(name),
    );
    if (given) {
      const flag = given[0].replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
      throw new InputError(`--${flag} is not for a project. Leave it out, or convert the project to a GeoTIFF first.`);
    }
    const project = await openArchive(readFileSync(path));
    const facts = {
      format: 'Thalweg project',
      terraced: false,
      warnings: [],
      assumed: { cellSize: false, range: false },
    };
    return { ...(await projectHeights(project)), ...facts, name: project.manifest.name, project };
  });
}

/** A project's own parameters, under those that were asked for. */
export function mergeProjectParameters<T extends ParameterTable, Changes extends object>(
  table: T,
  { project }: MapInput,
  changes: Changes,
): Changes & Partial<Values<T>> {
  return { ...pick(table, project?.manifest.parameters ?? {}), ...changes };
}

/** `chosen` is the table that `--biomes` named, if it did. */
export function biomesOf({ project }: MapInput, file: string | undefined, chosen: BiomeTable): BiomeTable {
  return project && file === undefined ? checkBiomeTable(project.manifest.biomes) : chosen;
}

/** The materials and the names that the options ask for, and no others. */
export function cartographyFrom({
  recipe,
  materials,
}: {
  readonly recipe?: string;
  readonly materials?: string;
}): Partial<Cartography> {
  const asked = {
    ...recipeFrom(recipe).cartography,
    ...(materials !== undefined && { materials: readMaterialTable(readText(materials)) }),
  };
  return Object.fromEntries(Object.entries(checkCartography(asked)).filter(([name]) => name in asked));
}

/** Over those of a project, with the materials that its steps have painted. */
export function mergeProjectCartography({ project }: MapInput, asked: Partial<Cartography>): Cartography {
  const own = checkCartography({ ...project?.manifest.cartography, ...asked });
  return project ? { ...own, strokes: [...own.strokes, ...storedMaterialStrokes(project)] } : own;
}

/** Puts an input on the backend, a project with all that it holds. */
export async function workOn(
  backend: Backend,
  map: MapInput,
  parameters: Partial<TerrainParameters>,
  { biomes, cartography = {} }: { biomes?: BiomeTable; cartography?: Partial<Cartography> } = {},
): Promise<MapWithSource> {
  const work = map.project
    ? await restoreProject(backend, map.project, { sliceMs: 100 })
    : { name: map.name, source: map, terrain: await Terrain.create(backend, map, { parameters, sliceMs: 100 }) };
  if (map.project) await work.terrain.set(parameters);
  if (biomes) await work.terrain.setBiomes(biomes);
  await work.terrain.setCartography({ label: 'Materials and names' }, cartography);
  return work;
}

/** `from` is the project that it came from, whose view it keeps. */
export async function writeProject(
  folder: OutputFolder,
  name: string,
  work: MapWithSource,
  from?: Project,
): Promise<void> {
  const pieces: Uint8Array[] = [];
  await streamProject(work, (piece) => pieces.push(piece), { app: from?.manifest.app, onProgress: progress('Saving') });
  await folder.add(name, pieces);
}
