import { TREE_SPACING_M } from '../cartography/materials.ts';
import { meanCellSizeM } from '../core/grid.ts';
import { viewKernel, viewModule } from './frame.ts';
import { PIECE_FORMATS } from './rivers.ts';
import { hasCloseUp, type SurfaceKernels, surfaceKernels } from './surface.ts';
import type { ViewState } from './view.ts';

const STAGES = {
  sky: { shader: 'sky', formats: [], defines: [] },
  globe: { shader: 'globe', formats: [], defines: [] },
  ground: { shader: 'ground', formats: ['float32x3'], defines: [] },
  plants: { shader: 'plants', formats: [], defines: [] },
  rivers: { shader: 'rivers', formats: PIECE_FORMATS, defines: [] },
  lanes: { shader: 'rivers', formats: PIECE_FORMATS, defines: ['LANES'] },
} as const;

export type DrawStage = keyof typeof STAGES;

type Feature = 'CLOSE_UP' | 'CONTOURS' | 'GRAIN' | 'STREAKS' | 'WAVES';

/** The features that a shader has, where that is not all of them. */
const FEATURES: Readonly<Record<string, readonly Feature[]>> = {
  sky: ['WAVES'],
  rivers: ['CLOSE_UP', 'WAVES'],
  plants: ['CLOSE_UP'],
};

/** The places along a side of the square in which plants stand, or 0 if the eye is too far from them. */
export function plantsOf({ camera, terrain, overlay }: ViewState, software: boolean, hurried: boolean): number {
  const across = software ? 240 : 400;
  const near =
    (camera.clearance ?? camera.eye[2] - camera.target[2]) * meanCellSizeM(terrain.grid) <
    0.4 * across * TREE_SPACING_M;
  return near && !camera.topDown && overlay === 'none' && !(software && hurried) ? across : 0;
}

export function stagesOf({ camera, rivers, riverMap, sites }: ViewState, plants: boolean): DrawStage[] {
  const strokes: DrawStage[] = !rivers || !riverMap ? [] : sites ? ['rivers', 'lanes'] : ['rivers'];
  return camera.projection === 'globe'
    ? ['globe', ...strokes]
    : ['ground', 'sky', ...(plants ? (['plants'] as const) : []), ...strokes];
}

/** A GPU skips the branches that a pixel does not take. A software driver pays for them all, so it is given few. */
export function featuresOf(
  { terrain, camera, overlay, contours }: ViewState,
  software: boolean,
  hurried: boolean,
): Feature[] {
  const wanted: Record<Feature, boolean> = {
    CLOSE_UP: hasCloseUp(terrain.grid),
    CONTOURS: !software || contours || overlay === 'height',
    GRAIN: !software || (!hurried && overlay === 'none'),
    STREAKS: !software || terrain.stormSteps + terrain.simpleTicks > 0,
    WAVES: !software || (!hurried && !camera.topDown),
  };
  return (Object.keys(wanted) as Feature[]).filter((feature) => wanted[feature]);
}

/** The view's shaders. Each that draws is compiled when it is first wanted. */
export class Pipelines {
  private readonly stages = new Map<string, Promise<GPURenderPipeline>>();

  private constructor(
    private readonly device: GPUDevice,
    private readonly format: GPUTextureFormat,
    readonly sampleCount: number,
    readonly kernels: SurfaceKernels,
    readonly pick: GPUComputePipeline,
  ) {}

  static async create(device: GPUDevice, format: GPUTextureFormat, sampleCount: number): Promise<Pipelines> {
    const [kernels, pick] = await Promise.all([surfaceKernels(device), viewKernel(device, 'pick')]);
    return new Pipelines(device, format, sampleCount, kernels, pick);
  }

  stage(name: DrawStage, features: readonly Feature[]): Promise<GPURenderPipeline> {
    const { shader } = STAGES[name];
    const used = features.filter((feature) => FEATURES[shader]?.includes(feature) ?? true);
    const key = `${name} ${used}`;
    const pipeline = this.stages.get(key) ?? this.compile(name, used);
    this.stages.set(key, pipeline);
    return pipeline;
  }

  private async compile(name: DrawStage, features: readonly Feature[]): Promise<GPURenderPipeline> {
    const { shader, defines } = STAGES[name];
    const formats: readonly GPUVertexFormat[] = STAGES[name].formats;
    const module = await viewModule(this.device, shader, [...defines, ...features]);
    const stroke = shader === 'rivers';
    const attributes = formats.map((format, index) => ({ shaderLocation: index, offset: 16 * index, format }));
    const arrayStride = formats.reduce((bytes, format) => bytes + 4 * Number(format.at(-1)), 0);
    const blend: GPUBlendState = {
      color: { srcFactor: 'src-alpha', dstFactor: 'one-minus-src-alpha' },
      alpha: { srcFactor: 'zero', dstFactor: 'one' },
    };
    return this.device.createRenderPipelineAsync({
      layout: 'auto',
      vertex: { module, buffers: arrayStride > 0 ? [{ arrayStride, stepMode: 'instance', attributes }] : [] },
      fragment: { module, targets: [{ format: this.format, blend: stroke ? blend : undefined }] },
      primitive: { topology: stroke || name === 'plants' ? 'triangle-strip' : 'triangle-list' },
      depthStencil: { format: 'depth32float', depthWriteEnabled: !stroke, depthCompare: 'greater-equal' },
      multisample: { count: this.sampleCount },
    });
  }
}
