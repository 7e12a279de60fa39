import { CpuBackend } from '../compute/cpu/backend.ts';
import type { Excerpt } from './excerpt.ts';
import { createScenes, type Scene, sceneOfMap } from './scenes.ts';
import { runStepsOnExcerpt, type StepsRequest, type StepsResult } from './steps.ts';
import { type Outcome, runTask, type Task, type Timed } from './task.ts';

/** All that a comparison asks of the CPU. Only plain data goes in and out, so a worker can stand behind it. */
export interface CpuService {
  scenes(): Promise<Scene[]>;
  sceneOf(excerpt: Excerpt): Promise<Scene>;
  run(task: Task): Promise<Outcome & Timed>;
  runStepsOnExcerpt(request: StepsRequest, onProgress?: (done: number) => void): Promise<StepsResult>;
}

/** On the caller's thread. */
export const LOCAL_TWINS: CpuService = {
  scenes: createScenes,
  sceneOf: sceneOfMap,
  run: (task) => runTask(new CpuBackend(), task),
  runStepsOnExcerpt: (request, onProgress) => runStepsOnExcerpt(new CpuBackend(), request, { onProgress }),
};
