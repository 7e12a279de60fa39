/** A map as it is now on another grid, with more detail if that is finer. Nothing is done again. */
import type { Backend } from '../compute/backend.ts';
import { checkArgument } from '../core/arguments.ts';
import { checkGrid, meanCellSizeM, type Size, wholeRect } from '../core/grid.ts';
import { resampledGrid } from '../domain/resample.ts';
import { windowOver } from '../generation/regions/lattice.ts';
import { type DetailOptions, enlargeWithDetail, levelLakes, pyramidOf } from './detail.ts';
import { resampledStart } from './resampled-start.ts';
import { takeStart } from './start.ts';
import type { Start } from './state.ts';
import { rescaled } from './steps/check.ts';
import { Terrain } from './terrain.ts';

function gainsDetail(start: Start, size: Size, { detailPercent }: DetailOptions): boolean {
  return size.width * size.height > start.heights.length && detailPercent !== 0;
}

export async function resizedStart(
  backend: Backend,
  start: Start,
  size: Size,
  options: DetailOptions = {},
): Promise<Start> {
  const { grid, heights } = start;
  const made = gainsDetail(start, size, options)
    ? await enlargeWithDetail(backend, { grid, heights }, size, options)
    : undefined;
  return resampledStart(start, size, options, made?.heights);
}

/** What a map gives at another size. Its shapes keep their levels. */
export async function outputOf(terrain: Terrain, size: Size, options: DetailOptions = {}): Promise<Start> {
  const { grid, parameters } = terrain.state;
  checkGrid(resampledGrid(grid, size));
  const start = await terrain.inspect(takeStart);
  const window = windowOver(wholeRect(grid), size);
  const pyramid = gainsDetail(start, size, options) ? await pyramidOf(terrain, window, options) : undefined;
  const made = await pyramid?.make(window.rect, options);
  const output = await resampledStart(start, size, { ...options, boundary: parameters }, made?.heights);
  if (pyramid && start.waterDepths && output.waterDepths)
    await levelLakes(pyramid, window, start.waterDepths, output.heights, output.waterDepths);
  return output;
}

/** A new terrain with no steps, to export. */
export async function atSize(
  terrain: Terrain,
  size: Size,
  options: Omit<DetailOptions, 'boundary'> = {},
): Promise<Terrain> {
  checkArgument(terrain instanceof Terrain && size, 'atSize', 'a Terrain, and { width, height }');
  const start = await outputOf(terrain, size, options);
  const scale = { ...terrain.scale, cellSizeM: meanCellSizeM(start.grid) };
  const parameters = rescaled(terrain.parameters, terrain.scale, scale);
  return Terrain.create(terrain.state.backend, start, {
    start,
    scale,
    parameters,
    biomes: terrain.biomes,
    cartography: terrain.cartography,
    sliceMs: options.sliceMs,
  });
}
