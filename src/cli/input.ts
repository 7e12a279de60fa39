import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { InputError, messageOf } from '../core/errors.ts';
import type { Rect, Size } from '../core/grid.ts';
import { ENCODINGS } from '../formats/png-encodings.ts';
import { checkFileBytes, MissingOptionError } from '../formats/raster.ts';
import { type ReadOptions, type ReadResult, readHeightmap } from '../formats/read.ts';
import { sizeWithin } from '../formats/resample.ts';
import { isSidecar, MAX_SIDECAR_BYTES, sidecarNameOf } from '../formats/sidecar.ts';
import { enlargeWithDetail } from '../map/detail.ts';
import { withBackend } from './backend.ts';
import { type CommonOptions, parseNumber, parseRange, parseSides } from './options.ts';
import { progress, warn } from './report.ts';

export interface InputOptions
  extends Pick<ReadOptions, 'nodata' | 'size' | 'byteOrder' | 'encoding' | 'smoothTerraces' | 'crop' | 'resample'> {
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

export function addInputOptions(command: Command): Command {
  const byteOrder = new Option('--byte-order <order>', 'of a RAW file (default: the smoother)');
  const encoding = new Option('--encoding <kind>', 'how a colour PNG holds heights (default: detected)');
  return command
    .option('--cell-size <m>', 'the side of the file’s cells on the ground', parseNumber)
    .option('--range <min:max>', 'the heights of the lowest and highest codes, or of 0 and 1 in floats', parseRange)
    .option('--size <WxH>', 'the cells in a RAW file', parseFileSize)
    .addOption(byteOrder.choices(['little', 'big']))
    .addOption(encoding.choices(Object.keys(ENCODINGS)))
    .option('--nodata <value>', 'the value that marks a void', parseNumber)
    .option('--sea-level <m>', 'ground at or below this is sea (default: no sea)', parseNumber)
    .option('--smooth-terraces', 'turn the steps of an 8-bit file into slopes')
    .option('--crop <WxH+X+Y>', 'read only these cells, counted from the north-west corner', parseCrop)
    .option('--resample <N|WxH>', 'give the map this size, or this longer side', parseNewSize)
    .option('--detail <percent>', 'cut new gullies where --resample enlarges: 100 is usual, 200 the most', parseNumber);
}

const FLAGS = { size: 'Use --size WxH.', fit: 'Use --crop WxH+X+Y or --resample N.' };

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

/** UTF-8, with or without a byte-order mark. */
export function readText(path: string): string {
  return new TextDecoder().decode(readBytes(path));
}

function sidecarOf(path: string): Uint8Array | undefined {
  // An export uses the longer name where the shorter one is taken.
  const beside = existsSync(`${path}.json`) ? `${path}.json` : sidecarNameOf(path);
  const found = beside === path ? undefined : statSync(beside, { throwIfNoEntry: false });
  const bytes = found?.isFile() && found.size <= MAX_SIDECAR_BYTES ? readBytes(beside) : undefined;
  return bytes && isSidecar(bytes) ? bytes : undefined;
}

export async function readInput(path: string, options: InputOptions & CommonOptions): Promise<ReadResult> {
  const { cellSize: cellSizeM, range: rangeM, resample, detail, seaLevel } = options;
  if (detail !== undefined && resample === undefined) {
    throw new InputError('--detail adds gullies to an enlarged map. Give the new size with --resample.');
  }
  const map = await readHeightmap(readBytes(path), {
    ...options,
    name: basename(path),
    cellSizeM,
    rangeM,
    sidecar: sidecarOf(path),
    resample: detail ? undefined : resample,
  }).catch((error) => {
    throw error instanceof MissingOptionError ? new InputError(`${error.message} ${FLAGS[error.option]}`) : error;
  });
  warn(map.terraced ? [...map.warnings, 'Add --smooth-terraces to smooth them.'] : map.warnings);
  if (!detail || resample === undefined) return map;

  const size = typeof resample === 'number' ? sizeWithin(map.grid, resample) : resample;
  const boundary = { sea: seaLevel !== undefined, seaLevelM: seaLevel ?? 0 };
  const enlarged = await withBackend(options.backend, (backend) =>
    enlargeWithDetail(backend, map, size, { detailPercent: detail, boundary, onProgress: progress('Adding detail') }),
  );
  return { ...map, ...enlarged };
}
