/** Enlarges any heightmap as a world is made: by doubling, with each level's own streams cut into it. */

import type { Backend } from '../compute/backend.ts';
import { FLOATS } from '../compute/field.ts';
import type { UniformValues } from '../compute/pass.ts';
import { type JobOptions, Scheduler, type SchedulerOptions } from '../compute/scheduler.ts';
import { type Scope, scoped } from '../compute/scope.ts';
import { InputError } from '../core/errors.ts';
import { cellAreaM2, checkGrid, type Size, wholeRect } from '../core/grid.ts';
import { checkedStatistics, type Heightmap, MAX_HEIGHT_M } from '../core/heightmap.ts';
import { extendedOverVoids } from '../core/inner-voids.ts';
import { mix } from '../core/math.ts';
import type { Boundary } from '../domain/map-parameters.ts';
import { checkValue, type NumberParameter } from '../domain/parameters.ts';
import { resample, resampledGrid } from '../domain/resample.ts';
import { writeSurface } from '../drainage/condition.ts';
import { Network, routeUniforms } from '../drainage/network.ts';
import type { RouteUniforms } from '../drainage/route-bindings.ts';
import { FLUVIAL_HILLS } from '../generation/refine/coefficients.ts';
import { type Ground, refine } from '../generation/refine/refine.ts';
import { checkMemory } from '../generation/world/memory.ts';
import { JITTER } from '../processes/ages/carving.ts';

export const DETAIL_PERCENT = {
  label: 'Erosion detail',
  unit: '%',
  min: 0,
  max: 200,
  default: 100,
  help: 'How deep the new gullies are. At 0 the ground is only interpolated.',
} as const satisfies NumberParameter;

/** Nothing is known of a map's rock, and gullies are what is asked for. */
const ADDED_DETAIL = { wander: 0.6, ledges: 0, floorWidth: 0, cliffSlope: 1e6, finestGullies: 0.5, restore: 0.42 };
/** A channel begins below this share of one of the map's own cells. */
const HEAD_CELLS = 0.2;

export interface DetailOptions extends JobOptions, SchedulerOptions {
  readonly detailPercent?: number;
  /** By default there is no sea, and the edges are open. */
  readonly boundary?: Partial<Boundary>;
  /** @internal For each cell of the map, the share of the detail that it goes without. */
  readonly kept?: Float32Array;
  /** Stands in for `resample`, so that a page can run it in a worker. */
  readonly resample?: (...call: Parameters<typeof resample>) => Promise<Heightmap>;
}

/** Equal steps of about two times. */
function levelsBetween(from: Size, to: Size): Size[] {
  const count = Math.max(Math.round(Math.log2(Math.max(to.width / from.width, to.height / from.height))), 1);
  return Array.from({ length: count }, (_, level) => {
    const side = (first: number, last: number): number => Math.round(first * (last / first) ** ((level + 1) / count));
    return { width: side(from.width, to.width), height: side(from.height, to.height) };
  });
}

/** The map on the backend with its catchments. Voids take the nearest heights, and are cut out again at the end. */
function startOf(
  scheduler: Scheduler,
  owner: Scope,
  { grid, heights }: Heightmap,
  routing: UniformValues<RouteUniforms>,
  signal?: AbortSignal,
): Promise<Ground> {
  const { backend } = scheduler;
  return scoped(backend, grid, async (scope) => {
    const surface = await owner.field(FLOATS);
    await writeSurface(backend, surface, heights);
    const network = await Network.route(scheduler, scope, grid, surface, routing, { signal });
    const cells = await backend.read(await network.accumulate());
    await backend.write(surface, extendedOverVoids(grid, heights));
    const flow = await owner.filled(
      FLOATS,
      grid.width,
      Float32Array.from(cells, (count) => Math.log2(Math.max(count, 1) * cellAreaM2(grid))),
    );
    return { world: grid, window: wholeRect(grid), surface, flow };
  });
}

export async function enlargeWithDetail(
  backend: Backend,
  map: Heightmap,
  size: Size,
  options: DetailOptions = {},
): Promise<Heightmap> {
  const { detailPercent = DETAIL_PERCENT.default, signal } = options;
  checkValue('detail', DETAIL_PERCENT, detailPercent);
  checkedStatistics(map, MAX_HEIGHT_M);
  checkGrid(resampledGrid(map.grid, size));
  if (size.width * size.height <= map.heights.length) {
    throw new InputError(
      `Detail is added only to a larger map, and ${size.width}×${size.height} is no larger than ${map.grid.width}×${map.grid.height}. Choose a larger size, or no detail.`,
    );
  }
  await checkMemory(backend, size);
  const boundary: Boundary = { edges: 'open', sea: false, seaLevelM: 0, ...options.boundary };
  // A closed border would flood the valleys that run out through it.
  const wrap = boundary.edges === 'wrapped';
  const routing = routeUniforms({ ...boundary, edges: wrap ? 'wrapped' : 'open' }, JITTER);
  const scheduler = new Scheduler(backend, options);
  const levels = levelsBetween(map.grid, size);
  const cost = levels.reduce((sum, { width, height }) => sum + width * height, 0);
  const strength = detailPercent / 100;
  const character = {
    ...FLUVIAL_HILLS,
    ...ADDED_DETAIL,
    channelHeadM2: HEAD_CELLS * cellAreaM2(map.grid),
    wander: ADDED_DETAIL.wander * Math.min(strength, 1),
    gullies: strength,
    crags: 0.3 * strength,
    seed: 1,
    wrap,
    seaLevelM: routing.seaLevelM,
  };

  const refined = await scoped(backend, map.grid, async (scope) => {
    let ground = await startOf(scheduler, scope, map, routing, signal);
    let done = 0;
    for (const level of levels) {
      const [parent, cells] = [ground, level.width * level.height];
      const child = { world: resampledGrid(map.grid, level), window: wholeRect(level) };
      const onProgress = (share: number): void => options.onProgress?.((done + share * cells) / cost);
      ground = await refine(scheduler, scope, parent, child, character, { signal, onProgress });
      scope.free(parent.surface, parent.flow);
      done += cells;
    }
    return backend.read(ground.surface);
  });
  // Each level would move the coast and the voids a little, so they are taken straight from the original.
  const plain = await (options.resample ?? resample)(map, size, { wrap });
  const { heights } = plain;
  const kept =
    options.kept && (await (options.resample ?? resample)({ ...map, heights: options.kept }, size, { wrap }));
  for (let i = 0; i < heights.length; i++) {
    if (heights[i] > routing.seaLevelM && refined[i] > routing.seaLevelM)
      heights[i] = mix(refined[i], heights[i], kept?.heights[i] ?? 0);
  }
  return plain;
}
