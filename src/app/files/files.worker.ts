/** Reads files off the page's thread. */
import { expose, transfer } from 'comlink';
import { checkFileBytes, MissingOptionError, type ReadOptions } from '../../api/formats.ts';
import { readHeightmap, resample } from '../../api/index.ts';
import type { ResampleOptions } from '../../api/maps.ts';
import { messageOf } from '../../core/errors.ts';
import type { Size } from '../../core/grid.ts';
import type { Heightmap } from '../../core/heightmap.ts';
import { previewOf } from './import-preview.ts';

interface Reading {
  /** The heightmap, and then what came with it. */
  readonly files: readonly File[];
  readonly options: ReadOptions;
}

async function load({ files, options }: Reading): Promise<[Uint8Array, ReadOptions]> {
  for (const { name, size } of files) checkFileBytes(name, size);
  const [{ name, bytes }, ...others] = await Promise.all(
    files.map(async (file) => ({ name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) })),
  );
  return [bytes, { ...options, name, files: others }];
}

const tasks = {
  read: async (reading: Reading) => readHeightmap(...(await load(reading))),
  preview: async (reading: Reading) => previewOf(...(await load(reading))),
  resample: async ({ map, size, options }: { map: Heightmap; size: Size; options?: ResampleOptions }) =>
    resample(map, size, options),
};
export type FileTasks = typeof tasks;

interface MissingOption extends Pick<MissingOptionError, 'message' | 'size'> {
  readonly missing: MissingOptionError['option'];
}

/** An error's own fields do not cross to the page, so those of a missing option are returned. */
async function run(task: keyof FileTasks, input: never): Promise<Heightmap | MissingOption> {
  try {
    const result = await tasks[task](input);
    return transfer(result, [result.heights.buffer]);
  } catch (error) {
    if (error instanceof MissingOptionError) return { message: error.message, missing: error.option, size: error.size };
    throw new Error(messageOf(error));
  }
}

export type RunFileTask = typeof run;
expose(run);
