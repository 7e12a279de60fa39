/** The table of materials and their paint, on the device. */
import { MaterialPaint } from '../cartography/material-paint.ts';
import { rulesOf } from '../cartography/material-rules.ts';
import type { GpuBackend } from '../compute/gpu/backend.ts';
import type { Allocation } from '../compute/gpu/memory.ts';
import { type Rect, wholeRect } from '../core/grid.ts';
import { resampledGrid, sizeWithin } from '../domain/resample.ts';
import type { Terrain } from '../engine/terrain.ts';
import { MAX_LAYER_SIDE } from './surface.ts';

export class Materials {
  private table?: { readonly from: readonly unknown[]; readonly buffer: Allocation<GPUBuffer> };
  private paint?: {
    readonly from: readonly unknown[];
    readonly own: MaterialPaint;
    readonly texture: Allocation<GPUTexture>;
  };

  /** `onPaint` is told which cells have other paint now. */
  constructor(
    private readonly backend: GpuBackend,
    private readonly onPaint: (cells: Rect) => void,
  ) {}

  resources(terrain: Terrain): GPUBindingResource[] {
    const { memory, device } = this.backend;
    const { grid, biomes, parameters } = terrain;
    const { materials, strokes } = terrain.cartography;
    const isOf = (from: readonly unknown[], kept?: { from: readonly unknown[] }): boolean =>
      from.every((part, i) => part === kept?.from[i]);
    if (!this.table || !isOf([materials, biomes], this.table)) {
      const { bytes } = rulesOf(materials, biomes);
      const buffer =
        this.table?.buffer ??
        memory.buffer({ size: bytes.length, usage: GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST });
      device.queue.writeBuffer(buffer.resource, 0, bytes);
      this.table = { from: [materials, biomes], buffer };
    }

    const side = strokes.length > 0 ? Math.min(Math.max(grid.width, grid.height), MAX_LAYER_SIDE) : 0;
    const from = [side, side > 0 && grid, `${materials.materials.map(({ id, name }) => [id, name])}`, parameters.edges];
    if (!this.paint || !isOf(from, this.paint)) {
      this.paint?.texture.destroy();
      this.onPaint(wholeRect(grid));
      const coarse = side > 0 ? resampledGrid(grid, sizeWithin(grid, side)) : { ...grid, width: 1, height: 1 };
      const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
      const texture = memory.texture({ format: 'rgba8uint', size: [coarse.width, coarse.height], usage });
      this.paint = {
        from,
        texture,
        own: new MaterialPaint(coarse, materials, wholeRect(coarse), parameters.edges === 'wrapped'),
      };
    }
    const { own, texture } = this.paint;
    const rect = own.show(strokes);
    if (rect) {
      const layout = { offset: 4 * (rect.y * own.size.width + rect.x), bytesPerRow: 4 * own.size.width };
      device.queue.writeTexture({ texture: texture.resource, origin: [rect.x, rect.y] }, own.texels, layout, [
        rect.width,
        rect.height,
      ]);
      const [x, y, width, height] = [rect.x, rect.y, rect.width + 1, rect.height + 1].map((texels) =>
        Math.floor((texels * grid.width) / own.size.width),
      );
      this.onPaint({ x, y, width, height });
    }
    return [{ buffer: this.table.buffer.resource }, texture.resource.createView()];
  }
}
