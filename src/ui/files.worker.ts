/** Reads and writes files off the page's thread. */
import { messageOf } from '../core/errors.ts';
import type { Heightmap } from '../core/heightmap.ts';
import { writeGeoTiff } from '../formats/geotiff-write.ts';
import { writeHeightPng } from '../formats/png-write.ts';
import { type ReadOptions, readHeightmap } from '../formats/read.ts';

const tasks = {
  read: async ({ file, options }: { file: File; options: ReadOptions }) =>
    readHeightmap(new Uint8Array(await file.arrayBuffer()), { ...options, name: file.name }),
  geoTiff: async ({ grid, heights }: Heightmap) => ({ bytes: await writeGeoTiff(grid, heights) }),
  png: (map: Heightmap) => writeHeightPng(map),
};
export type FileTasks = typeof tasks;

self.onmessage = async ({ data }: MessageEvent<{ task: keyof FileTasks; input: never }>): Promise<void> => {
  try {
    const result = await tasks[data.task](data.input);
    self.postMessage({ result }, { transfer: [('bytes' in result ? result.bytes : result.heights).buffer] });
  } catch (error) {
    self.postMessage({ error: messageOf(error) });
  }
};
