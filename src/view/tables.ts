import { LOOKUP_SIDE, lookupOf } from '../climate/biomes.ts';
import type { GpuBackend } from '../gpu/backend.ts';
import type { Held } from '../gpu/memory.ts';
import { overlayOf } from './overlays.ts';
import type { Sight } from './view.ts';

interface Table {
  readonly from: readonly unknown[];
  readonly texture: Held<GPUTexture>;
}

/** The small textures that the host draws for the view's shaders. Each is made anew only when what it shows changes. */
export class Tables {
  private readonly tables: Table[] = [];

  constructor(private readonly backend: GpuBackend) {}

  /** The overlay's palette, the biomes' lookup, and the picture of the plates. */
  views(sight: Sight): GPUTextureView[] {
    const { overlay, plates, terrain } = sight;
    const palette = (): Uint8ClampedArray<ArrayBuffer> => {
      const colourOf = overlayOf(sight).palette;
      return new Uint8ClampedArray(Array.from({ length: 256 }, (_, code) => colourOf(code, sight)).flat());
    };
    return [
      this.keep(0, [overlay, terrain.biomes], 'rgba8unorm', [256, 1], palette),
      this.keep(1, [terrain.biomes], 'rgba8unorm', [LOOKUP_SIDE, LOOKUP_SIDE], () => lookupOf(terrain.biomes)),
      this.keep(
        2,
        [plates],
        'r8uint',
        [plates?.width ?? 1, plates?.height ?? 1],
        () => plates?.codes ?? new Uint8Array(1),
      ),
    ];
  }

  /** Stand-ins for a chart's depths and marks. */
  get blankChart(): GPUTextureView[] {
    return (['r32float', 'r32uint'] as const).map((format, i) =>
      this.keep(3 + i, [], format, [1, 1], () => new Uint8Array(4)),
    );
  }

  private keep(
    slot: number,
    from: readonly unknown[],
    format: GPUTextureFormat,
    size: number[],
    draw: () => ArrayBufferView<ArrayBuffer>,
  ): GPUTextureView {
    const old: Table | undefined = this.tables[slot];
    if (!old || from.some((part, i) => part !== old.from[i])) {
      old?.texture.destroy();
      const texture = this.backend.memory.texture({
        format,
        size,
        usage: GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST,
      });
      const data = draw();
      this.backend.device.queue.writeTexture(
        { texture: texture.resource },
        data,
        { bytesPerRow: data.byteLength / size[1] },
        size,
      );
      this.tables[slot] = { from, texture };
    }
    return this.tables[slot].texture.resource.createView();
  }
}
