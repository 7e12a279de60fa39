/** Whether a frame's cost follows the screen and not the map. */

import type { Backend } from '../compute/backend.ts';
import { GpuBackend } from '../compute/gpu/backend.ts';
import { InputError } from '../core/errors.ts';
import { meanCellSizeM, type Size } from '../core/grid.ts';
import { heightStatistics } from '../core/heightmap.ts';
import { Terrain } from '../engine/terrain.ts';
import { STORM } from '../processes/storm/process.ts';
import { Camera } from '../render/camera.ts';
import { GpuView } from '../render/gpu-view.ts';
import type { ViewState } from '../render/view.ts';
import { type Figure, median, type Result, seconds } from './copy.ts';
import { fractalMap } from './fractal.ts';

const VIEWPORT = { width: 1440, height: 900, covered: 0, coveredAbove: 0, coveredBelow: 0 };
const BASE = { width: 1024, height: 1024 };
const MAX_RATIO = 2;
const FRAMES = 7;
/** The camera's distance in cells. */
const SHOTS = { whole: undefined, close: 150 };

type Shot = keyof typeof SHOTS;

async function timeShots(
  backend: GpuBackend,
  view: GpuView,
  size: Size,
): Promise<Record<Shot, { ms: number; triangles: number }>> {
  const map = await fractalMap(backend, size);
  const terrain = await Terrain.create(backend, map, { sliceMs: 100 });
  const camera = Object.assign(new Camera(), { viewport: VIEWPORT });
  const heights = heightStatistics(map.heights);
  const viewState: ViewState = {
    terrain,
    heights,
    camera,
    opened: map.heights,
    process: STORM,
    sun: { azimuthDeg: 270, elevationDeg: 28 },
    seconds: 0,
    contours: false,
    exaggeration: 1,
    overlay: 'none',
    natural: false,
    rivers: false,
    sites: false,
  };
  const shoot = async (distance?: number): Promise<{ ms: number; triangles: number }> => {
    const middleM = map.heights[(size.height >> 1) * size.width + (size.width >> 1)];
    camera.frame(map.grid, middleM / meanCellSizeM(map.grid));
    camera.distance = distance ?? camera.distance;
    // The first frame compiles and bakes.
    await view.draw(() => viewState, false);
    const times: number[] = [];
    for (let frame = 0; frame < FRAMES; frame++) {
      camera.orbit(4, 0);
      times.push(await seconds(() => view.draw(() => viewState, false)));
    }
    return { ms: 1000 * median(times), triangles: view.triangles };
  };
  const shots = { whole: await shoot(SHOTS.whole), close: await shoot(SHOTS.close) };
  await terrain.destroy();
  return shots;
}

export async function benchView(given: Backend, size: Size): Promise<Result> {
  if (!(given instanceof GpuBackend))
    throw new InputError('The view is drawn with WebGPU, so the CPU backend cannot time it.');
  // Full quality is what a GPU is given, so a software driver is taken for one.
  const backend = new GpuBackend(given.device, given.adapter, false);
  backend.recorder.wait = given.recorder.wait;
  const format = 'rgba8unorm';
  const { resource } = backend.memory.texture({
    format,
    size: [VIEWPORT.width, VIEWPORT.height],
    usage: GPUTextureUsage.RENDER_ATTACHMENT,
  });
  const view = await GpuView.create(backend, { format, texture: () => resource, density: () => 1 });
  const [base, own] = [await timeShots(backend, view, BASE), await timeShots(backend, view, size)];
  const figures: Figure[] = (['whole', 'close'] as const).flatMap((shot) => {
    const label = shot === 'whole' ? 'The whole map' : 'Close up';
    const against = { label: 'The same, against 1024²', unit: '×', atMost: MAX_RATIO };
    return [
      { name: `${shot}Ms`, label: `${label}, a frame`, value: own[shot].ms, unit: 'ms' },
      { name: `${shot}TimeRatio`, value: own[shot].ms / base[shot].ms, ...against },
      { name: `${shot}Triangles`, label: `${label}, triangles`, value: own[shot].triangles / 1000, unit: 'thousand' },
      { name: `${shot}TriangleRatio`, value: own[shot].triangles / base[shot].triangles, ...against },
    ];
  });
  return { figures };
}
