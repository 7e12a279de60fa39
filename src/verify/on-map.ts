/** GPU against CPU on an excerpt of a real map: one pass, or whole steps. */
import type { Backend } from '../compute/backend.ts';
import { CELLS } from '../domain/cells.ts';
import { type ComparisonOptions, type PassReport, reportOn } from './compare.ts';
import { ComparingScheduler } from './comparing-scheduler.ts';
import { LOCAL_TWINS } from './cpu-service.ts';
import type { Excerpt } from './excerpt.ts';
import { type Output, outputsOf } from './outputs.ts';
import { runStepsOnExcerpt, type StepsRequest } from './steps.ts';
import { counterError, discrepancyOf, isWorse, registered, runTask, sourceOf, taskOf, toleranceOf } from './task.ts';

/** The fastest of so many counts. A first run is slower: it compiles the shader, and the twin. */
export const TIMED_RUNS = 3;

export interface Comparison {
  readonly outputs: readonly Output[];
  readonly gpuMs: number;
  readonly cpuMs: number;
}

/** Of the ways in which the registry calls the pass, all but `calls` is about the one that comes nearest to its tolerance. */
export interface PassComparison extends Comparison {
  readonly report: PassReport;
  readonly calls: number;
  readonly counters: readonly { name: string; gpu: bigint; cpu: bigint; errorPerCell: number }[];
  /** The inputs that a map does not hold, and that are filled with noise. */
  readonly madeUp: readonly string[];
}

export interface StepsComparison extends Comparison {
  /** Each pass's worst call, when the CPU repeats every call from the GPU's inputs. Only these have a tolerance. */
  readonly reports: readonly PassReport[];
  readonly calls: number;
  /** Each output's largest difference along the way, when each backend is left to itself. */
  readonly drift: readonly { step: number; errors: readonly number[] }[];
}

export async function comparePass(
  backend: Backend,
  excerpt: Excerpt,
  name: string,
  { twins = LOCAL_TWINS, signal, onProgress }: ComparisonOptions = {},
): Promise<PassComparison> {
  const { pass, trials } = registered(name);
  const scene = await twins.sceneOf(excerpt);
  const all = trials(scene);
  let done = 0;
  const attempt = async (trial: (typeof all)[number]) => {
    const task = taskOf(pass, scene, trial);
    const [gpu, cpu] = [await runTask(backend, task, signal), await twins.run(task)];
    onProgress?.(++done / (all.length + TIMED_RUNS));
    return { trial, task, gpu, cpu, found: discrepancyOf(task, gpu, cpu) };
  };
  let worst = await attempt(all[0]);
  let [gpuMs, cpuMs] = [Infinity, Infinity];
  for (const trial of all.slice(1)) {
    const next = await attempt(trial);
    if (isWorse(next.found, worst.found)) worst = next;
  }
  for (let run = 0; run < TIMED_RUNS; run++) {
    const again = await attempt(worst.trial);
    [gpuMs, cpuMs] = [Math.min(gpuMs, again.gpu.ms), Math.min(cpuMs, again.cpu.ms)];
    // A race between threads may show in one run only.
    if (isWorse(again.found, worst.found)) worst = again;
  }

  const { trial, task, gpu, cpu, found } = worst;
  const fields = Object.entries(pass.fields);
  return {
    report: reportOn(pass, found),
    calls: all.length,
    gpuMs,
    cpuMs,
    outputs: fields.flatMap(([field, [access, type]]) => {
      const data = { before: task.fields[field].data, gpu: gpu.fields[field], cpu: cpu.fields[field] };
      if (access === 'read') return [];
      const tolerance = toleranceOf(task, cpu, field);
      return outputsOf(field, type, task.fields[field], data).map((output) => ({ ...output, tolerance }));
    }),
    counters: Object.entries(cpu.counts).map(([name, count]) => ({
      name,
      gpu: gpu.counts[name],
      cpu: count,
      errorPerCell: counterError(task, gpu.counts[name], count),
    })),
    madeUp: fields.flatMap(([field, [access]]) =>
      access !== 'write' && scene.madeUp.includes(sourceOf(trial, field)) ? field : [],
    ),
  };
}

/**
 * A pass's tolerance holds for one call from equal inputs. Over many steps each backend feeds on its own rounding, and
 * one unit can send water another way, so no bound holds there. The steps are therefore run twice: audited call by
 * call, which can pass or fail, and then freely, which is only measured.
 */
export async function compareSteps(
  backend: Backend,
  request: StepsRequest,
  { twins = LOCAL_TWINS, signal, onProgress }: ComparisonOptions = {},
): Promise<StepsComparison> {
  const part = (from: number, to: number) => (done: number) => onProgress?.(from + (to - from) * done);
  const comparer = new ComparingScheduler(backend, twins);
  // This also compiles the shaders and the twins, before they are timed.
  await runStepsOnExcerpt(backend, request, { signal, onProgress: part(0, 0.7) }, comparer);
  const gpu = await runStepsOnExcerpt(backend, request, { signal, onProgress: part(0.7, 0.8) });
  const cpu = await twins.runStepsOnExcerpt(request, part(0.8, 1));

  const { grid, data } = request.excerpt;
  let outputs: Output[] = [];
  const drift = gpu.stops.map(({ step, cells }, stop) => {
    outputs = outputsOf('cells', CELLS, grid, { before: data.cells, gpu: cells, cpu: cpu.stops[stop].cells });
    return { step, errors: outputs.map(({ maxError }) => maxError) };
  });
  return {
    outputs,
    drift,
    reports: [...comparer.reports.values()],
    calls: comparer.calls,
    gpuMs: gpu.ms,
    cpuMs: cpu.ms,
  };
}
