import type { GpuBackend } from '../compute/gpu/backend.ts';
import type { Allocation } from '../compute/gpu/memory.ts';

/** Where a frame goes. */
export interface Screen {
  readonly format: GPUTextureFormat;
  texture(width: number, height: number): GPUTexture;
  /** Its pixels to a CSS pixel. */
  density(): number;
}

export function canvasScreen(device: GPUDevice, canvas: HTMLCanvasElement): Screen {
  const context = canvas.getContext('webgpu');
  if (!context) throw new Error('This browser has WebGPU but cannot draw with it.');
  const format = navigator.gpu.getPreferredCanvasFormat();
  context.configure({ device, format, alphaMode: 'opaque' });
  return {
    format,
    density: () => Math.min(devicePixelRatio, 2),
    texture(width, height) {
      if (canvas.width !== width) canvas.width = width;
      if (canvas.height !== height) canvas.height = height;
      return context.getCurrentTexture();
    },
  };
}

/** The depth and the samples that go with a screen's texture. */
export class Attachments {
  private targets: Allocation<GPUTexture>[] = [];

  constructor(
    private readonly backend: GpuBackend,
    private readonly sampleCount: number,
  ) {}

  around(screen: GPUTexture): GPURenderPassDescriptor {
    const { sampleCount } = this;
    const { width, height } = screen;
    if (this.targets[0]?.resource.width !== width || this.targets[0].resource.height !== height) {
      for (const target of this.targets) target.destroy();
      const formats: GPUTextureFormat[] = sampleCount > 1 ? ['depth32float', screen.format] : ['depth32float'];
      const usage = GPUTextureUsage.RENDER_ATTACHMENT;
      this.targets = formats.map((format) =>
        this.backend.memory.texture({ format, size: [width, height], sampleCount, usage }),
      );
    }
    const [depth, samples] = this.targets.map((target) => target.resource.createView());
    const colour: GPURenderPassColorAttachment = samples
      ? { view: samples, resolveTarget: screen.createView(), loadOp: 'clear', storeOp: 'discard' }
      : { view: screen.createView(), loadOp: 'clear', storeOp: 'store' };
    return {
      colorAttachments: [colour],
      depthStencilAttachment: { view: depth, depthClearValue: 0, depthLoadOp: 'clear', depthStoreOp: 'discard' },
    };
  }
}
