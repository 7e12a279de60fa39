/** What a map starts from, on another grid and with no new detail. */
import { type Size, sameSize } from '../core/grid.ts';
import { resample as resampleRaster } from '../core/raster.ts';
import { paintSize } from '../domain/paint.ts';
import { resample, resampledGrid } from '../domain/resample.ts';
import type { PaintLayers } from '../landforms/brushes/painting.ts';
import { PAINT_TOOLS } from '../landforms/brushes/stroke.ts';
import { Patch } from '../landforms/rivers/tiles.ts';
import type { DetailOptions } from './detail.ts';
import type { Start } from './state.ts';

/** `given` are its heights at that size, if they are known. */
export async function resampledStart(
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
  const heights = given ?? (await plain(start.heights));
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
