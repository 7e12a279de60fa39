import type { Backend } from '../compute/backend.ts';
import { FLOATS } from '../compute/field.ts';
import { bytesMovedPerCell, call, definePass, eachCell } from '../compute/pass.ts';
import { Scheduler } from '../compute/scheduler.ts';
import type { Size } from '../core/grid.ts';
import { clamp } from '../core/math.ts';
import { type ProfileRow, rowsOf } from './profile.ts';

/** The yardstick: times are given in copies, which cancels most of what differs between machines and runs. */
export const copy = definePass({
  name: 'bench/copy',
  fields: { heights: ['read', FLOATS], copied: ['write', FLOATS] },
  uniforms: {},
  shader: 'compute/copy',
  yardstick: true,
  tolerance: 0,
  twin({ heights, copied, width, rect }) {
    eachCell(rect, width, (index) => {
      copied[index] = heights[index];
    });
  },
});

export interface Figure {
  readonly name: string;
  readonly label: string;
  readonly value: number;
  readonly unit: string;
  /** Targets. */
  readonly atMost?: number;
  readonly atLeast?: number;
}

export interface Result {
  readonly figures: readonly Figure[];
  readonly profile?: readonly ProfileRow[];
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

export async function seconds(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

export interface Timing {
  readonly seconds: number;
  readonly copySeconds: number;
  readonly copies: number;
  /** Of the first round. */
  readonly profile: readonly ProfileRow[];
}

/** Times `work` and a copy by turns, so that both meet the same machine, and gives the medians. */
export async function timeInCopies(
  backend: Backend,
  size: Size,
  rounds: number,
  work: () => Promise<unknown>,
): Promise<Timing> {
  const fields = {
    heights: await backend.createField(FLOATS, size.width, size.height),
    copied: await backend.createField(FLOATS, size.width, size.height),
  };
  // Whole copies, back to back: slicing or waiting would flatter whatever is compared with them.
  const scheduler = new Scheduler(backend, { cellsPerSlice: Number.MAX_SAFE_INTEGER });
  const timeCopy = async (count: number): Promise<number> => {
    const total = await seconds(async () => {
      for (let i = 0; i < count; i++) await scheduler.run(call(copy, { fields, p: {} }));
      await scheduler.finish();
    });
    return total / count;
  };
  try {
    await backend.write(fields.heights, new Float32Array(size.width * size.height).fill(1));
    await timeCopy(1);
    const count = clamp(Math.ceil(0.25 / (await timeCopy(2))), 3, 1000);
    const samples: Omit<Timing, 'profile'>[] = [];
    let profile: ProfileRow[] = [];
    for (let round = 0; round < rounds; round++) {
      const before = await timeCopy(count);
      let workSeconds = 0;
      const timed = async (): Promise<void> => {
        workSeconds = await seconds(work);
      };
      const passes = await (round === 0 ? backend.profile(timed) : timed());
      // A copy that met a busy machine would flatter the work, so the faster counts.
      const copySeconds = Math.min(before, await timeCopy(count));
      const copyBytes = size.width * size.height * bytesMovedPerCell(copy);
      if (passes) profile = rowsOf(passes, 1000 * workSeconds, copyBytes / (1000 * copySeconds));
      samples.push({ seconds: workSeconds, copySeconds, copies: workSeconds / copySeconds });
    }
    const middle = (key: keyof (typeof samples)[number]): number => median(samples.map((sample) => sample[key]));
    return { seconds: middle('seconds'), copySeconds: middle('copySeconds'), copies: middle('copies'), profile };
  } finally {
    fields.heights.destroy();
    fields.copied.destroy();
  }
}
