/**
 * A queue that kernels work through a generation at a time, for searches whose length is not known. One kernel seeds it
 * with `push`, and another `visit`s what was pushed and may push more. See `shaders/drainage/frontier.wgsl`.
 */
import type { StorageBuffer } from '../compute/field.ts';
import type { Kernel, KernelRunner } from '../compute/pass.ts';

export const FRONTIER_UNIFORMS = { turn: 'u32', threads: 'u32' } as const;
/** The turn of the seeding kernel, so that its pushes are the generation of turn 0. */
export const SEEDING = { turn: 2, threads: 0 } as const;
/** A cache line each, so that the threads that read one generation do not contend with the pushes to the next. */
export const GENERATION_WORDS = 32;
/** Three generations, and one word that is the caller's own. */
export const STATE_WORDS = 3 * GENERATION_WORDS + 1;
/** The fewest threads of a dispatch, and about as many as keep a device busy. A processor pays for each that it starts. */
const THREADS = { hardware: { least: 1024, busy: 16_384 }, software: { least: 128, busy: 128 } };
/** A generation of more than this is looked at every other turn. */
const LONG_QUEUE = 65_536;
const QUEUE_STEP = 1024;
const MAX_TURNS_A_BATCH = 256;

/**
 * Runs `kernel` until the queue is empty, and returns the state. The queue's length is read back once a batch.
 * Once the device is busy, a thread takes a `share` of several visits, which also evens out their lengths.
 */
export async function runUntilQueueEmpty(
  gpu: Pick<KernelRunner, 'run' | 'software'>,
  kernel: Kernel,
  state: StorageBuffer,
  share = 1,
): Promise<Uint32Array> {
  const { least, busy } = THREADS[gpu.software ? 'software' : 'hardware'];
  for (let turn = 0, batch = 2, before = Infinity; ; ) {
    const words = await state.read(STATE_WORDS);
    const waiting = words[GENERATION_WORDS * turn + 1];
    if (waiting === 0) return words;
    // A generation that has outgrown its threads waits, so it is looked at again sooner.
    batch = waiting > before ? 2 : Math.min(2 * batch, MAX_TURNS_A_BATCH);
    before = Math.ceil(waiting / QUEUE_STEP) * QUEUE_STEP;
    const threads = Math.max(Math.min(before, busy), least * Math.ceil(before / share / least));
    for (let i = 0; i < (before > LONG_QUEUE ? 2 : batch); i++, turn = (turn + 1) % 3) {
      await gpu.run(kernel, { turn, threads }, threads);
    }
  }
}
