/** Comparing the GPU with the CPU, and the benchmarks. */

export { BENCHMARKS } from '../bench/benchmarks.ts';
export type { Figure } from '../bench/copy.ts';
export { MACHINE_BENCHMARKS, type Measurement, measureMachine } from '../bench/machine.ts';
export { profileLines } from '../bench/profile.ts';
export { type PassReport, verify } from '../verify/compare.ts';
export { LOCAL_TWINS } from '../verify/cpu-service.ts';
export { type Excerpt, takeExcerpt, windowAround } from '../verify/excerpt.ts';
export {
  type Comparison,
  comparePass,
  compareSteps,
  type PassComparison,
  type StepsComparison,
  TIMED_RUNS,
} from '../verify/on-map.ts';
export type { Output } from '../verify/outputs.ts';
export { REGISTRY } from '../verify/registry.ts';
export { gapBetween } from '../verify/task.ts';
