import { vec3 } from 'wgpu-matrix';
import type { Field } from '../core/field.ts';
import type { Rect } from '../core/grid.ts';
import { type GpuBackend, texturesOf } from '../gpu/backend.ts';
import type { Held } from '../gpu/memory.ts';
import type { Terrain } from '../map/terrain.ts';
import type { Pixel } from './camera.ts';
import { bind, FRAME_LAYOUT, type Frame, frameOf, type Inputs, viewKernel, viewModule } from './frame.ts';
import { PATCH_VERTICES, patchIndices, selectPatches } from './patches.ts';
import { PIECE_FORMATS, type RiverPipelines, Rivers } from './rivers.ts';
import { Surface, type SurfaceKernels, surfaceKernels } from './surface.ts';
import { Tables } from './tables.ts';
import { fitCanvas, type Hit, pickFromAbove, type Sight, type View } from './view.ts';

const INDEX_COUNT = 6 * (PATCH_VERTICES - 1) ** 2;
/** A software driver shades about this many pixels in the time that a hurried frame may take. */
const SOFTWARE_PIXELS = 330_000;

interface Pipelines extends SurfaceKernels, RiverPipelines {
  readonly sky: GPURenderPipeline;
  readonly ground: GPURenderPipeline;
  readonly pick: GPUComputePipeline;
}

/** The lit 3D view and the top-down map, drawn straight from the map's textures. */
export class GpuView implements View {
  private readonly frameBuffer: GPUBuffer;
  private readonly indexBuffer: GPUBuffer;
  private readonly sampler: GPUSampler;
  private shown?: { terrain: Terrain; surface: Surface };
  private readonly rivers: Rivers;
  private readonly tables: Tables;
  private targets: Held<GPUTexture>[] = [];

  private constructor(
    private readonly backend: GpuBackend,
    private readonly context: GPUCanvasContext,
    private readonly pipelines: Pipelines,
    private readonly sampleCount: number,
  ) {
    this.frameBuffer = this.upload(new Uint8Array(FRAME_LAYOUT.bytes), GPUBufferUsage.UNIFORM).resource;
    this.indexBuffer = this.upload(patchIndices(), GPUBufferUsage.INDEX).resource;
    const filters = { minFilter: 'linear', magFilter: 'linear', mipmapFilter: 'linear' } as const;
    this.sampler = backend.device.createSampler({ ...filters, maxAnisotropy: backend.software ? 1 : 8 });
    this.rivers = new Rivers(backend, pipelines);
    this.tables = new Tables(backend);
  }

  static async create(backend: GpuBackend, canvas: HTMLCanvasElement): Promise<GpuView> {
    const { device } = backend;
    const context = canvas.getContext('webgpu');
    if (!context) throw new Error('This browser has WebGPU but cannot draw with it.');
    const screenFormat = navigator.gpu.getPreferredCanvasFormat();
    context.configure({ device, format: screenFormat, alphaMode: 'opaque' });
    const sampleCount = backend.software ? 1 : 4;
    const render = async (
      name: string,
      formats: readonly GPUVertexFormat[],
      defines: string[] = [],
    ): Promise<GPURenderPipeline> => {
      const module = await viewModule(device, name, defines);
      const stroke = name === 'rivers';
      const attributes = formats.map((format, index) => ({ shaderLocation: index, offset: 16 * index, format }));
      const arrayStride = formats.reduce((bytes, format) => bytes + 4 * Number(format.at(-1)), 0);
      const buffers: GPUVertexBufferLayout[] =
        arrayStride > 0 ? [{ arrayStride, stepMode: 'instance', attributes }] : [];
      const blend: GPUBlendState = {
        color: { srcFactor: 'src-alpha', dstFactor: 'one-minus-src-alpha' },
        alpha: { srcFactor: 'zero', dstFactor: 'one' },
      };
      return device.createRenderPipelineAsync({
        layout: 'auto',
        vertex: { module, buffers },
        fragment: { module, targets: [{ format: screenFormat, blend: stroke ? blend : undefined }] },
        primitive: { topology: stroke ? 'triangle-strip' : 'triangle-list' },
        depthStencil: { format: 'depth32float', depthWriteEnabled: !stroke, depthCompare: 'greater-equal' },
        multisample: { count: sampleCount },
      });
    };
    const [sky, ground, rivers, lanes, pick, kernels] = await Promise.all([
      render('sky', []),
      render('ground', ['float32x3']),
      render('rivers', PIECE_FORMATS),
      render('rivers', PIECE_FORMATS, ['LANES']),
      viewKernel(device, 'pick'),
      surfaceKernels(device),
    ]);
    return new GpuView(backend, context, { sky, ground, rivers, lanes, pick, ...kernels }, sampleCount);
  }

  invalidate(rect: Rect): void {
    this.shown?.surface.invalidate(rect);
  }

  async draw(look: () => Sight, hurried: boolean): Promise<boolean> {
    const sight = look();
    const { device, recorder, software } = this.backend;
    const { camera, terrain } = sight;
    const fresh = this.shown?.terrain !== terrain;
    const coarse = hurried && software;
    const { width, height } = camera.viewport;
    const scale = coarse ? Math.min(1, Math.sqrt(SOFTWARE_PIXELS / (width * height))) : Math.min(devicePixelRatio, 2);
    const { surface, frame, inputs } = this.prepare(sight, scale);
    const { shared, layers } = inputs;
    fitCanvas(this.context.canvas as HTMLCanvasElement, camera, scale);

    const encoder = device.createCommandEncoder();
    const buffers = surface.update(encoder, inputs, hurried && !fresh);
    const patches = selectPatches({
      size: terrain.grid,
      cellScale: camera.cellScale,
      viewpoint: [frame.lod[0], frame.lod[1], frame.lod[2]],
      range: frame.lod[3],
      zRange: [frame.zRange[0], frame.zRange[1]],
      viewProjection: camera.viewProjection,
    });
    const instances = this.upload(patches, GPUBufferUsage.VERTEX);
    const pass = encoder.beginRenderPass(this.attachments());
    pass.setPipeline(this.pipelines.ground);
    pass.setBindGroup(0, bind(device, this.pipelines.ground, [...shared, ...surface.views, this.sampler]));
    pass.setBindGroup(1, bind(device, this.pipelines.ground, layers.slice(0, 1), 1));
    pass.setIndexBuffer(this.indexBuffer, 'uint16');
    pass.setVertexBuffer(0, instances.resource);
    if (patches.length > 0) pass.drawIndexed(INDEX_COUNT, patches.length / 3);
    pass.setPipeline(this.pipelines.sky);
    pass.setBindGroup(0, bind(device, this.pipelines.sky, [shared[0]]));
    pass.draw(3);
    this.rivers.draw(pass, sight, inputs, [...surface.views, this.sampler]);
    pass.end();
    device.queue.submit([encoder.finish()]);
    for (const buffer of [...buffers, instances]) buffer.destroy();
    await device.queue.onSubmittedWorkDone();
    recorder.check();
    return coarse || surface.unfinished;
  }

  async pick(sight: Sight, pixel: Pixel): Promise<Hit | undefined> {
    const { camera } = sight;
    if (camera.topDown) return pickFromAbove(sight, pixel);
    const { device, recorder } = this.backend;
    const { shared, layers } = this.prepare(sight).inputs;
    const { origin, direction } = camera.ray(pixel);
    const ray = this.upload(
      new Float32Array([...origin, 0, ...direction, 0]),
      GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC,
    );
    const answer = recorder.download(16, (encoder, staging) => {
      const pass = encoder.beginComputePass();
      pass.setPipeline(this.pipelines.pick);
      pass.setBindGroup(0, bind(device, this.pipelines.pick, [...shared, { buffer: ray.resource }]));
      pass.setBindGroup(1, bind(device, this.pipelines.pick, layers.slice(0, 1), 1));
      pass.dispatchWorkgroups(1);
      pass.end();
      encoder.copyBufferToBuffer(ray.resource, 0, staging, 0, 16);
    });
    ray.destroy();
    const distance = new Float32Array(await answer)[3];
    return distance > 0 ? { cell: camera.toCell(vec3.addScaled(origin, direction, distance)), distance } : undefined;
  }

  /** Sends the simulation's recorded work ahead, so that the cells' texture is whole, and writes the uniforms. */
  private prepare(sight: Sight, pixelScale = 1): { surface: Surface; frame: Frame; inputs: Inputs } {
    const { terrain, camera, chart } = sight;
    this.backend.recorder.flush();
    if (this.shown?.terrain !== terrain) {
      this.shown?.surface.destroy();
      this.shown = { terrain, surface: new Surface(this.backend, this.pipelines, terrain.grid) };
    }
    const { surface } = this.shown;
    const frame = frameOf(
      sight,
      this.backend.software ? 5 : 2.5,
      pixelScale,
      surface.place(camera.toCell(camera.target)),
    );
    const bytes = new DataView(new ArrayBuffer(FRAME_LAYOUT.bytes));
    FRAME_LAYOUT.pack(frame, bytes);
    this.backend.device.queue.writeBuffer(this.frameBuffer, 0, bytes);
    const viewOf = (field: Field): GPUTextureView => texturesOf(field)[0].createView();
    const charted = chart ? [chart.depths, chart.marks].map(viewOf) : this.tables.blankChart;
    const [cells, rest = cells] = texturesOf(terrain.fields.cells).map((texture) => texture.createView());
    const shared = [{ buffer: this.frameBuffer }, cells, rest];
    return {
      surface,
      frame,
      inputs: { shared, layers: [...charted, viewOf(terrain.fields.paint), ...this.tables.views(sight)] },
    };
  }

  private attachments(): GPURenderPassDescriptor {
    const { sampleCount } = this;
    const screen = this.context.getCurrentTexture();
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

  private upload(data: ArrayBufferView<ArrayBuffer>, usage: number): Held<GPUBuffer> {
    const buffer = this.backend.memory.buffer({ size: data.byteLength, usage: usage | GPUBufferUsage.COPY_DST });
    this.backend.device.queue.writeBuffer(buffer.resource, 0, data);
    return buffer;
  }
}
