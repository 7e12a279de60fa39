import { viewKernel, viewModule } from './frame.ts';
import { PIECE_FORMATS } from './rivers.ts';
import { type SurfaceKernels, surfaceKernels } from './surface.ts';

const STAGES = {
  sky: { shader: 'sky', formats: [], defines: [] },
  globe: { shader: 'globe', formats: [], defines: [] },
  ground: { shader: 'ground', formats: ['float32x3'], defines: [] },
  rivers: { shader: 'rivers', formats: PIECE_FORMATS, defines: [] },
  lanes: { shader: 'rivers', formats: PIECE_FORMATS, defines: ['LANES'] },
} as const;

export type Stage = keyof typeof STAGES;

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

  /** Maps with no close-up get a shorter shader. */
  stage(name: Stage, closeUp: boolean): Promise<GPURenderPipeline> {
    const key = `${name} ${closeUp}`;
    const pipeline = this.stages.get(key) ?? this.compile(name, closeUp);
    this.stages.set(key, pipeline);
    return pipeline;
  }

  private async compile(name: Stage, closeUp: boolean): Promise<GPURenderPipeline> {
    const { shader, defines } = STAGES[name];
    const formats: readonly GPUVertexFormat[] = STAGES[name].formats;
    const module = await viewModule(this.device, shader, closeUp ? [...defines, 'CLOSE_UP'] : defines);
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
      primitive: { topology: stroke ? 'triangle-strip' : 'triangle-list' },
      depthStencil: { format: 'depth32float', depthWriteEnabled: !stroke, depthCompare: 'greater-equal' },
      multisample: { count: this.sampleCount },
    });
  }
}
