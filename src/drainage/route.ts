/**
 * Fills depressions and gives every cell a receiver.
 *
 * Filling: each cell is labelled with the pit that it descends to. Borůvka rounds then join these basins, each group
 * taking its lowest pass, until all reach an outlet. A basin's level is the highest pass that its group ever took. Only
 * comparisons are used, so the levels are exactly Priority-Flood's.
 *
 * Routing: steepest descent on the filled surface. Flats and lakes are searched breadth first from where they drain,
 * and a lake is entered at one cell only, so it has one outlet. Every step falls in the strict order of (level, distance,
 * tie-break), so there are no cycles, and without jitter no two diagonals cross.
 */
import { FLOAT4S, FLOATS, UINTS } from '../core/field.ts';
import { type Bindings, definePass, type Kernel, type Steering, type Uniforms } from '../core/pass.ts';
import { FLAT_CONSTANTS } from './flats.ts';
import { exhaust, FRONTIER_UNIFORMS, SEEDING, STATE_WORDS } from './frontier.ts';
import { LABEL, LINKS, resolve, resolveLabels } from './resolve.ts';
import { lowestCell, routeSerially } from './route-serial.ts';
import { ROUTE_CONSTANTS } from './routes.ts';

const fields = {
  surface: ['read', FLOATS],
  rows: ['read', FLOAT4S],
  filled: ['write', FLOATS],
  routes: ['update', UINTS],
} as const;

const uniforms = {
  wrap: 'u32',
  openEdges: 'u32',
  /** `VOID_HEIGHT` for no sea. */
  seaLevelM: 'f32',
  /** Each candidate's slope is scaled by a hash between 1 − jitter and 1, which hides the grid from erosion. */
  jitter: 'f32',
  seed: 'u32',
} as const;

export type RouteFields = typeof fields;
export type RouteUniforms = typeof uniforms;

/** A word of the boundary masks covers this many rows of a column. */
const MASK_ROWS = 32;
/** A basin's words: its group, its level, and its group's lowest pass and the group beyond that. */
const BASIN_WORDS = 4;

function kernel(name: string, bound: Bindings, words: string[], more: Partial<Kernel> = {}): Kernel {
  const all: Uniforms = { ...uniforms, ...more.uniforms };
  const constants = { ...ROUTE_CONSTANTS, ...FLAT_CONSTANTS, LABEL, LINKS, MASK_ROWS, BASIN_WORDS, ...more.constants };
  return { name: `drainage/${name}`, fields: bound, words, ...more, constants, uniforms: all };
}

const { surface, rows } = fields;
const filled = ['read', FLOATS] as const;
const routes = ['read', UINTS] as const;
const columns = { rowsPerThread: 16 };
const onMasks = { itemCost: MASK_ROWS, uniforms: { round: 'u32' } } as const;
const onBasins = (define: string): Partial<Kernel> => ({
  shader: 'drainage/groups',
  defines: define === 'SEPARATE' || define === 'GATHER' ? [define, 'CLEAR'] : [define],
  itemCost: 1,
  uniforms: { count: 'u32' },
});

const kernels = {
  descend: kernel('descend', { surface, routes: fields.routes }, ['labels', 'state'], {
    ...columns,
    uniforms: { sink: 'i32' },
  }),
  separate: kernel('separate', {}, ['basins'], onBasins('SEPARATE')),
  lowestPass: kernel('lowest-pass', { surface }, ['labels', 'basins', 'masks', 'state'], onMasks),
  choosePass: kernel('choose-pass', { surface }, ['labels', 'basins', 'masks'], onMasks),
  raise: kernel('raise', {}, ['basins'], onBasins('RAISE')),
  hook: kernel('hook', {}, ['basins'], onBasins('HOOK')),
  gather: kernel('gather', {}, ['basins'], onBasins('GATHER')),
  flood: kernel(
    'flood',
    { surface, filled: fields.filled, routes: fields.routes },
    ['labels', 'basins', 'masks'],
    onMasks,
  ),
  joinLakes: kernel('join-lakes', { routes }, ['labels', 'basins', 'masks', 'state'], onMasks),
  findFlats: kernel('find-flats', { filled, routes: fields.routes }, ['labels', 'basins', 'queue', 'state'], {
    ...columns,
    uniforms: FRONTIER_UNIFORMS,
  }),
  crossFlats: kernel('cross-flats', { filled, routes }, ['nearness', 'basins', 'queue', 'state'], {
    defines: ['VISIT'],
    constants: { ALONE_WIDTH: 8, ALONE_VISITS: 1024, VISITS_A_THREAD: 64 },
    itemCost: 2,
    uniforms: FRONTIER_UNIFORMS,
  }),
  direct: kernel('direct', { filled, rows, routes }, ['nearness', 'queue'], columns),
  link: kernel('link', { routes: fields.routes }, ['queue'], columns),
};

async function steer(gpu: Steering<RouteFields, RouteUniforms>): Promise<void> {
  const cells = gpu.width * gpu.height;
  const maskWords = gpu.width * Math.ceil(gpu.height / MASK_ROWS);
  const labels = await gpu.words('labels', cells);
  const descend = async (sink: number): Promise<Uint32Array> => {
    const state = await gpu.words('state', STATE_WORDS);
    await gpu.run(kernels.descend, { sink });
    return resolveLabels(gpu, state);
  };
  let [, pits, drains] = await descend(-1);
  if (!drains) [, pits] = await descend(lowestCell(await gpu.read('surface')));

  // Basin 0 is every outlet.
  const count = pits + 1;
  await gpu.words('basins', BASIN_WORDS * count);
  await gpu.words('masks', 2 * maskWords);
  const gather = async (): Promise<void> => {
    for (let reach = 1; reach < count; reach *= LINKS) await gpu.run(kernels.gather, { count }, count);
  };
  /** Repeats a search of the masks, and the joining that follows it, until it finds nothing. */
  const inRounds = async (search: Kernel, choose?: (round: number) => Promise<void>): Promise<void> => {
    const state = await gpu.words('state', 1);
    await gpu.run(kernels.separate, { count }, count);
    for (let round = 1; ; round++) {
      await gpu.run(search, { round }, maskWords);
      if ((await state.read(1))[0] !== round) return;
      await choose?.(round);
      await gpu.run(kernels.hook, { count }, count);
      await gather();
    }
  };
  await inRounds(kernels.lowestPass, async (round) => {
    await gpu.run(kernels.choosePass, { round }, maskWords);
    await gpu.run(kernels.raise, { count }, count);
  });
  await gpu.run(kernels.flood, { round: 0 }, maskWords);
  await inRounds(kernels.joinLakes);

  await gpu.words('queue', cells);
  const state = await gpu.words('state', STATE_WORDS);
  await gpu.run(kernels.findFlats, SEEDING);
  labels.destroy();
  await gpu.words('nearness', cells);
  await exhaust(gpu, kernels.crossFlats, state);
  await gpu.run(kernels.direct);
  await gpu.run(kernels.link);
}

export const route = definePass({
  name: 'drainage/route',
  fields,
  uniforms,
  tolerance: 0,
  whole: { kernels: [resolve, ...Object.values(kernels)], steer },
  twin: routeSerially,
});
