import type { Words } from '../core/field.ts';
import type { Kernel, Steering } from '../core/pass.ts';
import { STATE_WORDS } from './frontier.ts';

/** Marks a word of `labels` as a label. Without it, the word is the index of a cell nearer to one. */
export const LABEL = 2 ** 31;
/** The links that a thread follows in a dispatch. Each dispatch shortens every chain at least this many times. */
export const LINKS = 64;

export const resolve: Kernel = {
  name: 'drainage/resolve',
  constants: { LABEL, LINKS },
  fields: {},
  uniforms: { round: 'u32' },
  words: ['labels', 'state'],
};

/** Replaces each cell's link with the label at the end of its chain, and returns the state. */
export async function resolveLabels(gpu: Pick<Steering, 'run'>, state: Words): Promise<Uint32Array> {
  for (let round = 1; ; round++) {
    await gpu.run(resolve, { round });
    const words = await state.read(STATE_WORDS);
    if (words[0] !== round) return words;
  }
}
