/**
 * What the ground looks like, baked from the cells into filtered textures, so that a pixel costs a few samples
 * however large the map is. Layer 0 is the whole map. Where that is too large to hold cell for cell, layer 1 is a
 * close-up around the camera's target.
 */
import type { Point } from '../core/grid.ts';
import { type Rect, type Size, unionRect, wholeRect } from '../core/grid.ts';
import { clamp } from '../core/math.ts';
import type { GpuBackend } from '../gpu/backend.ts';
import type { Held } from '../gpu/memory.ts';
import { bind, type Frame, type Inputs, viewKernel } from './frame.ts';

const MAX_LAYER_SIDE = 2048;
const MIP_LEVELS = 4;
/** Layers are whole multiples of this, so that every mip covers the same ground. */
const LAYER_STEP = 2 ** (MIP_LEVELS - 1);
/** The close-up moves in jumps of this many cells. */
const CLOSE_UP_STEP = 256;
/** Light changes slowly and costs the most, so a hurried frame redoes only one of this many bands. */
const LIGHT_BANDS = 8;
const FORMATS = ['rgba8unorm', 'rgba16float', 'rgba16float'] as const;

export interface SurfaceKernels {
  readonly bake: GPUComputePipeline;
  readonly mip: GPUComputePipeline;
  readonly light: GPUComputePipeline;
}

export async function surfaceKernels(device: GPUDevice): Promise<SurfaceKernels> {
  const [bake, mip, light] = await Promise.all(['bake', 'mip', 'light'].map((name) => viewKernel(device, name)));
  return { bake, mip, light };
}

export class Surface {
  private readonly stride: number;
  private readonly layerSize: Size;
  /** Colour, shape and water, as `shaders/view/bake.wgsl` describes them. */
  private readonly layers: Held<GPUTexture>[];
  private readonly light: Held<GPUTexture>;
  private closeUp: Point = [0, 0];
  /** For each layer, the cells that have changed. */
  private readonly stale: (Rect | undefined)[];
  private staleLightBands = LIGHT_BANDS;
  private nextLightBand = 0;

  constructor(
    private readonly backend: GpuBackend,
    private readonly kernels: SurfaceKernels,
    private readonly size: Size,
  ) {
    const longest = Math.max(size.width, size.height);
    this.stride = 2 ** Math.max(0, Math.ceil(Math.log2(longest / MAX_LAYER_SIDE)));
    const [width, height] = [size.width, size.height].map(
      (side) => Math.ceil(Math.min(side, MAX_LAYER_SIDE) / LAYER_STEP) * LAYER_STEP,
    );
    this.layerSize = { width, height };
    this.stale = this.stride > 1 ? [wholeRect(size), wholeRect(size)] : [wholeRect(size)];
    const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.STORAGE_BINDING;
    this.layers = FORMATS.map((format) =>
      backend.memory.texture({ format, size: [width, height, this.stale.length], mipLevelCount: MIP_LEVELS, usage }),
    );
    const shrink = Math.min(1, (backend.software ? 512 : 1024) / longest);
    const lightSize = [size.width, size.height].map((side) => Math.ceil(side * shrink));
    this.light = backend.memory.texture({ format: 'rgba8unorm', size: lightSize, usage });
  }

  get views(): GPUTextureView[] {
    const layers = this.layers.map(({ resource }) => resource.createView({ dimension: '2d-array' }));
    return [...layers, this.light.resource.createView()];
  }

  get unfinished(): boolean {
    return this.staleLightBands > 0;
  }

  invalidate(rect: Rect): void {
    for (const [layer, stale] of this.stale.entries()) this.stale[layer] = stale ? unionRect(stale, rect) : rect;
    this.staleLightBands = LIGHT_BANDS;
  }

  /** Moves the close-up to `target`, and says what each layer holds. */
  place(target: Point): Pick<Frame, 'closeUp' | 'overview'> {
    const { width, height } = this.layerSize;
    const overview = [width * this.stride, height * this.stride];
    if (this.stride === 1) return { overview, closeUp: [0, 0, 0, 0] };
    const start = (centre: number, side: number, mapSide: number): number =>
      clamp(Math.round((centre - side / 2) / CLOSE_UP_STEP) * CLOSE_UP_STEP, 0, Math.max(mapSide - side, 0));
    const closeUp: Point = [start(target[0], width, this.size.width), start(target[1], height, this.size.height)];
    if (`${closeUp}` !== `${this.closeUp}`) this.stale[1] = wholeRect(this.size);
    this.closeUp = closeUp;
    return { overview, closeUp: [...closeUp, width, height] };
  }

  /** Records the work that brings the textures up to date. */
  update(encoder: GPUCommandEncoder, { shared, layers }: Inputs, hurried: boolean): Held<GPUBuffer>[] {
    const { device, memory } = this.backend;
    const pass = encoder.beginComputePass();
    const buffers: Held<GPUBuffer>[] = [];
    const run = (
      kernel: GPUComputePipeline,
      area: number[],
      resources: readonly GPUBindingResource[],
      more: Inputs['layers'] = [],
    ): void => {
      const [left, top, right, bottom] = area;
      if (left >= right || top >= bottom) return;
      const buffer = memory.buffer({ size: 32, usage: GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST });
      device.queue.writeBuffer(buffer.resource, 0, new Int32Array(area));
      buffers.push(buffer);
      pass.setPipeline(kernel);
      pass.setBindGroup(0, bind(device, kernel, [...resources, { buffer: buffer.resource }]));
      if (more.length > 0) pass.setBindGroup(1, bind(device, kernel, more, 1));
      pass.dispatchWorkgroups(Math.ceil((right - left) / 8), Math.ceil((bottom - top) / 8));
    };

    for (const [layer, rect] of this.stale.entries()) {
      if (!rect) continue;
      const [origin, stride] = layer === 0 ? [[0, 0], this.stride] : [this.closeUp, 1];
      // A texel looks at its neighbours, and the padding past the map's edge repeats the edge.
      const texel = (cell: number, axis: number, margin: number): number =>
        clamp(
          Math.floor((cell - origin[axis]) / stride) + margin,
          0,
          axis ? this.layerSize.height : this.layerSize.width,
        );
      const area = [
        texel(rect.x, 0, -2),
        texel(rect.y, 1, -2),
        texel(rect.x + rect.width, 0, LAYER_STEP),
        texel(rect.y + rect.height, 1, LAYER_STEP),
      ];
      const mips = (baseMipLevel: number): GPUTextureView[] =>
        this.layers.map(({ resource }) =>
          resource.createView({
            dimension: '2d',
            baseArrayLayer: layer,
            arrayLayerCount: 1,
            baseMipLevel,
            mipLevelCount: 1,
          }),
        );
      run(this.kernels.bake, [...area, ...origin, stride], [...shared, ...mips(0)], layers);
      for (let level = 1; level < MIP_LEVELS; level++) {
        const shrunk = area.map((edge, side) => (side < 2 ? Math.floor : Math.ceil)(edge / 2 ** level));
        run(this.kernels.mip, shrunk, [...mips(level - 1), ...mips(level)]);
      }
    }
    this.stale.fill(undefined);

    const { width, height } = this.light.resource;
    for (let bands = hurried ? 1 : LIGHT_BANDS; bands > 0 && this.staleLightBands > 0; bands--) {
      const [top, bottom] = [0, 1].map((edge) => Math.floor(((this.nextLightBand + edge) * height) / LIGHT_BANDS));
      run(
        this.kernels.light,
        [0, top, width, bottom],
        [...shared, this.light.resource.createView()],
        layers.slice(0, 1),
      );
      this.nextLightBand = (this.nextLightBand + 1) % LIGHT_BANDS;
      this.staleLightBands--;
    }
    pass.end();
    return buffers;
  }

  destroy(): void {
    for (const texture of [...this.layers, this.light]) texture.destroy();
  }
}
