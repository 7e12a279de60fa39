import type { Kernel, KernelRunner } from '../compute/pass.ts';

/** Marks a word of `labels` as a label. Without it, the word is the index of a cell nearer to one. */
export const LABEL = 2 ** 31;
/** A mark on a label that the cells linked to it do not inherit. */
export const OWN = 2 ** 30;
/** The links that a thread follows in a dispatch. Each dispatch shortens every chain at least this many times. */
export const LINKS = 64;
const FIRST_LINKS = 2;

const resolve: Kernel = {
  name: 'drainage/resolve',
  constants: { LABEL, OWN },
  fields: {},
  uniforms: { round: 'u32', links: 'u32' },
  words: ['labels', 'unresolved'],
};
/** Seldom has anything to do, so it is laid out in few threads. */
const resolveRest: Kernel = {
  ...resolve,
  name: 'drainage/resolve rest',
  shader: resolve.name,
  defines: ['REST'],
  rowsPerThread: 32,
};
export const RESOLVE_KERNELS = [resolve, resolveRest];

/** Replaces each cell's link with the label at the end of its chain, in enough rounds for the longest that there can be. */
export async function resolveLabels(gpu: Pick<KernelRunner, 'run' | 'words' | 'width' | 'height'>): Promise<void> {
  await gpu.words('unresolved', 1);
  await gpu.run(resolve, { round: 1, links: FIRST_LINKS });
  for (let round = 2, reach = FIRST_LINKS; reach < gpu.width * gpu.height; round++, reach *= LINKS)
    await gpu.run(round === 2 ? resolve : resolveRest, { round, links: LINKS });
}
