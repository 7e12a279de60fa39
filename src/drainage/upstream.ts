/**
 * A sweep from the outlets to the sources, in which each cell is worked out once from its receiver.
 *
 * A thread walks up a stream, always into the donor with the most discharge, and queues the others. A path leaves the
 * main stem only a few times, so there are few generations. A walk is cut off at a fixed length and queued too.
 */
import type { Bindings, Kernel, MultiKernel, Uniforms } from '../compute/pass.ts';
import { FRONTIER_CONSTANTS, FRONTIER_UNIFORMS, runUntilQueueEmpty, SEEDING, STATE_WORDS } from './frontier.ts';
import { Neighbours, ROUTE_CONSTANTS } from './routes.ts';

const WALK_CONSTANTS = { MAX_WALK: 512, ALONE_WIDTH: 1, ALONE_VISITS: 4, VISITS_A_THREAD: 32 } as const;
const WALKS_A_THREAD = 8;

/** The GPU side of a sweep. Its shader includes `drainage/upstream`, and keeps a word a cell in each of `arrays`. */
export function upstream<B extends Bindings, U extends Uniforms>(
  pass: Kernel<B, U>,
  arrays: readonly string[],
): MultiKernel<B, U> {
  const shared = {
    ...pass,
    shader: pass.name,
    constants: { ...ROUTE_CONSTANTS, ...pass.constants, ...WALK_CONSTANTS, ...FRONTIER_CONSTANTS },
    uniforms: { ...pass.uniforms, ...FRONTIER_UNIFORMS },
    words: [...arrays, 'queue', 'state'],
  } as const;
  const seed: Kernel = { ...shared, name: `${pass.name} seed` };
  const climb: Kernel = { ...shared, name: `${pass.name} climb`, defines: ['VISIT'], itemCost: 4 * WALKS_A_THREAD };
  const store: Kernel = { ...shared, name: `${pass.name} store`, defines: ['STORE'] };
  return {
    kernels: [seed, climb, store],
    async runKernels(gpu) {
      for (const name of [...arrays, 'queue']) await gpu.words(name, gpu.width * gpu.height);
      const state = await gpu.words('state', STATE_WORDS);
      await gpu.run(seed, SEEDING);
      const usualTurns = (threads: number): number =>
        48 + (gpu.width + gpu.height) / 64 + (gpu.width * gpu.height) / (2 * threads * WALK_CONSTANTS.VISITS_A_THREAD);
      await runUntilQueueEmpty(gpu, { kernel: climb, state, usualTurns });
      await gpu.run(store, SEEDING);
    },
  };
}

/** The CPU side: calls `visit` on each cell after its receiver, which is −1 at an outlet. */
export function sweepUpstream(
  context: { routes: Uint32Array; width: number; height: number; p: { wrap: number } },
  visit: (index: number, route: number, receiver: number) => void,
): void {
  const { routes } = context;
  const lattice = new Neighbours(context, context.p.wrap);
  for (const index of lattice.upstreamOrder(routes))
    visit(index, routes[index], lattice.receiver(index, routes[index]));
}
