/**
 * A queue that kernels work through a generation at a time, for searches whose length is not known. One kernel seeds it
 * with `push`, and another `visit`s what was pushed and may push more. See `shaders/drainage/frontier.wgsl`.
 */
import type { StorageBuffer } from '../compute/field.ts';
import type { Kernel, KernelRunner } from '../compute/pass.ts';

export const FRONTIER_UNIFORMS = { turn: 'u32', threads: 'u32' } as const;
/** The turn of the seeding kernel, so that its pushes are there for turn 0. */
export const SEEDING = { turn: 2, threads: 0 } as const;
/** A cache line each, so that the threads that read one turn's state do not contend with the pushes to the next. */
const TURN_WORDS = 32;
/** Three turns, and one word that is the caller's own. */
export const STATE_WORDS = 3 * TURN_WORDS + 1;
/** A turn's words: where the queue starts, where its generation ends, and so on. */
const PARTS = { HEAD: 0, GENERATION_END: 1, GENERATIONS: 2, TAIL: 3, PUSHED: 4, BUSY_TURNS: 5 } as const;
export const FRONTIER_CONSTANTS = { TURN_WORDS, STATE_WORDS, ...PARTS } as const;
/** About as many as keep a device busy. A processor pays for each that it starts. */
const THREADS = { hardware: 16_384, software: 128 };
/** A turn with nothing to do costs far less than a read-back, so there are more than the last search needed. */
const [MARGIN, SPARE_TURNS] = [1.5, 6];
/** The estimate falls only this fast, since one search may be much shorter than the next. */
const MEMORY = 0.8;

export interface Search {
  readonly kernel: Kernel;
  readonly state: StorageBuffer;
  readonly uniforms?: Readonly<Record<string, number>>;
  /** The turns that most searches on a grid of this size stay within, with so many threads. */
  usualTurns(threads: number): number;
  /** Is given the state when the queue is empty, and says whether all is then done. */
  isComplete?(state: Uint32Array): boolean | Promise<boolean>;
  /** Asked after the first turns. False gives the search up. */
  isValid?(): Promise<boolean>;
}

/**
 * Takes turns until the queue is empty, in batches with one read-back each, and says whether the search is complete.
 * Where the runner has `checks`, it takes one batch and leaves the question to those.
 */
export async function runUntilQueueEmpty(
  gpu: Pick<KernelRunner, 'repeat' | 'software' | 'needs' | 'checks'>,
  { kernel, state, uniforms, usualTurns, isComplete = () => true, isValid = async () => true }: Search,
): Promise<boolean> {
  const { needs } = gpu;
  const threads = THREADS[gpu.software ? 'software' : 'hardware'];
  const rotation = [0, 1, 2].map((turn) => ({ ...uniforms, turn, threads }));
  const before = needs.turns;
  for (let wanted = before === undefined ? usualTurns(threads) : MARGIN * before + SPARE_TURNS, taken = 0; ; ) {
    const turns = 3 * Math.ceil(wanted / 3);
    await gpu.repeat(kernel, rotation, threads, turns);
    const read = state.defer(STATE_WORDS);
    const outcome = async (): Promise<boolean | undefined> => {
      const [words, valid] = await Promise.all([read(), isValid()]);
      if (!valid) return false;
      needs.turns = Math.max(words[PARTS.BUSY_TURNS], MEMORY * (before ?? 0));
      return words[PARTS.HEAD] === words[PARTS.TAIL] + words[PARTS.PUSHED] ? isComplete(words) : undefined;
    };
    if (gpu.checks) {
      gpu.checks.push(async () => (await outcome()) === true);
      return true;
    }
    const complete = await outcome();
    if (complete !== undefined) return complete;
    taken += turns;
    wanted = 2 * taken;
  }
}
