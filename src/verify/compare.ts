import type { Backend } from '../compute/backend.ts';
import type { Pass } from '../compute/pass.ts';
import type { JobOptions } from '../compute/scheduler.ts';
import { type CpuService, LOCAL_TWINS } from './cpu-service.ts';
import { REGISTRY } from './registry.ts';
import { type Discrepancy, discrepancyOf, isWorse, runTask, taskOf } from './task.ts';

export interface PassReport extends Discrepancy {
  readonly name: string;
  readonly ok: boolean;
}

export interface ComparisonOptions extends JobOptions {
  /** By default, they run on the caller's thread. */
  readonly twins?: CpuService;
}

export interface VerifyOptions extends ComparisonOptions {
  /** The names of the passes to check; by default, all. */
  readonly only?: readonly string[];
  /** Told of each pass as it is done. */
  readonly onReport?: (report: PassReport) => void;
}

export function reportOn({ name }: Pass, worst: Discrepancy): PassReport {
  return { name, ok: worst.maxError <= worst.tolerance, ...worst };
}

/** Runs every pass alone, on `backend` and on its CPU twin, from the same inputs. */
export async function verify(backend: Backend, job: VerifyOptions = {}): Promise<PassReport[]> {
  const { twins = LOCAL_TWINS, signal } = job;
  const chosen = REGISTRY.filter(({ pass }) => job.only?.includes(pass.name) ?? true);
  const scenes = await twins.scenes();
  const reports: PassReport[] = [];
  for (const { pass, trials } of chosen) {
    let worst: Discrepancy | undefined;
    for (const scene of scenes) {
      for (const trial of trials(scene)) {
        signal?.throwIfAborted();
        const task = taskOf(pass, scene, trial);
        const found = discrepancyOf(task, await runTask(backend, task, signal), await twins.run(task));
        if (isWorse(found, worst))
          worst = { ...found, where: found.where && `${found.where} in the scene "${scene.name}"` };
      }
    }
    const report = reportOn(pass, worst as Discrepancy);
    reports.push(report);
    job.onReport?.(report);
    job.onProgress?.(reports.length / chosen.length);
  }
  return reports;
}
