import type { StorageBuffer } from '../compute/field.ts';
import type { Kernel, KernelRunner } from '../compute/pass.ts';
import { STATE_WORDS } from './frontier.ts';

/** Marks a word of `labels` as a label. Without it, the word is the index of a cell nearer to one. */
export const LABEL = 2 ** 31;
/** A mark on a label that the cells linked to it do not inherit. */
export const OWN = 2 ** 30;
/** The links that a thread follows in a dispatch. Each dispatch shortens every chain at least this many times. */
export const LINKS = 64;

export const resolve: Kernel = {
  name: 'drainage/resolve',
  constants: { LABEL, OWN },
  fields: {},
  uniforms: { round: 'u32', links: 'u32' },
  words: ['labels', 'state'],
};

/** Replaces each cell's link with the label at the end of its chain, and returns the state. */
export async function resolveLabels(gpu: Pick<KernelRunner, 'run'>, state: StorageBuffer): Promise<Uint32Array> {
  for (let round = 1; ; round++) {
    await gpu.run(resolve, { round, links: round === 1 ? 2 : LINKS });
    if (round === 1) continue;
    const words = await state.read(STATE_WORDS);
    if (words[0] !== round) return words;
  }
}
