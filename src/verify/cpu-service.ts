import { CpuBackend } from '../compute/cpu/backend.ts';
import type { Excerpt } from './excerpt.ts';
import { createScenes, type Scene, sceneOfMap } from './scenes.ts';
import { type StepsRequest, type StepsResult, walk } from './steps.ts';
import { type Outcome, runTask, type Task, type Timed } from './task.ts';

/** All that a comparison asks of the CPU. Only plain data goes in and out, so a worker can stand behind it. */
export interface CpuService {
  scenes(): Promise<Scene[]>;
  sceneOf(excerpt: Excerpt): Promise<Scene>;
  run(task: Task): Promise<Outcome & Timed>;
  walk(request: StepsRequest, onProgress?: (done: number) => void): Promise<StepsResult>;
}

/** On the caller's thread. */
export const LOCAL_TWINS: CpuService = {
  scenes: createScenes,
  sceneOf: sceneOfMap,
  run: (task) => runTask(new CpuBackend(), task),
  walk: (request, onProgress) => walk(new CpuBackend(), request, { onProgress }),
};
