/** The uniforms that all of the view's shaders share, as `frame`. */
import { mat4, vec3 } from 'wgpu-matrix';
import { habitatUniforms } from '../climate/coefficients.ts';
import { COVERS, HABITAT_CONSTANTS } from '../climate/habitat.ts';
import { CELL_CONSTANTS, GROUND_UNITS_PER_M } from '../core/cells.ts';
import { meanCellSizeM } from '../core/grid.ts';
import { seaLevel } from '../core/map-parameters.ts';
import { PAINT_CONSTANTS } from '../core/paint.ts';
import type { UniformValues } from '../core/pass.ts';
import { CHART_CONSTANTS } from '../drainage/chart.ts';
import { texturesOf } from '../gpu/backend.ts';
import { composeShader, declareConstants } from '../gpu/composer.ts';
import { compileModule } from '../gpu/program.ts';
import { UniformLayout } from '../gpu/uniforms.ts';
import { CLOSED_LAKE_CODE, overlayOf, SOURCES } from './overlays.ts';
import { MIN_RANGE, MORPH_START, PATCH_QUADS, PATCH_VERTICES } from './patches.ts';
import type { Sight } from './view.ts';

const FRAME = {
  viewProjection: 'mat4x4f',
  screenToWorld: 'mat4x4f',
  /** w: the distance to the target. */
  eye: 'vec4f',
  sun: 'vec4f',
  /** The viewpoint for level of detail; w: the range of the finest level. */
  lod: 'vec4f',
  /** The brush's cell and radius; the radius is 0 when there is no brush. */
  ring: 'vec4f',
  /** The cells that the close-up layer holds: the first's x and y, then how many. */
  closeUp: 'vec4f',
  /** The cells that the overview layer holds. */
  overview: 'vec2f',
  cellScale: 'vec2f',
  size: 'vec2i',
  /** z of the foot of the walls, and above all ground. */
  zRange: 'vec2f',
  /** The lowest and highest land, in metres. */
  landM: 'vec2f',
  zPerUnit: 'f32',
  exaggeration: 'f32',
  cellM: 'f32',
  /** The depth at which the sea looks deep. */
  seaDepthM: 'f32',
  soilM: 'f32',
  seaLevel: 'i32',
  topDown: 'f32',
  /** 1 when the last two words of a cell are in `cellsRest`. */
  halved: 'f32',
  /** A pixel's width in the world, for each unit of distance from the eye, and the pixels to a CSS pixel. */
  pixel: 'f32',
  pixelScale: 'f32',
  /** One of `SOURCES`, its lane, and the values at the ends of its palette. */
  overlay: 'u32',
  overlayLane: 'u32',
  overlaySpan: 'vec2f',
  /** 1 when the chart's lakes are shown, and when it has a chosen catchment. */
  lakes: 'f32',
  catchment: 'f32',
  shoalM: 'f32',
  /** The least discharge of a river. */
  riverFlow: 'f32',
  /** 1 when the ground has its biomes' colours. */
  natural: 'f32',
  /** As the pass `climate/survey` takes them. */
  latitudes: 'vec2f',
  baseM: 'f32',
  warmingC: 'f32',
  rainMm: 'f32',
} as const;

export const FRAME_LAYOUT = new UniformLayout(FRAME);
export type Frame = UniformValues<typeof FRAME>;

/** Late-afternoon light from the west rakes the slopes that the camera first sees. */
const SUN = vec3.normalize([-0.86, 0.02, 0.46]);

/** `quadPixels` is about how wide a quad of the mesh may look, and `pixelScale` the canvas's pixels to a CSS pixel. */
export function frameOf(
  sight: Sight,
  quadPixels: number,
  pixelScale: number,
  layers: Pick<Frame, 'closeUp' | 'overview'>,
): Frame {
  const { terrain, heights, camera, exaggeration, ring } = sight;
  const { grid, parameters } = terrain;
  const cellM = meanCellSizeM(grid);
  const side = Math.max(grid.width, grid.height);
  const [min, max] = [heights.min || 0, heights.max || 0];
  const seaM = parameters.sea ? parameters.seaLevelM : min;
  const zPerM = exaggeration / cellM;
  const { eye, viewProjection } = camera;
  const lift = camera.topDown ? 1e9 : 0.7 * (eye[2] - camera.target[2]);
  const stretch = Math.max(camera.cellScale[0], -camera.cellScale[1]);
  const range = Math.max(MIN_RANGE * stretch, (camera.pixelsPerUnit * camera.distance) / quadPixels);
  const overlay = overlayOf(sight);
  return {
    ...layers,
    ...habitatUniforms(grid, terrain.scale, parameters),
    viewProjection,
    screenToWorld: mat4.inverse(viewProjection),
    eye: [...eye, camera.distance],
    sun: [...SUN, 0],
    lod: [eye[0], eye[1], lift, range],
    ring: ring ? [...ring.centre, ring.radiusCells, 0] : [0, 0, 0, 0],
    cellScale: camera.cellScale,
    size: [grid.width, grid.height],
    // Brushes may build far above the ground that was opened.
    zRange: [min * zPerM - 0.025 * side, Math.max(max, seaM) * zPerM + 0.5 * side],
    landM: [Math.max(min, seaM), Math.max(max, seaM + 1e-3, min + (0.01 * cellM * side) / exaggeration)],
    zPerUnit: zPerM / GROUND_UNITS_PER_M,
    exaggeration,
    cellM,
    seaDepthM: Math.max(0.25 * (seaM - min), 1e-3),
    soilM: Math.max(parameters.soilDepthM, 0.01 * cellM),
    seaLevel: seaLevel(parameters),
    topDown: Number(camera.topDown),
    halved: texturesOf(terrain.fields.cells).length - 1,
    pixel: 1 / (camera.pixelsPerUnit * camera.distance * pixelScale),
    pixelScale,
    overlay: overlay.source,
    overlayLane: overlay.lane ?? 0,
    overlaySpan: overlay.span,
    lakes: Number(sight.rivers || sight.overlay === 'lakes'),
    natural: Number(sight.natural),
    catchment: Number(sight.chart?.catchment !== undefined),
  };
}

/** One of `shaders/view`, with `frame` at binding 0 and the map's cells at 1 and 2. */
export function viewModule(device: GPUDevice, name: string, defines: readonly string[] = []): Promise<GPUShaderModule> {
  const constants = declareConstants({
    ...CELL_CONSTANTS,
    ...CHART_CONSTANTS,
    ...PAINT_CONSTANTS,
    ...SOURCES,
    ...HABITAT_CONSTANTS,
    LAKE_CLASS: COVERS.LAKE,
    RIVER_CLASS: COVERS.RIVER,
    CLOSED_LAKE_CODE,
    PATCH_QUADS,
    PATCH_VERTICES,
    MORPH_START,
  });
  const code = [constants, FRAME_LAYOUT.struct('Frame'), composeShader(`view/${name}`, defines)].join('\n');
  return compileModule(device, `view/${name}`, code);
}

export async function viewKernel(device: GPUDevice, name: string): Promise<GPUComputePipeline> {
  return device.createComputePipelineAsync({ layout: 'auto', compute: { module: await viewModule(device, name) } });
}

/** What the view's shaders read. A shader binds as many of each list as it uses. */
export interface Inputs {
  /** Group 0: the frame's uniforms and the cells. */
  readonly shared: readonly GPUBindingResource[];
  /** Group 1: the chart's depths and marks, the paint, and then the textures of `Tables`. */
  readonly layers: readonly GPUBindingResource[];
}

/** Binds `resources` in order, passing over the gaps. */
export function bind(
  device: GPUDevice,
  pipeline: GPUPipelineBase,
  resources: readonly (GPUBindingResource | undefined)[],
  group = 0,
): GPUBindGroup {
  const entries = resources.flatMap((resource, binding) => (resource ? [{ binding, resource }] : []));
  return device.createBindGroup({ layout: pipeline.getBindGroupLayout(group), entries });
}
