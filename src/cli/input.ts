import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, normalize } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import {
  checkFileBytes,
  ENCODINGS,
  HEIGHT_UNITS,
  type InputFile,
  isSidecar,
  isSideFileOf,
  likelyFiles,
  MAX_SIDECAR_BYTES,
  MissingOptionError,
  mayBeRead,
  type ReadOptions,
  type ReadResult,
  textOf,
} from '../api/formats.ts';
import { readHeightmap } from '../api/index.ts';
import { enlargeWithDetail, sizeWithin } from '../api/maps.ts';
import { InputError, messageOf } from '../core/errors.ts';
import type { Rect, Size } from '../core/grid.ts';
import { withBackend } from './backend.ts';
import { type CommonOptions, parseNumber, parseRange, parseSides } from './options.ts';
import { progress, warn } from './report.ts';

export interface InputOptions
  extends Pick<
    ReadOptions,
    | 'nodata'
    | 'size'
    | 'byteOrder'
    | 'encoding'
    | 'smoothTerraces'
    | 'fillVoids'
    | 'crop'
    | 'resample'
    | 'heightUnit'
    | 'heightScale'
  > {
  readonly cellSize?: number;
  readonly range?: [number, number];
  readonly seaLevel?: number;
  readonly detail?: number;
}

function parseFileSize(text: string): Size {
  const { width, height = width } = parseSides(text);
  return { width, height };
}

function parseNewSize(text: string): Size | number {
  const { width, height } = parseSides(text);
  return height === undefined ? width : { width, height };
}

function parseCrop(text: string): Rect {
  const match = /^(\d+)[x×](\d+)(?:\+(\d+)\+(\d+))?$/i.exec(text);
  if (!match) throw new InvalidArgumentError('It must be WxH+COLUMN+ROW in cells, such as 4096x4096+2000+0.');
  const [width, height, x, y] = match.slice(1).map((part) => Number(part ?? 0));
  return { x, y, width, height };
}

/** `sizeFlag` is for a command whose `--size` means something else. */
export function addInputOptions(command: Command, sizeFlag = '--size'): Command {
  const byteOrder = new Option('--byte-order <order>', 'of a RAW file (default: the smoother)');
  const unit = new Option('--height-unit <unit>', 'of the file’s heights (default: what it states, or m)');
  const encoding = new Option('--encoding <kind>', 'how a colour PNG holds heights (default: detected)');
  return command
    .option('--cell-size <m>', 'the side of the file’s cells on the ground', parseNumber)
    .option('--range <min:max>', 'the heights of the lowest and highest codes, or of 0 and 1 in floats', parseRange)
    .addOption(unit.choices(Object.keys(HEIGHT_UNITS)))
    .option('--height-scale <m>', 'metres for each of the file’s values, in place of its own scale', parseNumber)
    .option(`${sizeFlag} <WxH>`, 'the cells in a RAW file', parseFileSize)
    .addOption(byteOrder.choices(['little', 'big']))
    .addOption(encoding.choices(Object.keys(ENCODINGS)))
    .option('--nodata <value>', 'the value that marks a void', parseNumber)
    .option('--sea-level <m>', 'ground at or below this is sea (default: no sea)', parseNumber)
    .option('--smooth-terraces', 'turn the steps of an 8-bit file into slopes')
    .option('--fill-voids', 'give heights to the voids that ground surrounds')
    .option('--crop <WxH+X+Y>', 'read only these cells, counted from the north-west corner', parseCrop)
    .option('--resample <N|WxH>', 'give the map this size, or this longer side', parseNewSize)
    .option('--detail <percent>', 'cut new gullies where --resample enlarges: 100 is usual, 200 the most', parseNumber);
}

const FLAGS = {
  size: 'Use --size WxH.',
  fit: 'Use --crop WxH+X+Y or --resample N.',
  encoding: 'If it is Terrarium or Terrain-RGB, use --encoding.',
};

const FILE_FAULTS: Readonly<Record<string, string>> = {
  ENOENT: 'there is no such file or folder',
  EISDIR: 'it is a folder',
  EEXIST: 'a file is in the way',
  ENOTDIR: 'a file is in the way',
  EACCES: 'permission is denied',
  EROFS: 'the disk is read-only',
  ENOSPC: 'the disk is full',
};

export function fileFault(error: unknown): string {
  return FILE_FAULTS[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error);
}

function readBytes(path: string): Uint8Array {
  try {
    checkFileBytes(basename(path), statSync(path).size);
    return readFileSync(path);
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`Cannot read ${path}: ${fileFault(error)}. Check the path.`);
  }
}

export function readText(path: string): string {
  return textOf(readBytes(path));
}

function listFolder(path: string): string[] {
  try {
    return readdirSync(path).sort();
  } catch {
    // The file itself may be readable all the same, or else reading it tells the cause.
    return [];
  }
}

const isFile = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();

/** The files that are named, each followed by its side files. A folder stands for the files in it. */
export function inputPaths(paths: readonly string[]): string[] {
  const found = paths.flatMap((path) => {
    const [folder, wanted] = isFolder(path)
      ? [path, mayBeRead]
      : [dirname(path), (name: string) => isSideFileOf(basename(path).replace(/\.(gz|zip)$/i, ''), name)];
    const beside = listFolder(folder)
      .filter(wanted)
      .map((name) => join(folder, name))
      .filter(isFile);
    // A JSON file of the same name may be anything, such as a report or the same heights.
    const sides = beside.filter((side) => folder === path || !/\.(json|ovr|rrd)$/i.test(side) || holdsSidecar(side));
    return folder === path && sides.length > 0 ? sides : [path, ...sides];
  });
  return [...new Set(found.map((path) => normalize(path)))];
}

function holdsSidecar(path: string): boolean {
  return /\.json$/i.test(path) && statSync(path).size <= MAX_SIDECAR_BYTES && isSidecar(readBytes(path));
}

function readFiles(paths: readonly string[]): InputFile[] {
  const all = inputPaths(paths);
  const oneFolder = new Set(all.map(dirname)).size === 1;
  const files = all.map((path) => ({ name: oneFolder ? basename(path) : path, bytes: readBytes(path) }));
  const likely = paths.some(isFolder) ? likelyFiles(files) : files;
  if (likely.length === 0) throw new InputError(`There is no heightmap in ${paths.join(' or ')}. Check the path.`);
  return likely;
}

export async function readInput(paths: readonly string[], options: InputOptions & CommonOptions): Promise<ReadResult> {
  const { cellSize: cellSizeM, range: rangeM, resample, detail, seaLevel } = options;
  if (detail !== undefined && resample === undefined) {
    throw new InputError('--detail adds gullies to an enlarged map. Give the new size with --resample.');
  }
  const [{ name, bytes }, ...files] = readFiles(paths);
  const map = await readHeightmap(bytes, {
    ...options,
    name,
    files,
    cellSizeM,
    rangeM,
    resample: detail ? undefined : resample,
  }).catch((error) => {
    throw error instanceof MissingOptionError ? new InputError(`${error.message} ${FLAGS[error.option]}`) : error;
  });
  warn(map.warnings);
  if (map.terraced) warn(['Add --smooth-terraces to smooth them.']);
  if (map.assumed.heightUnit) warn(['Add --height-unit ft for feet, or --height-unit m for metres.']);
  if (!detail || resample === undefined) return map;

  const size = typeof resample === 'number' ? sizeWithin(map.grid, resample) : resample;
  const boundary = { sea: seaLevel !== undefined, seaLevelM: seaLevel ?? 0 };
  const enlarged = await withBackend(options.backend, (backend) =>
    enlargeWithDetail(backend, map, size, { detailPercent: detail, boundary, onProgress: progress('Adding detail') }),
  );
  return { ...map, ...enlarged };
}
