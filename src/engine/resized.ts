/** A map as it is now on another grid, with more detail if that is finer. Nothing is done again. */
import type { Backend } from '../compute/backend.ts';
import { eachCell } from '../compute/pass.ts';
import { checkArgument } from '../core/arguments.ts';
import { checkGrid, type Grid, meanCellSizeM, type Size, sameSize } from '../core/grid.ts';
import { heightStatistics } from '../core/heightmap.ts';
import { clamp, smoothstep } from '../core/math.ts';
import { resample as resampleRaster } from '../core/raster.ts';
import { yieldIfDue } from '../core/time-slicer.ts';
import { paintSize } from '../domain/paint.ts';
import { resample, resampledGrid } from '../domain/resample.ts';
import type { PaintLayers } from '../landforms/brushes/painting.ts';
import { PAINT_TOOLS } from '../landforms/brushes/stroke.ts';
import { Patch } from '../landforms/rivers/tiles.ts';
import { nearestOn } from '../landforms/shapes/mould.ts';
import { patchesOf } from '../landforms/shapes/patches.ts';
import { mouldOf, withHeights } from '../landforms/shapes/plan.ts';
import { type DetailOptions, enlargeWithDetail } from './detail.ts';
import { takeStart } from './start.ts';
import type { Start } from './state.ts';
import { rescaled } from './steps/check.ts';
import { isShape, shapeOf } from './steps/shapes.ts';
import { type Step, shownSteps } from './steps/step.ts';
import { Terrain } from './terrain.ts';

/** A shape's level part is kept as it is for so many cells more, and the detail fades in over the others. */
const [KEPT_CELLS, FADE_CELLS] = [1.5, 3];

export async function resizedStart(
  backend: Backend,
  start: Start,
  size: Size,
  options: DetailOptions = {},
): Promise<Start> {
  const { grid, waterways, waterDepths, layers, paint = {}, clock } = start;
  if (sameSize(grid, size)) return start;
  const wrap = options.boundary?.edges === 'wrapped';
  const plain = async (heights: Float32Array): Promise<Float32Array> =>
    (await (options.resample ?? resample)({ grid, heights }, size, { wrap })).heights;
  const detailed = size.width * size.height > start.heights.length && options.detailPercent !== 0;
  const heights = detailed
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

/** 1 where a shape has set a level, and 0 away from any. */
async function levelledOn(grid: Grid, steps: readonly Step[], wrap: boolean): Promise<Float32Array | undefined> {
  const shapes = shownSteps(steps).filter(isShape);
  if (shapes.length === 0) return undefined;
  const shares = new Float32Array(grid.width * grid.height);
  const cellM = Math.max(...grid.cellSizeM);
  for (const step of shapes) {
    const own = mouldOf(
      withHeights(shapeOf(step, grid), () => 0),
      grid,
      () => 0,
    );
    const narrow = { ...own, p: { ...own.p, sideM: [0, (KEPT_CELLS + FADE_CELLS) * cellM] } };
    const keptM = own.p.floorM + own.p.wanderM + KEPT_CELLS * cellM;
    for (const turns of wrap ? [0, -1, 1] : [0]) {
      const { line, patches } = patchesOf(grid, narrow, 0, turns);
      for (const { rect, p } of patches) {
        await yieldIfDue();
        eachCell(rect, grid.width, (cell, x, y) => {
          const { awayM } = nearestOn(line, p, (x - p.west + 0.5) * grid.cellSizeM[0], (y + 0.5) * grid.cellSizeM[1]);
          shares[cell] = Math.max(shares[cell], 1 - smoothstep(keptM, keptM + FADE_CELLS * cellM, awayM));
        });
      }
    }
  }
  return shares;
}

/** What a map gives at another size. Its shapes keep their levels, and its heights their range. */
export async function outputOf(terrain: Terrain, size: Size, options: DetailOptions = {}): Promise<Start> {
  const { backend, grid } = terrain.state;
  checkGrid(resampledGrid(grid, size));
  const { start, steps, parameters } = await terrain.inspect(async (state) => ({
    ...state,
    start: await takeStart(state),
  }));
  const kept =
    size.width * size.height > start.heights.length
      ? await levelledOn(grid, steps, parameters.edges === 'wrapped')
      : undefined;
  const output = await resizedStart(backend, start, size, { ...options, boundary: parameters, kept });
  const [{ min, max }, { heights }] = [heightStatistics(start.heights), output];
  for (let cell = 0; cell < heights.length; cell++) heights[cell] = clamp(heights[cell], min, max);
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
    sliceMs: options.sliceMs,
  });
}
