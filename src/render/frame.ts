/** The uniforms that all of the view's shaders share, as `frame`. */

import { mat4 } from 'wgpu-matrix';
import { COVER_FULL_M, PLAIN_CLIMATE } from '../cartography/ground-cover.ts';
import { RULE_CODES, TEXTURE_CODES } from '../cartography/material-rules.ts';
import { MAX_CONDITIONS, MAX_MATERIALS, TREE_SPACING_M } from '../cartography/materials.ts';
import { SEA_ICE_C } from '../cartography/shaded-map.ts';
import { habitatUniforms } from '../climate/coefficients.ts';
import { COVERS, HABITAT_CONSTANTS } from '../climate/habitat.ts';
import { latitudesOf, temperatureC } from '../climate/temperature.ts';
import { texturesOf } from '../compute/gpu/backend.ts';
import { composeShader, declareConstants } from '../compute/gpu/composer.ts';
import { compileModule } from '../compute/gpu/program.ts';
import { UniformLayout } from '../compute/gpu/uniforms.ts';
import type { UniformValues } from '../compute/pass.ts';
import { meanCellSizeM } from '../core/grid.ts';
import { radians, smoothstep } from '../core/math.ts';
import { CELL_CONSTANTS, GROUND_UNITS_PER_M } from '../domain/cells.ts';
import { seaLevel } from '../domain/map-parameters.ts';
import { PAINT_CONSTANTS } from '../domain/paint.ts';
import { DRAINAGE_TEXTURE_CONSTANTS } from '../drainage/textures.ts';
import { speedScale } from '../engine/probe.ts';
import { FLOW_UNITS } from '../processes/storm/faces.ts';
import { beyondOf } from './beyond.ts';
import { GLOBE_DEPTH } from './globe.ts';
import { bandM, contourM, deepWaterM } from './intervals.ts';
import { SOURCES } from './overlay.ts';
import { CLOSED_LAKE_CODE, overlayOf, showsLakes } from './overlays.ts';
import { coarseningOf, MIN_RANGE, MORPH_START, PATCH_QUADS, PATCH_VERTICES } from './patches.ts';
import type { ViewState } from './view.ts';

const FRAME = {
  viewProjection: 'mat4x4f',
  screenToWorld: 'mat4x4f',
  /** w: the distance to the target. */
  eye: 'vec4f',
  sun: 'vec4f',
  /** w: 0 for a setting sun, and 1 for a high one. */
  sunlight: 'vec4f',
  /** The camera's `disc`, or zeros if it is not on the globe. */
  globe: 'vec4f',
  /** The viewpoint for level of detail; w: the range of the finest level. */
  lod: 'vec4f',
  /** The brush's cell and radius; the radius is 0 when there is no brush. */
  ring: 'vec4f',
  /** The cells that the close-up layer holds: the first's x and y, then how many. */
  closeUp: 'vec4f',
  /** The cells that the overview layer holds. */
  overview: 'vec2f',
  /** How far the map is mirrored beyond its edges, or 0 for a slab; then 1 if the sea lies beyond that. */
  beyond: 'vec2f',
  cellScale: 'vec2f',
  size: 'vec2i',
  /** z of the foot of the walls, and above all ground. */
  zRange: 'vec2f',
  /** The lowest and highest land, in metres. */
  landM: 'vec2f',
  /** How deep water looks: at its shallowest, and more for each cell side of depth. */
  depthLook: 'vec2f',
  /** See `coarseningOf`. */
  coarsening: 'f32',
  /** Water this deep, in cell sides, covers half of its cell. */
  filmCells: 'f32',
  /** How far out the surf reaches. */
  surfCells: 'f32',
  seconds: 'f32',
  speedScale: 'f32',
  /** 1 when `cells` holds only the ground as it was opened. */
  before: 'f32',
  /** The steps of the height bands and of the contours; 0 for none. */
  bandM: 'f32',
  contourM: 'f32',
  /** Far enough below the ground that was opened to leave room for digging. */
  lowestM: 'f32',
  /** z of the sea, or of the lowest ground. */
  baseZ: 'f32',
  zPerUnit: 'f32',
  exaggeration: 'f32',
  cellM: 'f32',
  /** The depth at which the sea looks deep. */
  seaDepthM: 'f32',
  soilM: 'f32',
  seaLevel: 'i32',
  /** 1 when there is a sea, and none of it is frozen. */
  openSea: 'f32',
  topDown: 'f32',
  /** 1 when the east side joins the west. */
  wraps: 'f32',
  /** 1 when the last two words of a cell are in `cellsRest`. */
  halved: 'f32',
  /** A pixel's width in the world, for each unit of distance from the eye, and the pixels to a CSS pixel. */
  pixel: 'f32',
  pixelScale: 'f32',
  /** One of `SOURCES`, its lane, and the values at the ends of its palette. */
  overlay: 'u32',
  overlayLane: 'u32',
  overlaySpan: 'vec2f',
  /** 1 when the overlay takes the water's place. */
  dry: 'f32',
  /** 1 when the drainage's lakes are shown, and when it has a chosen catchment. */
  lakes: 'f32',
  catchment: 'f32',
  shoalM: 'f32',
  /** The least discharge of a river. */
  riverFlow: 'f32',
  riverWidthScale: 'f32',
  /** The places along a side of the square in which plants stand. */
  plants: 'f32',
  /** 1 when the ground has its biomes' colours. */
  natural: 'f32',
  /** How many the table has. */
  materials: 'i32',
  /** As the pass `climate/find-habitats` takes them. */
  latitudes: 'vec2f',
  baseM: 'f32',
  warmingC: 'f32',
  rainMm: 'f32',
} as const;

export const FRAME_LAYOUT = new UniformLayout(FRAME);
export type Frame = UniformValues<typeof FRAME>;

/** From this far off, the close-up adds nothing to the overview. */
export const CLOSE_UP_CELLS_PER_PIXEL = 4;

/** How finely a frame is drawn. */
export interface Detail {
  /** About how wide a quad of the mesh may look. */
  readonly quadPixels: number;
  /** The canvas's pixels to a CSS pixel. */
  readonly pixelScale: number;
  readonly plants?: number;
}

/** A low sun is redder. A high one is dimmed, as an eye would adapt to it. */
function sunOf({ sun, camera }: ViewState): Pick<Frame, 'sun' | 'sunlight'> {
  const [azimuth, elevation] = [sun.azimuthDeg, sun.elevationDeg].map(radians);
  const high = camera.topDown ? 1 : smoothstep(-8, 27, sun.elevationDeg);
  const power = camera.topDown ? 1.9 : Math.min(1.9 * (0.47 / Math.sin(elevation)) ** 0.5, 2.5);
  return {
    sun: [Math.sin(azimuth) * Math.cos(elevation), Math.cos(azimuth) * Math.cos(elevation), Math.sin(elevation), 0],
    sunlight: [power, power * (0.45 + 0.46 * high), power * (0.12 + 0.64 * high), high],
  };
}

function waterLookOf(
  viewState: ViewState,
): Pick<Frame, 'depthLook' | 'filmCells' | 'surfCells' | 'seconds' | 'speedScale'> {
  const { terrain, process, deepestM, seconds } = viewState;
  const { grid, parameters, state } = terrain;
  const cellM = meanCellSizeM(grid);
  const simple = process.teaching;
  return {
    depthLook: deepestM ? [0.6, (7 * cellM) / deepestM] : [1.1, ((simple ? 6 : 5) * cellM) / deepWaterM(viewState)],
    // Simple's rain leaves a film on every slope, which should not hide the streams.
    filmCells: simple ? 0.012 + 40 * parameters.rainPerTick : 0.006,
    surfCells: Math.min(0.0014 * Math.max(grid.width, grid.height), 90 / cellM),
    // A float would lose the fractions of a long run.
    seconds: seconds % 1000,
    speedScale: speedScale(state, process),
  };
}

export function frameOf(
  viewState: ViewState,
  { quadPixels, pixelScale, plants = 0 }: Detail,
  layers: Pick<Frame, 'closeUp' | 'overview'>,
): Frame {
  const { terrain, heights, camera, exaggeration, ring } = viewState;
  const { grid, parameters } = terrain;
  const cellM = meanCellSizeM(grid);
  const side = Math.max(grid.width, grid.height);
  const [min, max] = [heights.min || 0, heights.max || 0];
  const seaM = parameters.sea ? parameters.seaLevelM : min;
  const zPerM = exaggeration / cellM;
  const { eye, viewProjection } = camera;
  const lift = camera.topDown ? 1e9 : 0.7 * (camera.clearance ?? eye[2] - camera.target[2]);
  const stretch = Math.max(camera.cellScale[0], -camera.cellScale[1]);
  const range = Math.max(MIN_RANGE * stretch, (camera.pixelsPerUnit * camera.distance) / quadPixels);
  const overlay = overlayOf(viewState);
  const coldestC = Math.min(...latitudesOf(grid, parameters).map((own) => temperatureC(own, 0, parameters.warmingC)));
  return {
    ...layers,
    ...habitatUniforms(grid, terrain.scale, parameters),
    viewProjection,
    screenToWorld: mat4.inverse(viewProjection),
    eye: [...eye, camera.distance],
    ...sunOf(viewState),
    ...waterLookOf(viewState),
    globe: camera.projection === 'globe' ? camera.disc : [0, 0, 0, 0],
    before: 0,
    coarsening: coarseningOf(range, stretch),
    beyond: beyondOf(viewState),
    riverWidthScale: viewState.riverMap?.strokes.widthScale ?? 1,
    plants,
    bandM: bandM(viewState),
    contourM: viewState.contours ? contourM(viewState) : 0,
    lowestM: min - Math.max(max - min, 16 * cellM),
    baseZ: seaM * zPerM,
    dry: Number(overlay.hidesWater ?? false),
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
    openSea: Number(parameters.sea && !(viewState.natural && coldestC < SEA_ICE_C + 6)),
    topDown: Number(camera.topDown),
    wraps: Number(parameters.edges === 'wrapped'),
    halved: texturesOf(terrain.fields.cells).length - 1,
    pixel: 1 / (camera.pixelsPerUnit * camera.distance * pixelScale),
    pixelScale,
    overlay: overlay.source,
    overlayLane: overlay.lane ?? 0,
    overlaySpan: overlay.span,
    lakes: Number(showsLakes(viewState)),
    natural: Number(viewState.natural),
    materials: terrain.materials.materials.length,
    catchment: Number(viewState.drainageTextures?.catchment !== undefined),
  };
}

/** One of `shaders/render`, with `frame` at binding 0 and the map's cells at 1 and 2. */
export function viewModule(device: GPUDevice, name: string, defines: readonly string[] = []): Promise<GPUShaderModule> {
  const constants = declareConstants({
    ...CELL_CONSTANTS,
    ...DRAINAGE_TEXTURE_CONSTANTS,
    ...PAINT_CONSTANTS,
    ...SOURCES,
    ...HABITAT_CONSTANTS,
    ...PLAIN_CLIMATE,
    ...TEXTURE_CODES,
    LAST: RULE_CODES.LAST,
    BIOME_RULE: RULE_CODES.BIOME,
    SEA_ICE_C,
    TREE_SPACING_M,
    MAX_MATERIALS,
    MAX_CONDITIONS,
    FULL_ICE_M: COVER_FULL_M.ice,
    FULL_DEBRIS_M: COVER_FULL_M.debris,
    LAKE_CLASS: COVERS.LAKE,
    RIVER_CLASS: COVERS.RIVER,
    CLOSED_LAKE_CODE,
    CLOSE_UP_CELLS_PER_PIXEL,
    FLOW_UNITS,
    GLOBE_DEPTH,
    PATCH_QUADS,
    PATCH_VERTICES,
    MORPH_START,
  });
  const code = [constants, FRAME_LAYOUT.struct('Frame'), composeShader(`render/${name}`, defines)].join('\n');
  return compileModule(device, `render/${name}`, code);
}

export async function viewKernel(device: GPUDevice, name: string): Promise<GPUComputePipeline> {
  return device.createComputePipelineAsync({ layout: 'auto', compute: { module: await viewModule(device, name) } });
}

/** What the view's shaders read. A shader binds as many of each list as it uses. */
export interface Inputs {
  /** Group 0: the frame's uniforms and the cells. */
  readonly shared: readonly GPUBindingResource[];
  /** Group 1: the drainage's depths and marks, the paint, the textures of `Tables`, the mask, the two kinds of face, ice, debris, and the materials' table and paint. */
  readonly layers: readonly GPUBindingResource[];
}

/** In `Inputs.layers`. */
export const [LAKES, MARKS, PALETTE, OPENED, ICE] = [0, 1, 3, 6, 10];

/** The resources at some bindings, with gaps for the rest. */
export function only<T>(resources: readonly T[], ...bindings: number[]): (T | undefined)[] {
  return resources.map((resource, binding) => (bindings.includes(binding) ? resource : undefined));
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
