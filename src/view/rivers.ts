/** The rivers of a chart, as strokes on the ground. */
import type { Size } from '../core/grid.ts';
import type { GpuBackend } from '../gpu/backend.ts';
import type { Held } from '../gpu/memory.ts';
import { bind, type Inputs } from './frame.ts';

/** With more cells than this, only larger rivers are drawn. */
const MAX_CELLS = 2 ** 20;

export interface RiverPipelines {
  readonly listRivers: GPUComputePipeline;
  readonly rivers: GPURenderPipeline;
}

export class Rivers {
  private list?: Held<GPUBuffer>;
  private cells = 0;

  constructor(
    private readonly backend: GpuBackend,
    private readonly pipelines: RiverPipelines,
  ) {}

  /** Finds the cells with at least `leastFlow` m³/s. `inputs` is asked anew after every wait. */
  async find(inputs: () => Inputs | undefined, { width, height }: Size, leastFlow: number): Promise<void> {
    const { device, memory, recorder } = this.backend;
    const { STORAGE, VERTEX, UNIFORM, COPY_SRC, COPY_DST } = GPUBufferUsage;
    const pipeline = this.pipelines.listRivers;
    this.list ??= memory.buffer({ size: 4 * MAX_CELLS, usage: STORAGE | VERTEX });
    const list = this.list.resource;
    this.cells = Infinity;
    for (let flow = Math.max(leastFlow, 1e-18); this.cells > MAX_CELLS; flow *= ((2 * this.cells) / MAX_CELLS) ** 2) {
      const bound = inputs();
      if (!bound) {
        this.cells = 0;
        return;
      }
      const [count, least] = [STORAGE | COPY_SRC, UNIFORM | COPY_DST].map((usage) => memory.buffer({ size: 4, usage }));
      device.queue.writeBuffer(least.resource, 0, new Float32Array([flow]));
      const answer = recorder.download(4, (encoder, staging) => {
        const pass = encoder.beginComputePass();
        const own = [count.resource, list, least.resource].map((buffer) => ({ buffer }));
        pass.setPipeline(pipeline);
        pass.setBindGroup(0, bind(device, pipeline, [bound.shared[0], undefined, undefined, ...own]));
        pass.setBindGroup(1, bind(device, pipeline, bound.layers.slice(0, 2), 1));
        pass.dispatchWorkgroups(Math.ceil(width / 16), Math.ceil(height / 16));
        pass.end();
        encoder.copyBufferToBuffer(count.resource, 0, staging, 0, 4);
      });
      for (const buffer of [count, least]) buffer.destroy();
      this.cells = new Uint32Array(await answer)[0];
    }
  }

  draw(pass: GPURenderPassEncoder, { shared, layers }: Inputs, light: GPUTextureView, sampler: GPUSampler): void {
    if (!this.list || this.cells === 0) return;
    const { device } = this.backend;
    const pipeline = this.pipelines.rivers;
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, bind(device, pipeline, [...shared, light, sampler]));
    pass.setBindGroup(1, bind(device, pipeline, layers.slice(0, 2), 1));
    pass.setVertexBuffer(0, this.list.resource);
    pass.draw(4, this.cells);
  }
}
