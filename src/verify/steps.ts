/** Whole steps of a model, on an excerpt. */

import type { Backend } from '../compute/backend.ts';
import type { JobOptions, Scheduler } from '../compute/scheduler.ts';
import { scoped } from '../compute/scope.ts';
import { processNamed } from '../engine/processes.ts';
import { stepperOn } from './bare-step.ts';
import { type Excerpt, placeExcerpt } from './excerpt.ts';
import { schedulerFor, type Timed } from './task.ts';

export interface StepsRequest {
  readonly excerpt: Excerpt;
  readonly model: string;
  readonly steps: number;
}

export interface StepsResult extends Timed {
  /** The cells after 1, 2, 4, 8 and so on steps, and after the last. */
  readonly stops: readonly { readonly step: number; readonly cells: Uint32Array }[];
}

export function runStepsOnExcerpt(
  backend: Backend,
  { excerpt, model, steps }: StepsRequest,
  { signal, onProgress }: JobOptions = {},
  scheduler: Scheduler = schedulerFor(backend),
): Promise<StepsResult> {
  return scoped(backend, excerpt.grid, async (scope) => {
    const map = await placeExcerpt(backend, scope, excerpt);
    const advance = stepperOn(map, scope, processNamed(model), { ...excerpt, scheduler });
    const stops: StepsResult['stops'][number][] = [];
    let ms = 0;
    await scheduler.finish();
    for (let step = 0; step < steps; ) {
      const [start, stop] = [performance.now(), Math.min(2 * step || 1, steps)];
      while (step < stop) {
        signal?.throwIfAborted();
        await advance();
        step++;
        onProgress?.(step / steps);
      }
      await scheduler.finish();
      ms += performance.now() - start;
      stops.push({ step, cells: await backend.read(map.fields.cells) });
    }
    return { stops, ms };
  });
}
