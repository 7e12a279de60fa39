import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import type { Command } from 'commander';
import { InputError, messageOf } from '../core/errors.ts';
import { type ReadResult, readHeightmap } from '../formats/read.ts';
import { parseNumber, parseRange } from './options.ts';
import { warn } from './report.ts';

export interface InputOptions {
  readonly cellSize?: number;
  readonly range?: [number, number];
  readonly nodata?: number;
  readonly seaLevel?: number;
}

export function addInputOptions(command: Command): Command {
  return command
    .option('--cell-size <m>', 'the side of a cell on the ground', parseNumber)
    .option('--range <min:max>', 'the heights of an integer format’s lowest and highest codes', parseRange)
    .option('--nodata <value>', 'the value that marks a void', parseNumber)
    .option('--sea-level <m>', 'ground at or below this is sea (default: no sea)', parseNumber);
}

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
    return readFileSync(path);
  } catch (error) {
    throw new InputError(`Cannot read ${path}: ${fileFault(error)}. Check the path.`);
  }
}

/** UTF-8, with or without a byte-order mark. */
export function readText(path: string): string {
  return new TextDecoder().decode(readBytes(path));
}

export async function readInput(path: string, options: InputOptions): Promise<ReadResult> {
  const bytes = readBytes(path);
  const { cellSize: cellSizeM, range: rangeM, nodata } = options;
  const map = await readHeightmap(bytes, { name: basename(path), cellSizeM, rangeM, nodata });
  warn(map.warnings);
  return map;
}
