/** A map as it is now on another grid, with more detail if that is finer. Nothing is done again. */
import type { Backend } from '../compute/backend.ts';
import { checkArgument } from '../core/arguments.ts';
import { checkGrid, meanCellSizeM, type Size, sameSize, wholeRect } from '../core/grid.ts';
import { resample as resampleRaster } from '../core/raster.ts';
import { paintSize } from '../domain/paint.ts';
import { resample, resampledGrid } from '../domain/resample.ts';
import { windowOver } from '../generation/regions/lattice.ts';
import type { PaintLayers } from '../landforms/brushes/painting.ts';
import { PAINT_TOOLS } from '../landforms/brushes/stroke.ts';
import { Patch } from '../landforms/rivers/tiles.ts';
import { type DetailOptions, enlargeWithDetail, levelLakes, pyramidOf } from './detail.ts';
import { takeStart } from './start.ts';
import type { Start } from './state.ts';
import { rescaled } from './steps/check.ts';
import { Terrain } from './terrain.ts';

export async function resizedStart(
  backend: Backend,
  start: Start,
  size: Size,
  options: DetailOptions = {},
  given?: Float32Array,
): Promise<Start> {
  const { grid, waterways, waterDepths, layers, paint = {}, clock } = start;
  if (sameSize(grid, size)) return start;
  const wrap = options.boundary?.edges === 'wrapped';
  const plain = async (heights: Float32Array): Promise<Float32Array> =>
    (await (options.resample ?? resample)({ grid, heights }, size, { wrap })).heights;
  const detailed = size.width * size.height > start.heights.length && options.detailPercent !== 0;
  const heights = given
    ? given
    : detailed
      ? (await enlargeWithDetail(backend, { grid, heights: start.heights }, size, options)).heights
      : await plain(start.heights);
  const [east, south] = [size.width / grid.width, size.height / grid.height];
  const moved = (x: number, y: number): [number, number] => [(x + 0.5) * east - 0.5, (y + 0.5) * south - 0.5];
  const courses = waterways.courses.map((course) => ({
    ...course,
    handles: course.handles.map(([x, y, heightM]) => [...moved(x, y), heightM] as const),
    patch: new Patch(),
  }));
  const painted = PAINT_TOOLS.flatMap((tool) => {
    const values = paint[tool];
    return values ? [[tool, resampleRaster({ ...paintSize(grid), wrap }, values, paintSize(size))]] : [];
  });
  const springs = paint.springs?.map(({ place, cells }) => ({
    place: moved(...place).map(Math.round) as [number, number],
    cells: cells * east * south,
  }));
  const resized: Record<string, Float32Array> = {};
  for (const [name, values] of Object.entries(layers ?? {}))
    if (values.some((metres) => Math.abs(metres) > 1e-4)) resized[name] = await plain(values);
  return {
    grid: resampledGrid(grid, size),
    heights,
    waterways: { ...waterways, courses },
    waterDepths: waterDepths && (await plain(waterDepths)),
    layers: layers && resized,
    paint: { ...Object.fromEntries(painted), ...(springs && { springs }) } as Partial<PaintLayers>,
    clock,
  };
}

/** What a map gives at another size. Its shapes keep their levels. */
export async function outputOf(terrain: Terrain, size: Size, options: DetailOptions = {}): Promise<Start> {
  const { backend, grid, parameters } = terrain.state;
  checkGrid(resampledGrid(grid, size));
  const start = await terrain.inspect(takeStart);
  const window = windowOver(wholeRect(grid), size);
  const detailed = size.width * size.height > start.heights.length && options.detailPercent !== 0;
  const pyramid = detailed ? await pyramidOf(terrain, window, options) : undefined;
  const made = await pyramid?.make(window.rect, options);
  const output = await resizedStart(backend, start, size, { ...options, boundary: parameters }, made?.heights);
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
