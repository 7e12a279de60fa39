/** Reads files off the page's thread. */
import { messageOf } from '../../core/errors.ts';
import type { Size } from '../../core/grid.ts';
import type { Heightmap } from '../../core/heightmap.ts';
import { type ResampleOptions, resample } from '../../domain/resample.ts';
import { checkFileBytes, MissingOptionError } from '../../io/formats/raster.ts';
import { type ReadOptions, readHeightmap } from '../../io/formats/read.ts';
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

self.onmessage = async ({ data }: MessageEvent<{ task: keyof FileTasks; input: never }>): Promise<void> => {
  try {
    const result = await tasks[data.task](data.input);
    self.postMessage({ result }, { transfer: [result.heights.buffer] });
  } catch (error) {
    const missing = error instanceof MissingOptionError ? { option: error.option, size: error.size } : undefined;
    self.postMessage({ error: messageOf(error), missing });
  }
};
