/**
 * A sweep from the sources to the outlets, in which each cell is worked out once from its donors, in a fixed order.
 *
 * A thread starts at each source and walks on for as long as it is the last of a cell's donors to arrive. Where a cell
 * gathers its donors' words, two threads may each miss the other's, since atomics are relaxed. So the cells finished are
 * counted, and any that are left are found by another scan. A walk is cut off at a fixed length and goes on from a queue.
 */
import type { Bindings, Kernel, MultiKernel, Uniforms } from '../compute/pass.ts';
import { FRONTIER_CONSTANTS, FRONTIER_UNIFORMS, runUntilQueueEmpty, SEEDING, STATE_WORDS } from './frontier.ts';
import { Neighbours, ROUTE_CONSTANTS } from './routes.ts';

const ROWS_PER_THREAD = 32;
const MAX_WALK = 2048;

/**
 * The GPU side of a sweep. Its shader includes `drainage/downstream`, and keeps a word a cell in each of `arrays`, which
 * `before` may fill. Only its `store` has the pass's counters, which leaves bindings for the arrays of the largest map.
 * The pass's `defines` choose the kind of sweep.
 */
export function downstream<B extends Bindings, U extends Uniforms>(
  pass: Kernel<B, U>,
  arrays: readonly string[],
  before?: MultiKernel<B, U>,
): MultiKernel<B, U> {
  const { defines = [] } = pass;
  const shared = {
    ...pass,
    shader: pass.name,
    counters: undefined,
    constants: {
      ...ROUTE_CONSTANTS,
      ...pass.constants,
      MAX_WALK,
      ...FRONTIER_CONSTANTS,
      ALONE_WIDTH: 1,
      ALONE_VISITS: 2,
      VISITS_A_THREAD: 2,
    },
    uniforms: { ...pass.uniforms, ...FRONTIER_UNIFORMS, rescan: 'u32' },
    words: [...arrays, 'queue', 'state'],
  } as const;
  const scan: Kernel = { ...shared, name: `${pass.name} scan`, rowsPerThread: ROWS_PER_THREAD };
  const resume: Kernel = { ...shared, name: `${pass.name} resume`, defines: [...defines, 'VISIT'], itemCost: 16 };
  const stage = (name: string): Kernel => ({
    ...shared,
    name: `${pass.name} ${name.toLowerCase()}`,
    defines: [name],
    uniforms: pass.uniforms,
    counters: name === 'STORE' ? pass.counters : undefined,
    words: arrays,
  });
  const prepare = defines.includes('PREPARE_ALL') ? stage('PREPARE') : undefined;
  const store = defines.includes('CARRIED') ? undefined : stage('STORE');
  return {
    kernels: [...(before?.kernels ?? []), prepare ?? [], scan, resume, store ?? []].flat(),
    async runKernels(gpu) {
      const cells = gpu.width * gpu.height;
      for (const name of arrays) await gpu.words(name, cells);
      // A thread queues at most a cell a row, and only after a full walk.
      await gpu.words('queue', (ROWS_PER_THREAD + 2) * Math.ceil(cells / MAX_WALK));
      await before?.runKernels(gpu);
      if (prepare) await gpu.run(prepare);
      let done = 0;
      const isComplete = (state: Uint32Array): boolean => {
        const settled = state[STATE_WORDS - 1];
        if (settled === 0 && !gpu.checks) throw new Error(`${pass.name} met routes that form a cycle.`);
        done += settled;
        return done >= cells;
      };
      const usualTurns = (threads: number): number =>
        12 + (gpu.width + gpu.height) / 512 + cells / (threads * MAX_WALK);
      for (let complete = false, rescan = 0; !complete; rescan = 1) {
        const state = await gpu.words('state', STATE_WORDS);
        await gpu.run(scan, { ...SEEDING, rescan });
        complete = await runUntilQueueEmpty(gpu, {
          kernel: resume,
          state,
          uniforms: { rescan },
          usualTurns,
          isComplete,
        });
      }
      if (store) await gpu.run(store);
    },
  };
}

/** The CPU side: calls `visit` on each cell after all of its donors. */
export function sweepDownstream(
  context: { routes: Uint32Array; width: number; height: number; p: { wrap: number } },
  visit: (index: number, route: number, lattice: Neighbours) => void,
): void {
  const lattice = new Neighbours(context, context.p.wrap);
  for (const index of lattice.upstreamOrder(context.routes).reverse()) visit(index, context.routes[index], lattice);
}
