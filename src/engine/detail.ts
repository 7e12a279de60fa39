/** Enlarges any heightmap as a world is made: by doubling, with each level's own streams cut into it. */

import type { Backend } from '../compute/backend.ts';
import { FLOATS } from '../compute/field.ts';
import { call } from '../compute/pass.ts';
import { type JobOptions, Scheduler, type SchedulerOptions } from '../compute/scheduler.ts';
import { scoped } from '../compute/scope.ts';
import { InputError } from '../core/errors.ts';
import { checkGrid, type Size } from '../core/grid.ts';
import { checkedStatistics, type Heightmap, MAX_HEIGHT_M } from '../core/heightmap.ts';
import type { Boundary } from '../domain/map-parameters.ts';
import { checkValue, type NumberParameter } from '../domain/parameters.ts';
import { resample, resampledGrid } from '../domain/resample.ts';
import { writeSurface } from '../drainage/condition.ts';
import { Network, routeUniforms } from '../drainage/network.ts';
import { VOID_HEIGHT } from '../drainage/routes.ts';
import { furrow, roughen } from '../generation/world/furrow.ts';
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

const ROUNDS = 5;

export interface DetailOptions extends JobOptions, SchedulerOptions {
  readonly detailPercent?: number;
  /** By default there is no sea, and the edges are open. */
  readonly boundary?: Partial<Boundary>;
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
  const resampled = options.resample ?? resample;
  const cost = ROUNDS * levels.reduce((sum, { width, height }) => sum + width * height, 0);

  let done = 0;
  let current = map;
  for (const [seed, level] of levels.entries()) {
    current = await resampled(current, level, { wrap });
    const { grid, heights } = current;
    const p = { ...routing, seed, strength: detailPercent / 100 };
    await scoped(backend, grid, async (scope) => {
      const [surface, base] = [await scope.field(FLOATS), await scope.field(FLOATS)];
      for (const field of [surface, base]) await writeSurface(backend, field, heights);
      await scheduler.run(call(roughen, { fields: { surface }, p }), { signal });
      for (let round = 0; round < ROUNDS; round++) {
        await scoped(backend, grid, async (working) => {
          const network = await Network.route(scheduler, working, grid, surface, p, { signal });
          working.free(network.fields.filled);
          const fields = { ...network.fields, base, accumulation: await network.accumulate() };
          await network.run(call(furrow, { fields, p }));
        });
        done += heights.length;
        options.onProgress?.(done / cost);
      }
      const carved = await backend.read(surface);
      for (let i = 0; i < carved.length; i++) heights[i] = carved[i] === VOID_HEIGHT ? NaN : carved[i];
    });
  }
  // Each level would move the coast and the voids a little, so they are taken straight from the original.
  const plain = await resampled(map, size, { wrap });
  const { heights } = plain;
  for (let i = 0; i < heights.length; i++) {
    if (heights[i] > routing.seaLevelM && current.heights[i] > routing.seaLevelM) heights[i] = current.heights[i];
  }
  return plain;
}
