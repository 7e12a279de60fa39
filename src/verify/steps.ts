/** Whole steps of a model, on an excerpt. */

import type { Backend } from '../compute/backend.ts';
import type { JobOptions, Scheduler } from '../compute/scheduler.ts';
import { scoped } from '../compute/scope.ts';
import { copySurface } from '../drainage/surface.ts';
import type { Model } from '../engine/probe.ts';
import { Ages } from '../processes/ages/ages.ts';
import { stepSimple } from '../processes/simple/simple.ts';
import { type Excerpt, placeExcerpt } from './excerpt.ts';
import { schedulerFor, type Timed } from './task.ts';

export interface StepsRequest {
  readonly excerpt: Excerpt;
  readonly model: Model;
  readonly steps: number;
}

export interface StepsResult extends Timed {
  /** The cells after 1, 2, 4, 8 and so on steps, and after the last. */
  readonly stops: readonly { readonly step: number; readonly cells: Uint32Array }[];
}

/** Springs do not pour and the rain falls as it does with no winds, so only the model's own passes run. */
export function walk(
  backend: Backend,
  { excerpt, model, steps }: StepsRequest,
  { signal, onProgress }: JobOptions = {},
  scheduler: Scheduler = schedulerFor(backend),
): Promise<StepsResult> {
  const { grid, scale, parameters, raisedM } = excerpt;
  return scoped(backend, grid, async (scope) => {
    const storm = await placeExcerpt(backend, scope, excerpt);
    const ages = scope.own(new Ages(backend, grid, scale, storm.fields));
    Object.assign(ages, { raisedM, masked: storm.masked });
    const advance: Record<Model, () => Promise<void>> = {
      storm: () => storm.step(scheduler, parameters),
      simple: () => stepSimple(scheduler, storm, parameters),
      ages: () =>
        ages.step(parameters, {
          scheduler,
          signal,
          copyGround: (own) => copySurface(scheduler, own, storm.fields.cells),
          paintFor: async () => storm.fields.paint,
        }),
    };
    const stops: StepsResult['stops'][number][] = [];
    let ms = 0;
    await scheduler.finish();
    for (let step = 0; step < steps; ) {
      const [start, stop] = [performance.now(), Math.min(2 * step || 1, steps)];
      while (step < stop) {
        signal?.throwIfAborted();
        await advance[model]();
        step++;
        onProgress?.(step / steps);
      }
      await scheduler.finish();
      ms += performance.now() - start;
      stops.push({ step, cells: await backend.read(storm.fields.cells) });
    }
    return { stops, ms };
  });
}
