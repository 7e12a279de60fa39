/** Gives each cell the id of its drainage basin. */
import { UINTS } from '../compute/field.ts';
import { definePass, type Kernel } from '../compute/pass.ts';
import { LABEL, RESOLVE_KERNELS, resolveLabels } from './resolve.ts';
import { Neighbours, NO_GROUND, ROUTE_CONSTANTS, SEA } from './routes.ts';

const fields = { routes: ['read', UINTS], basins: ['write', UINTS] } as const;
const uniforms = { wrap: 'u32', /** A cell that ends a basin of its own, or −1. */ extraOutlet: 'i32' } as const;

const [start, end] = ['LINK', 'STORE'].map(
  (define): Kernel => ({
    name: `drainage/label-basins ${define.toLowerCase()}`,
    shader: 'drainage/label-basins',
    defines: [define],
    constants: { ...ROUTE_CONSTANTS, LABEL },
    fields,
    uniforms,
    words: ['labels'],
  }),
);

/** Labels land with 1 + the index of the outlet that it drains to, and the sea and voids with 0. */
export const labelBasins = definePass({
  name: 'drainage/label-basins',
  fields,
  uniforms,
  tolerance: 0,
  multiKernel: {
    kernels: [start, ...RESOLVE_KERNELS, end],
    async runKernels(gpu) {
      await gpu.words('labels', gpu.width * gpu.height);
      await gpu.run(start);
      await resolveLabels(gpu);
      await gpu.run(end);
    },
  },
  twin(context) {
    const { routes, basins, p } = context;
    const lattice = new Neighbours(context, p.wrap);
    for (const index of lattice.upstreamOrder(routes)) {
      const receiver = lattice.receiver(index, routes[index]);
      basins[index] = receiver < 0 || index === p.extraOutlet ? index + 1 : basins[receiver];
    }
    for (let index = 0; index < routes.length; index++) if (routes[index] & (SEA | NO_GROUND)) basins[index] = 0;
  },
});
