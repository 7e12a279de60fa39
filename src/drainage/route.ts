/**
 * Fills depressions and gives every cell a receiver.
 *
 * Filling: each cell is labelled with the pit that it descends to, and the saddles between these basins are listed.
 * Borůvka rounds then join the basins, each group taking its lowest pass, until all reach an outlet. A basin's level is
 * the highest pass that its group ever took. Only comparisons are used, so the levels are exactly Priority-Flood's.
 *
 * Routing: steepest descent on the filled surface. Flats and lakes are searched breadth first from where they drain,
 * and a lake is entered at one cell only, so it has one outlet. Every step falls in the strict order of (level, distance,
 * tie-break), so there are no cycles, and without jitter no two diagonals cross.
 */

import { FLOATS, type StorageBuffer } from '../compute/field.ts';
import { type Bindings, definePass, type Kernel, type KernelRunner, type Uniforms } from '../compute/pass.ts';
import { clamp } from '../core/math.ts';
import { FLAT_CONSTANTS } from './flats.ts';
import { FRONTIER_UNIFORMS, GENERATION_WORDS, runUntilQueueEmpty, SEEDING, STATE_WORDS } from './frontier.ts';
import { LABEL, LINKS, OWN, resolve, resolveLabels } from './resolve.ts';
import {
  ROUTE_FIELDS as fields,
  type RouteFields,
  type RouteUniforms,
  ROUTE_UNIFORMS as uniforms,
} from './route-bindings.ts';
import { lowestCell, routeSerially } from './route-serial.ts';
import { ROUTE_CONSTANTS } from './routes.ts';

/** A word of the mask of saddles covers this many rows of a column. */
const MASK_ROWS = 32;
const BASIN_WORDS = 4;
const NO_PASS = 2 ** 32 - 1;
/** Until the search reaches it, a submerged cell's route holds its lake above the flags. */
const LAKE_SHIFT = 7;
const FLATS_A_THREAD = 16;

function kernel(name: string, bound: Bindings, words: string[], more: Partial<Kernel> = {}): Kernel {
  const all: Uniforms = { ...uniforms, ...more.uniforms };
  const constants = {
    ...ROUTE_CONSTANTS,
    ...FLAT_CONSTANTS,
    LABEL,
    OWN,
    LINKS,
    MASK_ROWS,
    BASIN_WORDS,
    LAKE_SHIFT,
    GENERATION_WORDS,
    ...more.constants,
  };
  return { name: `drainage/${name}`, fields: bound, words, ...more, constants, uniforms: all };
}

const { surface, rows } = fields;
const filled = ['read', FLOATS] as const;
const columns = { rowsPerThread: 16 };
const onMasks = { itemCost: MASK_ROWS };
const onList = { itemCost: 1, uniforms: { count: 'u32' } } as const;
const PASS_LIST = ['nearSides', 'farSides', 'passes'];

function onBasins(...defines: string[]): Kernel {
  return kernel(defines[0].toLowerCase(), {}, ['basins', 'lakes'], { ...onList, shader: 'drainage/groups', defines });
}

const kernels = {
  descend: kernel('descend', { surface }, ['labels', 'saddles', 'state'], { ...onMasks, uniforms: { sink: 'i32' } }),
  listPasses: kernel('list-passes', { surface }, ['labels', 'saddles', 'state', 'passes'], onMasks),
  measurePasses: kernel('measure-passes', { surface }, ['labels', ...PASS_LIST], onList),
  separate: onBasins('SEPARATE', 'CLEAR'),
  lowestPass: kernel('lowest-pass', {}, ['basins', ...PASS_LIST], onList),
  choosePass: kernel('choose-pass', {}, ['basins', ...PASS_LIST], {
    ...onList,
    shader: 'drainage/lowest-pass',
    defines: ['CHOOSE'],
  }),
  raise: onBasins('RAISE'),
  hook: onBasins('HOOK'),
  gather: onBasins('GATHER', 'CLEAR'),
  flood: kernel('flood', { surface, filled: fields.filled }, ['labels', 'basins']),
  direct: kernel('direct', { filled, surface, rows }, ['labels', 'lakes', 'queue', 'state'], {
    ...columns,
    uniforms: FRONTIER_UNIFORMS,
  }),
  crossFlats: kernel('cross-flats', { filled }, ['labels', 'basins', 'queue', 'state'], {
    defines: ['VISIT'],
    constants: { ALONE_WIDTH: 8, ALONE_VISITS: 1024, VISITS_A_THREAD: 4 * FLATS_A_THREAD },
    itemCost: FLATS_A_THREAD,
    uniforms: FRONTIER_UNIFORMS,
  }),
  link: kernel('link', { routes: fields.routes }, ['labels'], columns),
};

type Gpu = KernelRunner<RouteFields, RouteUniforms>;

/** Labels the cells with their basins and lists the passes between those. Basin 0 is every outlet. */
async function findBasins(gpu: Gpu): Promise<{ basins: number; passes: number; list: StorageBuffer[] }> {
  const maskWords = gpu.width * Math.ceil(gpu.height / MASK_ROWS);
  await gpu.words('labels', gpu.width * gpu.height);
  const list = [await gpu.words('saddles', maskWords)];
  const descend = async (sink: number): Promise<Uint32Array> => {
    const state = await gpu.words('state', STATE_WORDS);
    await gpu.run(kernels.descend, { sink }, maskWords);
    return resolveLabels(gpu, state);
  };
  let found = await descend(gpu.p.onlyOutlet);
  if (!found[2]) found = await descend(lowestCell(await gpu.read('surface')));
  const [, pits, , mostPasses] = found;

  const state = await gpu.words('state', 1);
  list.push(await gpu.words('passes', clamp(mostPasses, 1, gpu.width * gpu.height)));
  await gpu.run(kernels.listPasses, {}, maskWords);
  const [passes] = await state.read(1);
  for (const name of ['nearSides', 'farSides']) list.push(await gpu.words(name, Math.max(passes, 1)));
  if (passes > 0) await gpu.run(kernels.measurePasses, { count: passes }, passes);
  return { basins: pits + 1, passes, list };
}

async function fill(gpu: Gpu): Promise<void> {
  const { basins, passes, list } = await findBasins(gpu);
  const groups = await gpu.words('basins', BASIN_WORDS * basins);
  await gpu.words('lakes', basins);
  const onEach = (step: Kernel, count: number): Promise<void> => gpu.run(step, { count }, count);
  await onEach(kernels.separate, basins);
  while (passes > 0) {
    await onEach(kernels.lowestPass, passes);
    const [, , outletsPass] = await groups.read(BASIN_WORDS);
    if (outletsPass === NO_PASS) break;
    await onEach(kernels.choosePass, passes);
    await onEach(kernels.raise, basins);
    await onEach(kernels.hook, basins);
    for (let reach = 1; reach < basins; reach *= LINKS) await onEach(kernels.gather, basins);
  }
  for (const words of list) words.destroy();
  await gpu.run(kernels.flood);
}

async function runKernels(gpu: Gpu): Promise<void> {
  await fill(gpu);
  await gpu.words('queue', gpu.width * gpu.height);
  const state = await gpu.words('state', STATE_WORDS);
  await gpu.run(kernels.direct, SEEDING);
  await runUntilQueueEmpty(gpu, kernels.crossFlats, state, FLATS_A_THREAD);
  await gpu.run(kernels.link);
}

export const route = definePass({
  name: 'drainage/route',
  fields,
  uniforms,
  tolerance: 0,
  multiKernel: { kernels: [resolve, ...Object.values(kernels)], runKernels },
  twin: routeSerially,
});
