/** What the commands that compute on a map and write a folder of layers have in common. */

import { type Command, Option } from 'commander';
import { type PlainLayer, plainFileOf } from '../api/exports.ts';
import {
  BOUNDARY_PARAMETERS,
  type Boundary,
  checkValue,
  type ParameterTable,
  parseAssignments,
  pick,
  rangeOf,
  type Values,
} from '../api/parameters.ts';
import { addInputOptions, type InputOptions, inputPaths } from './input.ts';
import { addCommonOptions, type CommonOptions, collect, parsePath } from './options.ts';
import { OutputFolder } from './output.ts';
import { PROJECT_FILE, RECIPE_OPTION, recipeFrom } from './project.ts';
import { toJson } from './report.ts';

export interface MapJobOptions extends CommonOptions, InputOptions {
  readonly out: string;
  readonly edges?: Boundary['edges'];
  readonly set?: string[];
  readonly layers?: string;
  readonly recipe?: string;
}

export interface JobFigures {
  readonly seconds: { readonly compute: number; readonly total: number };
  readonly files: readonly string[];
}

export function addFolderOptions(command: Command, layers: readonly string[]): Command {
  return command
    .requiredOption('--out <dir>', 'the folder to write to', parsePath)
    .option('--set <name=value>', 'set a parameter; may be repeated', collect)
    .option(...RECIPE_OPTION)
    .option('--layers <a,b>', `write only these, of ${layers.join(', ')}`);
}

export function addJobOptions(command: Command, layers: readonly string[]): Command {
  const edges = new Option('--edges <kind>', 'whether water can leave (default: open)');
  addFolderOptions(command, layers).addOption(edges.choices(BOUNDARY_PARAMETERS.edges.choices));
  return addCommonOptions(addInputOptions(command));
}

export function parameterHelp(table: ParameterTable, title = 'Parameters'): string {
  const rows = Object.entries(table).map(([name, row]) => `  ${name}: ${rangeOf(row)}\n      ${row.help}`);
  return `\n${title}:\n${rows.join('\n')}`;
}

/** The changes that `--recipe`, `--edges`, `--sea-level` and `--set` ask for. `--set` has the last word. */
export function parameterChanges<T extends ParameterTable>(
  table: T,
  { edges, seaLevel, set = [], recipe }: Omit<MapJobOptions, 'out'>,
): Partial<Boundary> & Partial<Values<T>> {
  if (seaLevel !== undefined) checkValue('--sea-level', BOUNDARY_PARAMETERS.seaLevelM, seaLevel);
  const sea = seaLevel === undefined ? {} : { sea: true, seaLevelM: seaLevel };
  return {
    ...pick(table, recipeFrom(recipe).settings),
    ...(edges && { edges }),
    ...sea,
    ...parseAssignments(table, set),
  };
}

/** The folder of `--out`. A layer that would replace a file which the command reads is refused before any work. */
export function openFolder(
  {
    out,
    recipe,
    biomes,
    materials,
    sketch,
  }: { out: string; materials?: string; recipe?: string; biomes?: string; sketch?: string },
  layers: readonly string[],
  inputs: readonly string[] = [],
): OutputFolder {
  const folder = new OutputFolder(out, [...inputPaths(inputs), recipe, biomes, materials, sketch]);
  for (const layer of layers) folder.check(layer === 'project' ? PROJECT_FILE : plainFileOf(layer as PlainLayer));
  return folder;
}

/** Adds report.json to the files called `names`, and moves them all into place. */
export async function finishJob<Facts extends object>(
  folder: OutputFolder,
  names: readonly string[],
  computeSeconds: number,
  facts: Facts,
): Promise<Facts & JobFigures> {
  const report = {
    ...facts,
    seconds: { compute: computeSeconds, total: performance.now() / 1000 },
    files: [...names, 'report.json'].map((name) => folder.pathOf(name)),
  };
  await folder.add('report.json', toJson(report));
  folder.commit();
  return report;
}
