/**
 * What the ground looks like, baked from the cells into filtered textures, so that a pixel costs a few samples
 * however large the map is. Layer 0 is the whole map. Where that is too large to hold cell for cell, layer 1 is a
 * close-up around the camera's target.
 */

import type { GpuBackend } from '../compute/gpu/backend.ts';
import type { Allocation } from '../compute/gpu/memory.ts';
import { type CellPoint, type Rect, type Size, wholeRect } from '../core/grid.ts';
import { clamp } from '../core/math.ts';
import type { Camera } from './camera.ts';
import { DirtyRegions } from './dirty-regions.ts';
import { bind, CLOSE_UP_CELLS_PER_PIXEL, type Frame, ICE, type Inputs, LAKES, only, viewKernel } from './frame.ts';

export const MAX_LAYER_SIDE = 2048;
const MIP_LEVELS = 4;
/** Layers are whole multiples of this, so that every mip covers the same ground. */
const LAYER_STEP = 2 ** (MIP_LEVELS - 1);
/** The close-up moves in jumps of this many cells. */
const CLOSE_UP_STEP = 256;
/** The texels of a layer, and of its light, that a hurried frame redoes. Light costs the most, and changes slowly. */
const HURRIED_TEXELS = { software: { layer: 2 ** 16, light: 2 ** 13 }, hardware: { layer: 2 ** 21, light: 2 ** 17 } };
const FORMATS = ['rgba8unorm', 'rgba16float', 'rgba16float', 'rgba8snorm'] as const;

export interface SurfaceKernels {
  readonly bake: GPUComputePipeline;
  readonly mip: GPUComputePipeline;
  readonly light: GPUComputePipeline;
}

export async function surfaceKernels(device: GPUDevice): Promise<SurfaceKernels> {
  const [bake, mip, light] = await Promise.all(['bake', 'mip', 'light'].map((name) => viewKernel(device, name)));
  return { bake, mip, light };
}

export function hasCloseUp({ width, height }: Size): boolean {
  return Math.max(width, height) > MAX_LAYER_SIDE;
}

/** The cells that a layer holds, and what it has yet to catch up with. */
interface Layer {
  origin: CellPoint;
  readonly stride: number;
  readonly stale: DirtyRegions;
  readonly staleLight: DirtyRegions;
  /** It holds nothing yet of the cells that it should, so it cannot be done a band at a time. */
  blank: boolean;
}

export class Surface {
  private readonly layerSize: Size;
  /** Colour, shape, water and current, as `shaders/render/bake.wgsl` describes them. */
  private readonly textures: Allocation<GPUTexture>[];
  private readonly light: Allocation<GPUTexture>;
  private readonly layers: Layer[];
  private readonly budget: { readonly layer: number; readonly light: number };
  /** How many of the layers are in use. */
  private used = 1;
  private deferred = false;
  private baked = { look: '', sun: '' };

  constructor(
    private readonly backend: GpuBackend,
    private readonly kernels: SurfaceKernels,
    private readonly size: Size,
  ) {
    const longest = Math.max(size.width, size.height);
    const [width, height] = [size.width, size.height].map(
      (side) => Math.ceil(Math.min(side, MAX_LAYER_SIDE) / LAYER_STEP) * LAYER_STEP,
    );
    this.layerSize = { width, height };
    this.budget = HURRIED_TEXELS[backend.software ? 'software' : 'hardware'];
    const strides = hasCloseUp(size) ? [2 ** Math.ceil(Math.log2(longest / MAX_LAYER_SIDE)), 1] : [1];
    this.layers = strides.map((stride) => ({
      origin: [0, 0],
      stride,
      stale: new DirtyRegions(this.budget.layer),
      staleLight: new DirtyRegions(0),
      blank: true,
    }));
    const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.STORAGE_BINDING;
    this.textures = FORMATS.map((format) =>
      backend.memory.texture({ format, size: [width, height, strides.length], mipLevelCount: MIP_LEVELS, usage }),
    );
    const shrink = Math.min(1, (backend.software ? 512 : 1024) / longest);
    const lightSize = [size.width, size.height].map((side) => Math.ceil(side * shrink));
    this.light = backend.memory.texture({ format: 'rgba16float', size: [...lightSize, strides.length], usage });
  }

  get views(): GPUTextureView[] {
    return [...this.textures, this.light].map(({ resource }) => resource.createView({ dimension: '2d-array' }));
  }

  get unfinished(): boolean {
    return (
      this.deferred || this.layers.slice(0, this.used).some(({ stale, staleLight }) => stale.any || staleLight.any)
    );
  }

  invalidate(rect: Rect): void {
    for (const layer of this.layers) {
      layer.stale.add(this.texelsOf(layer, rect));
      layer.staleLight.add(wholeRect(this.light.resource));
    }
  }

  /** Moves the close-up to the camera's target, and says what each layer holds. With `stay`, no new one is baked. */
  place(camera: Camera, stay: boolean): Pick<Frame, 'closeUp' | 'overview'> {
    const { width, height } = this.layerSize;
    const [{ stride }, close] = this.layers;
    // In 3D the foreground is about twice as near as the target.
    const wanted =
      close && camera.pixelsPerUnit * (camera.topDown ? 1 : 2) > 1 / Math.min(stride, CLOSE_UP_CELLS_PER_PIXEL);
    this.deferred = false;
    if (wanted) {
      const start = (centre: number, side: number, mapSide: number): number =>
        clamp(Math.round((centre - side / 2) / CLOSE_UP_STEP) * CLOSE_UP_STEP, 0, Math.max(mapSide - side, 0));
      const [x, y] = camera.toCell(camera.target);
      const origin: CellPoint = [start(x, width, this.size.width), start(y, height, this.size.height)];
      const fresh = close.blank || `${origin}` !== `${close.origin}` || (this.used === 1 && close.stale.any);
      this.deferred = fresh && stay;
      if (fresh && !stay) Object.assign(close, { origin, blank: true });
    }
    this.used = wanted && !(this.deferred && this.used === 1) ? 2 : 1;
    const overview = [width * stride, height * stride];
    return { overview, closeUp: this.used === 2 ? [...close.origin, width, height] : [0, 0, 0, 0] };
  }

  /** Records the work that brings the textures up to date, or if `hurried` a bounded part of it. */
  update(
    encoder: GPUCommandEncoder,
    frame: Frame,
    { shared, layers }: Inputs,
    hurried: boolean,
  ): Allocation<GPUBuffer>[] {
    const { device, memory } = this.backend;
    const pass = encoder.beginComputePass();
    const buffers: Allocation<GPUBuffer>[] = [];
    const run = (
      kernel: GPUComputePipeline,
      area: number[],
      resources: readonly GPUBindingResource[],
      more: readonly (GPUBindingResource | undefined)[] = [],
    ): void => {
      const [left, top, right, bottom] = area;
      const buffer = memory.buffer({ size: 48, usage: GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST });
      device.queue.writeBuffer(buffer.resource, 0, new Int32Array(area));
      buffers.push(buffer);
      pass.setPipeline(kernel);
      pass.setBindGroup(0, bind(device, kernel, [...resources, { buffer: buffer.resource }]));
      if (more.length > 0) pass.setBindGroup(1, bind(device, kernel, more, 1));
      pass.dispatchWorkgroups(Math.ceil((right - left) / 8), Math.ceil((bottom - top) / 8));
    };
    const edgesOf = ({ x, y, width, height }: Rect): number[] => [x, y, x + width, y + height];

    this.notice(frame);
    for (const [index, layer] of this.layers.slice(0, this.used).entries()) {
      const { origin, stride, stale, staleLight, blank } = layer;
      const viewOf = ({ resource }: Allocation<GPUTexture>, baseMipLevel = 0): GPUTextureView =>
        resource.createView({
          dimension: '2d',
          baseArrayLayer: index,
          arrayLayerCount: 1,
          baseMipLevel,
          mipLevelCount: 1,
        });
      const mips = (level: number): GPUTextureView[] => this.textures.map((texture) => viewOf(texture, level));
      const { width, height } = index === 0 ? this.size : this.layerSize;
      const place = [...origin, width, height, stride];
      if (blank) {
        stale.add(this.texelsOf(layer, wholeRect(this.size)));
        staleLight.add(wholeRect(this.light.resource));
      }
      const share = hurried && !blank ? 1 : Infinity;
      // A texel of the overview looks at every cell under it.
      for (const area of stale.take((share * this.budget.layer) / stride).map(edgesOf)) {
        run(this.kernels.bake, [...area, ...place], [...shared, ...mips(0)], layers);
        for (let level = 1; level < MIP_LEVELS; level++) {
          const shrunk = area.map((edge, side) => (side < 2 ? Math.floor : Math.ceil)(edge / 2 ** level));
          run(this.kernels.mip, shrunk, [...mips(level - 1), ...mips(level)]);
        }
      }
      for (const area of staleLight.take(share * this.budget.light).map(edgesOf)) {
        run(this.kernels.light, [...area, ...place], [...shared, viewOf(this.light)], only(layers, LAKES, ICE));
      }
      layer.blank = false;
    }
    pass.end();
    return buffers;
  }

  destroy(): void {
    for (const texture of [...this.textures, this.light]) texture.destroy();
  }

  /** What is baked follows these settings too, and not the cells alone. */
  private notice({ overlay, overlaySpan, filmCells, sun }: Frame): void {
    const now = { look: `${[overlay, overlaySpan, filmCells]}`, sun: `${sun}` };
    if (now.look !== this.baked.look) this.invalidate(wholeRect(this.size));
    if (now.sun !== this.baked.sun)
      for (const { staleLight } of this.layers) staleLight.add(wholeRect(this.light.resource));
    this.baked = now;
  }

  /** A texel looks at its neighbours, and the padding past the map's edge repeats the edge. */
  private texelsOf({ origin, stride }: Layer, rect: Rect): Rect {
    const { width, height } = this.layerSize;
    const texel = (cell: number, axis: number, margin: number): number =>
      clamp(Math.floor((cell - origin[axis]) / stride) + margin, 0, axis ? height : width);
    const [x, y] = [texel(rect.x, 0, -2), texel(rect.y, 1, -2)];
    return {
      x,
      y,
      width: texel(rect.x + rect.width, 0, LAYER_STEP) - x,
      height: texel(rect.y + rect.height, 1, LAYER_STEP) - y,
    };
  }
}
