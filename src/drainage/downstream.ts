/**
 * A sweep from the sources to the outlets, in which each cell is worked out once from its donors, in a fixed order.
 *
 * A thread starts at each source and walks on for as long as it finds all of a cell's donors published. Atomics are
 * relaxed, so two threads may each miss the other's word: the cells done are counted, and any that are left are found by
 * another scan. A walk is cut off after a fixed length and goes on from a queue.
 */
import type { Kernel, Pass } from '../core/pass.ts';
import { exhaust, FRONTIER_UNIFORMS, SEEDING, STATE_WORDS } from './frontier.ts';
import { Lattice, ROUTE_CONSTANTS } from './routes.ts';

const ROWS_PER_THREAD = 32;
const MAX_WALK = 2048;

/** The GPU side of a sweep. Its shader defines `take` and `finish`, and publishes in the `arrays`, a word a cell. */
export function downstream(pass: Kernel, arrays: readonly string[]): NonNullable<Pass['whole']> {
  const shared = {
    ...pass,
    shader: pass.name,
    constants: { ...ROUTE_CONSTANTS, ...pass.constants, MAX_WALK, ALONE_WIDTH: 1, ALONE_VISITS: 2, VISITS_A_THREAD: 2 },
    uniforms: { ...pass.uniforms, ...FRONTIER_UNIFORMS, rescan: 'u32' },
    words: [...arrays, 'queue', 'state'],
  } as const;
  const scan: Kernel = { ...shared, name: `${pass.name} scan`, rowsPerThread: ROWS_PER_THREAD };
  const resume: Kernel = { ...shared, name: `${pass.name} resume`, defines: ['VISIT'], itemCost: 16 };
  return {
    kernels: [scan, resume],
    async steer(gpu) {
      const cells = gpu.width * gpu.height;
      for (const name of arrays) await gpu.words(name, cells);
      // A thread queues at most a cell a row, and only after a full walk.
      await gpu.words('queue', (ROWS_PER_THREAD + 1) * Math.ceil(cells / MAX_WALK));
      for (let done = 0, rescan = 0; done < cells; rescan = 1) {
        const state = await gpu.words('state', STATE_WORDS);
        await gpu.run(scan, { ...SEEDING, rescan });
        const run: typeof gpu.run = (kernel, uniforms, items) => gpu.run(kernel, { ...uniforms, rescan }, items);
        const settled = (await exhaust({ run }, resume, state))[6];
        if (settled === 0) throw new Error(`${pass.name} met routes that form a cycle.`);
        done += settled;
      }
    },
  };
}

/** The CPU side: calls `visit` on each cell after all of its donors. */
export function sweepDownstream(
  context: { routes: Uint32Array; width: number; height: number; p: { wrap: number } },
  visit: (index: number, route: number, lattice: Lattice) => void,
): void {
  const lattice = new Lattice(context, context.p.wrap);
  for (const index of lattice.upstreamOrder(context.routes).reverse()) visit(index, context.routes[index], lattice);
}
