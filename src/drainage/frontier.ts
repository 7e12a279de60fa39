/**
 * A queue that kernels work through a generation at a time, for searches whose length is not known. One kernel seeds it
 * with `push`, and another `visit`s what was pushed and may push more. See `shaders/drainage/frontier.wgsl`.
 */
import type { Words } from '../core/field.ts';
import type { Kernel, Steering } from '../core/pass.ts';

export const FRONTIER_UNIFORMS = { turn: 'u32', threads: 'u32' } as const;
/** The turn of the seeding kernel, so that its pushes are the generation of turn 0. */
export const SEEDING = { turn: 2, threads: 0 } as const;
/** Three words for each of three generations, and one that is the caller's own. */
export const STATE_WORDS = 10;
const MIN_THREADS = 1024;
/** About as many as keep a GPU busy. */
const BUSY_THREADS = 16_384;
const MAX_TURNS_A_BATCH = 256;

/**
 * Runs `kernel` until the queue is empty, and returns the state. The queue's length is read back once a batch.
 * Where visits differ much in length, a thread takes a `share` of several from a long queue, which evens them out.
 */
export async function exhaust(
  gpu: Pick<Steering, 'run'>,
  kernel: Kernel,
  state: Words,
  share = 1,
): Promise<Uint32Array> {
  for (let turn = 0, batch = 2, before = Infinity; ; ) {
    const words = await state.read(STATE_WORDS);
    const waiting = words[3 * turn + 1];
    if (waiting === 0) return words;
    // A generation that has outgrown its threads waits, so it is looked at again sooner.
    batch = waiting > before ? 2 : Math.min(2 * batch, MAX_TURNS_A_BATCH);
    before = Math.ceil(waiting / MIN_THREADS) * MIN_THREADS;
    const threads = Math.max(Math.min(before, BUSY_THREADS), MIN_THREADS * Math.ceil(before / share / MIN_THREADS));
    for (let i = 0; i < (before > 64 * MIN_THREADS ? 2 : batch); i++, turn = (turn + 1) % 3) {
      await gpu.run(kernel, { turn, threads }, threads);
    }
  }
}
