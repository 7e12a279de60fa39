/** Reads files off the page's thread. */
import { messageOf } from '../../core/errors.ts';
import type { Size } from '../../core/grid.ts';
import type { Heightmap } from '../../core/heightmap.ts';
import { checkFileBytes, MissingOptionError } from '../../formats/raster.ts';
import { type ReadOptions, readHeightmap } from '../../formats/read.ts';
import { type ResampleOptions, resample } from '../../formats/resample.ts';
import { previewOf } from './import-preview.ts';

interface Reading {
  readonly file: File;
  readonly options: ReadOptions;
}

async function bytesOf(file: File): Promise<Uint8Array> {
  checkFileBytes(file.name, file.size);
  return new Uint8Array(await file.arrayBuffer());
}

const tasks = {
  read: async ({ file, options }: Reading) => readHeightmap(await bytesOf(file), { ...options, name: file.name }),
  preview: async ({ file, options }: Reading) => previewOf(await bytesOf(file), { ...options, name: file.name }),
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
