/** Reads files off the page's thread. */
import { messageOf } from '../core/errors.ts';
import { type ReadOptions, readHeightmap } from '../formats/read.ts';

const tasks = {
  read: async ({ file, options }: { file: File; options: ReadOptions }) =>
    readHeightmap(new Uint8Array(await file.arrayBuffer()), { ...options, name: file.name }),
};
export type FileTasks = typeof tasks;

self.onmessage = async ({ data }: MessageEvent<{ task: keyof FileTasks; input: never }>): Promise<void> => {
  try {
    const result = await tasks[data.task](data.input);
    self.postMessage({ result }, { transfer: [result.heights.buffer] });
  } catch (error) {
    self.postMessage({ error: messageOf(error) });
  }
};
