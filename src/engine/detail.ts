/** Gives a heightmap or a terrain finer ground than it has. */
import type { Backend } from '../compute/backend.ts';
import { type JobOptions, Scheduler, type SchedulerOptions } from '../compute/scheduler.ts';
import { InputError } from '../core/errors.ts';
import { checkGrid, type Size, wholeRect } from '../core/grid.ts';
import { checkedStatistics, type Heightmap, MAX_HEIGHT_M, slicedStatistics } from '../core/heightmap.ts';
import { cropped } from '../core/raster.ts';
import { eachSliced } from '../core/time-slicer.ts';
import type { Boundary } from '../domain/map-parameters.ts';
import { checkValue, type NumberParameter } from '../domain/parameters.ts';
import { resample, resampledGrid } from '../domain/resample.ts';
import { type Drainage, drain } from '../drainage/drainage.ts';
import { centreOn, checkZoom, type Window, windowOver } from '../generation/regions/lattice.ts';
import { Parent } from '../generation/regions/parent.ts';
import { Pyramid } from '../generation/regions/pyramid.ts';
import { levelledOn } from './steps/levelled.ts';
import type { Terrain } from './terrain.ts';

export const DETAIL_PERCENT = {
  label: 'Erosion detail',
  unit: '%',
  min: 0,
  max: 200,
  default: 100,
  help: 'How deep the new gullies are. At 0 the ground is only interpolated.',
} as const satisfies NumberParameter;

export interface DetailOptions extends JobOptions, SchedulerOptions {
  readonly detailPercent?: number;
  /** By default there is no sea, and the edges are open. */
  readonly boundary?: Partial<Boundary>;
  /** Stands in for `resample`, so that a page can run it in a worker. */
  readonly resample?: (...call: Parameters<typeof resample>) => Promise<Heightmap>;
}

function strengthOf({ detailPercent = DETAIL_PERCENT.default }: DetailOptions): number {
  checkValue('detail', DETAIL_PERCENT, detailPercent);
  return detailPercent / 100;
}

/** It makes any part of `window` from the terrain as it is now, with the level parts of its shapes kept. `also` is given the drainage. */
export async function pyramidOf(
  terrain: Terrain,
  window: Window,
  options: DetailOptions,
  also?: (drainage: Drainage) => unknown,
): Promise<Pyramid> {
  const { grid, products, steps, state } = terrain;
  const strength = strengthOf(options);
  checkZoom(grid, window);
  const { height } = await terrain.read('height');
  const statistics = await slicedStatistics(height);
  const parent = await products.withDrainage(
    async (drainage) => {
      await also?.(drainage);
      return Parent.of(drainage, height, statistics, window);
    },
    { signal: options.signal },
  );
  products.release();
  const levelled = await levelledOn(grid, steps, parent.wrap);
  const kept = levelled && cropped(levelled, wholeRect(grid), parent.rect);
  return new Pyramid(new Scheduler(state.backend, options), parent, window, { strength, kept });
}

/** The coast and the voids stay where they are. */
export async function enlargeWithDetail(
  backend: Backend,
  map: Heightmap,
  size: Size,
  options: DetailOptions = {},
): Promise<Heightmap> {
  const { grid } = map;
  const strength = strengthOf(options);
  const statistics = checkedStatistics(map, MAX_HEIGHT_M);
  checkGrid(resampledGrid(grid, size));
  if (size.width * size.height <= map.heights.length) {
    throw new InputError(
      `Detail is added only to a larger map, and ${size.width}×${size.height} is no larger than ${grid.width}×${grid.height}. Choose a larger size, or no detail.`,
    );
  }
  const { edges, sea = false, seaLevelM = 0 } = options.boundary ?? {};
  // A closed border would flood the valleys that run out through it.
  const parameters = { sea, seaLevelM, edges: edges === 'wrapped' ? edges : 'open' } as const;
  const drainage = await drain(backend, map, { parameters, signal: options.signal, sliceMs: options.sliceMs });
  const parent = await Parent.of(drainage, map.heights, statistics).finally(() => drainage.destroy());
  const window = windowOver(wholeRect(grid), size);
  const refined = await new Pyramid(new Scheduler(backend, options), parent, window, { strength }).make(
    window.rect,
    options,
  );
  const plain = await (options.resample ?? resample)(map, size, { wrap: parent.wrap });
  const { heights } = plain;
  for (let i = 0; i < heights.length; i++)
    if (heights[i] > parent.seaLevelM && refined.heights[i] > parent.seaLevelM) heights[i] = refined.heights[i];
  return plain;
}

/** Makes the water of lakes level on finer ground. `parents` are the depths on all of the map, and `depths` are changed. */
export async function levelLakes(
  { parent }: Pyramid,
  window: Window,
  parents: Float32Array,
  heights: Float32Array,
  depths: Float32Array,
): Promise<Float32Array> {
  const { rect } = window;
  const tops = cropped(parents, wholeRect(parent.grid), parent.rect).map((depthM, cell) =>
    depthM > 0 ? parent.layers.heights[cell] + depthM : -Infinity,
  );
  await eachSliced(depths.length, (cell) => {
    const [x, y] = [
      centreOn(window, 0, rect.x + (cell % rect.width)),
      centreOn(window, 1, rect.y + Math.floor(cell / rect.width)),
    ];
    const levelM = parent.lakeLevelAt(x, y, tops);
    if (levelM > -Infinity) depths[cell] = Math.max(levelM - heights[cell], 0) || 0;
  });
  return depths;
}
