import { DeviceError } from '../core/errors.ts';

/** A texture or buffer whose bytes are counted until it is destroyed. */
export interface Held<T> {
  readonly id: number;
  readonly resource: T;
  destroy(): void;
}

/** Asking costs a round trip to the device, and a smaller failure still surfaces as an uncaptured error. */
const LARGE_BYTES = 8 << 20;
const TEXEL_BYTES: Partial<Record<GPUTextureFormat, number>> = {
  rgba32uint: 16,
  rgba32float: 16,
  rgba16float: 8,
  rg32uint: 8,
};

function textureBytes({ width, height, format, mipLevelCount, sampleCount }: GPUTexture): number {
  return Math.round(width * height * (TEXEL_BYTES[format] ?? 4) * sampleCount * (mipLevelCount > 1 ? 4 / 3 : 1));
}

/** Allocates on a device and counts the bytes, which WebGPU does not. */
export class GpuMemory {
  bytes = 0;
  peakBytes = 0;
  private nextId = 0;

  constructor(private readonly device: GPUDevice) {}

  texture(descriptor: GPUTextureDescriptor): Held<GPUTexture> {
    const texture = this.device.createTexture(descriptor);
    return this.hold(texture, textureBytes(texture));
  }

  buffer(descriptor: GPUBufferDescriptor): Held<GPUBuffer> {
    return this.hold(this.device.createBuffer(descriptor), descriptor.size);
  }

  /** A failed allocation returns an invalid object without throwing, so for a large one this asks the device. */
  async checked<T extends { destroy(): void }>(what: string, bytes: number, allocate: () => T): Promise<T> {
    if (bytes < LARGE_BYTES) return allocate();
    this.device.pushErrorScope('validation');
    this.device.pushErrorScope('out-of-memory');
    const held = allocate();
    const [full, invalid] = await Promise.all([this.device.popErrorScope(), this.device.popErrorScope()]);
    if (!full && !invalid) return held;
    held.destroy();
    throw new DeviceError(
      full
        ? `The GPU has no room for ${what}. Choose a smaller map, or close other programs that use the GPU.`
        : `The GPU refused ${what}: ${invalid?.message}`,
    );
  }

  private hold<T extends { destroy(): void }>(resource: T, bytes: number): Held<T> {
    this.bytes += bytes;
    this.peakBytes = Math.max(this.peakBytes, this.bytes);
    let live = true;
    return {
      id: this.nextId++,
      resource,
      destroy: () => {
        if (live) this.bytes -= bytes;
        live = false;
        resource.destroy();
      },
    };
  }
}
