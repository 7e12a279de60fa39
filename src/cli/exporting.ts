/** `--target` and the export layers, for `convert`, `erode`, `generate` and `rivers`. */

import { existsSync, readFileSync, statSync } from 'node:fs';
import { type Command, Option } from 'commander';
import {
  checkChoice,
  EXPORT_LAYERS,
  type ExportChoice,
  type ExportLayer,
  type ExportOrder,
  type ExportPlan,
  type ExportSource,
  HEIGHT_FORMATS,
  type HeightFormat,
  LayerWriter,
  type Layout,
  numbersOf,
  planExport,
  streamZip,
  TARGETS,
  type TargetName,
  worldFile,
} from '../api/exports.ts';
import { joinPieces, needsPrj, streamPrj } from '../api/formats.ts';
import { InputError } from '../core/errors.ts';
import type { Grid } from '../core/grid.ts';
import { heightStatistics } from '../core/heightmap.ts';
import { chooseFrom, parseCount, parseNumber, parseRange } from './options.ts';
import type { OutputFolder } from './output.ts';
import { progress, warn } from './report.ts';

export interface ExportOptions {
  readonly layers?: string;
  readonly target?: TargetName;
  readonly format?: HeightFormat;
  readonly outRange?: [number, number];
  readonly tileSize?: number;
  readonly meshError?: number;
}

/** The order, less what only the finished map can settle. */
export interface ExportRequest extends Omit<ExportOrder, 'plan'> {
  readonly choice: ExportChoice;
  /** The name of an archive that takes all the files. */
  readonly zip?: string;
}

export interface Exported {
  readonly names: string[];
  readonly warnings: readonly string[];
  readonly facts: ReturnType<typeof factsOf>;
}

export function addExportOptions(command: Command): Command {
  return command
    .addOption(new Option('--target <name>', 'write what this program takes').choices(Object.keys(TARGETS)))
    .addOption(new Option('--format <name>', 'of the exported heights').choices(Object.keys(HEIGHT_FORMATS)))
    .option('--out-range <min:max>', 'lock the heights of the lowest and highest 16-bit codes', parseRange)
    .option('--tile-size <n>', 'cut into tiles of this many samples a side', parseCount)
    .option(
      '--mesh-error <m>',
      'how far a mesh may stray from the heights (default: 0.1% of their range)',
      parseNumber,
    );
}

export function choiceOf({ target, format, outRange, tileSize }: ExportOptions): ExportChoice {
  return checkChoice({ target, format, rangeM: outRange, tileSize });
}

/** A command's own layers, and after them those that only an export has. */
export function withExportLayers(own: readonly string[]): string[] {
  return [...new Set([...own, ...EXPORT_LAYERS])];
}

/**
 * Shares the layers that were asked for between a command and an export. A name that both have is the export's only
 * with a target or a format.
 */
export function shareLayers<Own extends string>(
  options: ExportOptions,
  own: readonly Own[],
  usual: readonly Own[] = own,
): { layers: Own[]; exports?: ExportRequest } {
  const { target, format, outRange, tileSize } = options;
  const shaped = Boolean(target ?? format);
  if (!shaped && (outRange || tileSize !== undefined)) {
    throw new InputError('--out-range and --tile-size shape an export. Add --target or --format.');
  }
  const asked =
    options.layers === undefined ? undefined : chooseFrom('layer', withExportLayers(own), options.layers.split(','));
  const named = EXPORT_LAYERS.filter((name) => asked?.includes(name) && (shaped || !own.includes(name as Own)));
  const exported = asked || !shaped ? named : target ? TARGETS[target].layers : (['height'] as const);
  const layers = (asked?.filter((name) => !named.includes(name as ExportLayer)) ?? [...usual]) as Own[];
  const choice = choiceOf(options);
  if (exported.length === 0) return { layers };
  const stem = shaped ? (target ?? 'export') : undefined;
  const main = shaped ? 'height' : undefined;
  return { layers, exports: { choice, layers: exported, stem, main, meshErrorM: options.meshError, notes: true } };
}

function factsOf(plan: ExportPlan) {
  const { target, format, layout, rangeM, rowOrder } = plan;
  const numbers = Object.fromEntries(numbersOf(plan));
  const { size, grid, tiles } = layout;
  return { target, format, ...size, cellSize: grid.cellSizeM, range: rangeM, rowOrder, tiles: tiles.length, numbers };
}

/**
 * Gives an ESRI grid its .prj, if it needs one or an older one would misplace it. It shares that of an input with its
 * name, and replaces no other file's.
 */
async function addPrj(folder: OutputFolder, gridName: string, grid: Grid): Promise<string[]> {
  const name = gridName.replace(/\.asc$/i, '.prj');
  const path = folder.pathOf(name);
  if (folder.isInput(name) || !(needsPrj(grid) || existsSync(path))) return [];
  folder.check(name);
  const bytes = await joinPieces(streamPrj(grid));
  if (existsSync(path) && !existsSync(folder.pathOf(gridName)) && !readFileSync(path).equals(bytes)) {
    throw new InputError(`${path} belongs to another file, and would be read with ${gridName}. Choose another name.`);
  }
  await folder.add(name, bytes);
  return [name];
}

/** A picture that is replaced keeps its world files, which must then give the new place. */
async function renewWorldFiles(folder: OutputFolder, picture: string, layout: Layout): Promise<string[]> {
  if (!layout.grid.georeference || !existsSync(folder.pathOf(picture))) return [];
  const names = ['wld', 'pgw', 'pngw']
    .map((extension) => picture.replace(/png$/i, extension))
    .filter((name) => existsSync(folder.pathOf(name)) && !folder.isInput(name));
  for (const name of names) await folder.add(name, worldFile(layout.grid));
  return names;
}

/** Whether a text file of this name is there, and is not the notes of an earlier export. */
function holdsOtherText(folder: OutputFolder, name: string): boolean {
  const path = folder.pathOf(name);
  const isFile = name.endsWith('.txt') && statSync(path, { throwIfNoEntry: false })?.isFile();
  return isFile === true && !readFileSync(path, 'utf8').startsWith('For: ');
}

/** `rename` sees each file's name in turn, and may change or refuse it. */
export async function writeExport(
  folder: OutputFolder,
  source: ExportSource,
  { choice, zip, ...order }: ExportRequest,
  rename = (name: string): string => name,
): Promise<Exported> {
  const plan = planExport(source.grid, heightStatistics(await source.heights()), choice, source.settings.seaLevelM);
  const writer = new LayerWriter(source);
  const files = writer.files({ ...order, plan }, progress('Exporting'));
  const names: string[] = [];
  for await (const file of zip ? [{ name: zip, pieces: streamZip(files) }] : files) {
    const name = holdsOtherText(folder, file.name) ? file.name.replace(/\.txt$/, '-export.txt') : rename(file.name);
    if (name.endsWith('.prj')) continue;
    await folder.add(name, file.pieces);
    names.push(name);
    if (/\.png$/i.test(name) && plan.layout.tiles.length === 1)
      names.push(...(await renewWorldFiles(folder, name, plan.layout)));
    if (/\.asc$/i.test(name)) names.push(...(await addPrj(folder, name, plan.layout.grid)));
  }
  const warnings = [...plan.warnings, ...writer.warnings];
  warn(warnings);
  return { names: [...new Set(names)], warnings, facts: factsOf(plan) };
}

/** The numbers to type in, where the heights were exported. */
export function exportRows(request: ExportRequest | undefined, exported: Exported | undefined): string[][] {
  return exported && request?.layers.includes('height') ? Object.entries(exported.facts.numbers) : [];
}
