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

import { type Deferred, FLOATS, type StorageBuffer } from '../compute/field.ts';
import { type Bindings, definePass, type Kernel, type KernelRunner, type Uniforms } from '../compute/pass.ts';
import { clamp } from '../core/math.ts';
import { FLAT_CONSTANTS } from './flats.ts';
import { FRONTIER_CONSTANTS, FRONTIER_UNIFORMS, runUntilQueueEmpty, SEEDING, STATE_WORDS } from './frontier.ts';
import { LABEL, LINKS, OWN, RESOLVE_KERNELS, resolveLabels } from './resolve.ts';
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
/** Until the search reaches it, a submerged cell's route holds its lake above the flags. */
const LAKE_SHIFT = 7;
const FLATS_A_THREAD = 16;
/** The words of `found`: the pits, whether anything drains, the passes at most, and the passes listed. */
const FOUND = { PITS: 0, DRAINS: 1, MOST_PASSES: 2, LISTED_PASSES: 3 } as const;
/** The words of `left`: the basins and the passes to work on, which are 0 once all are joined, and the rounds taken. */
const LEFT = { BASINS_LEFT: 0, PASSES_LEFT: 1, ROUNDS: 2 } as const;
/** Lists are made this much longer than the last map needed, and this many more rounds are taken. */
const [LIST_MARGIN, SPARE_ITEMS, SPARE_ROUNDS] = [1.25, 256, 2];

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
    ...FRONTIER_CONSTANTS,
    ...FOUND,
    ...LEFT,
    ...more.constants,
  };
  return { name: `drainage/${name}`, fields: bound, words, ...more, constants, uniforms: all };
}

const { surface, rows } = fields;
const filled = ['read', FLOATS] as const;
const columns = { rowsPerThread: 16 };
const onMasks = { itemCost: MASK_ROWS };
const onList = { itemCost: 1 };
const PASS_LIST = ['nearSides', 'farSides', 'passes', 'left'];

function onBasins(...defines: string[]): Kernel {
  return kernel(defines[0].toLowerCase(), {}, ['basins', 'lakes', 'left'], {
    ...onList,
    shader: 'drainage/groups',
    defines,
  });
}

const kernels = {
  descend: kernel('descend', { surface }, ['labels', 'saddles', 'found'], { ...onMasks, uniforms: { sink: 'i32' } }),
  listPasses: kernel('list-passes', { surface }, ['labels', 'saddles', 'found', 'passes'], onMasks),
  startRounds: kernel('start-rounds', {}, ['found', 'left'], {
    ...onList,
    shader: 'drainage/rounds',
    defines: ['START'],
    uniforms: { basins: 'u32', passes: 'u32' },
  }),
  nextRound: kernel('rounds', {}, ['basins', 'left'], onList),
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

/** What the filling makes room for. */
interface Capacity {
  readonly basins: number;
  readonly passes: number;
  readonly rounds: number;
}

function masksOf({ width, height }: Gpu): number {
  return width * Math.ceil(height / MASK_ROWS);
}

/** Each round at least halves the groups that have not reached an outlet. */
function mostRounds(basins: number): number {
  return Math.floor(Math.log2(basins)) + 1;
}

/** Labels the cells with their basins, and marks the saddles. Basin 0 is every outlet. */
async function findBasins(gpu: Gpu, sink: number): Promise<StorageBuffer> {
  const found = await gpu.words('found', Object.keys(FOUND).length);
  await gpu.run(kernels.descend, { sink }, masksOf(gpu));
  await resolveLabels(gpu);
  return found;
}

/** Finds the basins, and reads back how many there are. A map with no outlet gets one at its lowest cell. */
async function measureBasins(gpu: Gpu): Promise<Capacity & { found: StorageBuffer }> {
  let found = await findBasins(gpu, gpu.p.onlyOutlet);
  let counts = await found.defer(FOUND.LISTED_PASSES)();
  const sealed = !counts[FOUND.DRAINS];
  if (sealed) {
    found = await findBasins(gpu, lowestCell(await gpu.read('surface')));
    counts = await found.defer(FOUND.LISTED_PASSES)();
  }
  gpu.needs.sealed = Number(sealed);
  const basins = counts[FOUND.PITS] + 1;
  const passes = clamp(counts[FOUND.MOST_PASSES], 1, gpu.width * gpu.height);
  return { found, basins, passes, rounds: mostRounds(basins) };
}

/** From the last map of this size, which spares a read-back. */
function expectedCapacity({ needs: { basins, passes, rounds, sealed } }: Gpu): Capacity | undefined {
  if (basins === undefined || passes === undefined || rounds === undefined || sealed) return undefined;
  const roomy = (count: number): number => Math.ceil(LIST_MARGIN * count) + SPARE_ITEMS;
  return { basins: roomy(basins), passes: roomy(passes), rounds: rounds + SPARE_ROUNDS };
}

async function joinBasins(gpu: Gpu, { basins, passes, rounds }: Capacity): Promise<StorageBuffer> {
  const left = await gpu.words('left', Object.keys(LEFT).length);
  for (const name of ['passes', 'nearSides', 'farSides']) await gpu.words(name, passes);
  await gpu.run(kernels.listPasses, {}, masksOf(gpu));
  await gpu.run(kernels.startRounds, { basins, passes }, 1);
  await gpu.run(kernels.measurePasses, {}, passes);
  await gpu.words('basins', BASIN_WORDS * basins);
  await gpu.words('lakes', basins);
  await gpu.run(kernels.separate, {}, basins);
  for (let round = 0; round < rounds; round++) {
    await gpu.run(kernels.lowestPass, {}, passes);
    await gpu.run(kernels.nextRound, {}, 1);
    await gpu.run(kernels.choosePass, {}, passes);
    await gpu.run(kernels.raise, {}, basins);
    await gpu.run(kernels.hook, {}, basins);
    // A chain is no longer than the groups that are left, and the last gathering clears their passes.
    for (let reach = 1; reach < (basins >> round) + 2; reach *= LINKS) await gpu.run(kernels.gather, {}, basins);
  }
  gpu.free('saddles', 'passes', 'nearSides', 'farSides');
  return left;
}

/** Gives a way to ask whether the `expected` capacity was enough. Without one, it always is. */
async function fill(gpu: Gpu, expected?: Capacity): Promise<Deferred<boolean>> {
  await gpu.words('labels', gpu.width * gpu.height);
  await gpu.words('saddles', masksOf(gpu));
  const { found, ...capacity } = expected
    ? { ...expected, found: await findBasins(gpu, gpu.p.onlyOutlet) }
    : await measureBasins(gpu);
  const left = await joinBasins(gpu, capacity);
  await gpu.run(kernels.flood);
  const reads = [found, left].map((words, index) => words.defer(Object.keys([FOUND, LEFT][index]).length));
  return async () => {
    const [counts, state] = await Promise.all(reads.map((read) => read()));
    const [basins, passes, rounds] = [counts[FOUND.PITS] + 1, counts[FOUND.LISTED_PASSES], state[LEFT.ROUNDS]];
    Object.assign(gpu.needs, { basins, passes, rounds });
    const fitted = basins <= capacity.basins && passes <= capacity.passes && rounds < capacity.rounds;
    const valid = !expected || (fitted && counts[FOUND.DRAINS] > 0);
    if (!valid) gpu.needs.basins = undefined;
    return valid;
  };
}

async function runKernels(gpu: Gpu): Promise<void> {
  for (let complete = false; !complete; ) {
    gpu.free('queue');
    const isValid = await fill(gpu, expectedCapacity(gpu));
    await gpu.words('queue', gpu.width * gpu.height);
    const state = await gpu.words('state', STATE_WORDS);
    await gpu.run(kernels.direct, SEEDING);
    const usualTurns = (): number => 24 + (gpu.width + gpu.height) / 8;
    complete = await runUntilQueueEmpty(gpu, { kernel: kernels.crossFlats, state, usualTurns, isValid });
  }
  await gpu.run(kernels.link);
}

export const route = definePass({
  name: 'drainage/route',
  fields,
  uniforms,
  tolerance: 0,
  multiKernel: { kernels: [...RESOLVE_KERNELS, ...Object.values(kernels)], runKernels },
  twin: routeSerially,
});
