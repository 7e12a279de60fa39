import { LOOKUP_SIDE, lookupOf } from '../climate/biomes.ts';
import type { GpuBackend } from '../compute/gpu/backend.ts';
import type { Allocation } from '../compute/gpu/memory.ts';
import { toGround, VOID } from '../domain/cells.ts';
import { withWinds } from '../domain/paint.ts';
import { overlayOf } from './overlays.ts';
import type { ViewState } from './view.ts';

interface Table {
  readonly from: readonly unknown[];
  readonly texture: Allocation<GPUTexture>;
}

function groundOf(heights: Float32Array = new Float32Array(1)): Int32Array<ArrayBuffer> {
  return new Int32Array(heights.length).map((_, index) =>
    Number.isNaN(heights[index]) ? VOID : toGround(heights[index]),
  );
}

/** The textures that the host draws for the view's shaders. Each is made anew only when what it shows changes. */
export class Tables {
  private readonly tables: Table[] = [];

  constructor(private readonly backend: GpuBackend) {}

  /** The overlay's palette, the biomes' lookup, the picture of the plates, and the ground as it was opened. */
  views(viewState: ViewState): GPUTextureView[] {
    const { overlay, plates, terrain } = viewState;
    // It is as large as the map, so it is held only while it is shown.
    const opened = viewState.wipe !== undefined || overlay === 'change' ? viewState.opened : undefined;
    const palette = (): Uint8ClampedArray<ArrayBuffer> => {
      const colourOf = overlayOf(viewState).palette;
      return new Uint8ClampedArray(Array.from({ length: 256 }, (_, code) => colourOf(code, viewState)).flat());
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
      this.keep(3, [opened], 'r32uint', opened ? [terrain.grid.width, terrain.grid.height] : [1, 1], () =>
        groundOf(opened),
      ),
    ];
  }

  /** The paint, with the rain that the drainage's winds bring. */
  paint({ terrain, drainageTextures }: ViewState): GPUTextureView {
    const [{ texels, size }, winds] = [terrain.state.painting, drainageTextures?.winds];
    return this.keep(6, [texels, winds], 'rgba32float', [size.width, texels.length / 4 / size.width], () =>
      withWinds(texels, winds),
    );
  }

  /** Stand-ins for the drainage's depths and marks. */
  get blankDrainage(): GPUTextureView[] {
    return (['r32float', 'r32uint'] as const).map((format, i) =>
      this.keep(4 + i, [], format, [1, 1], () => new Uint8Array(4)),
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
