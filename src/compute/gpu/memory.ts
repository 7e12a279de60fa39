import { DeviceError, OutOfMemoryError } from '../../core/errors.ts';
import { noTraffic } from '../traffic.ts';

/** A texture or buffer whose bytes are counted until it is destroyed. */
export interface Allocation<T> {
  readonly id: number;
  readonly resource: T;
  destroy(): void;
}

/** Asking costs a round trip to the device, so a smaller allocation is checked only if it sets a new high. */
const LARGE_BYTES = 8 << 20;
/** Left free for the staging buffers and uniforms, which are not checked: their failure spoils the whole device. */
const HEADROOM_BYTES = 32 << 20;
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
  readonly traffic = noTraffic();
  /** The recorder sets this, so that these waits count as its own do. */
  waitFor = <T>(promise: Promise<T>): Promise<T> => promise;
  private nextId = 0;
  /** The most that the device has given at once, since it last refused. */
  private grantedBytes = 0;

  constructor(private readonly device: GPUDevice) {}

  texture(descriptor: GPUTextureDescriptor): Allocation<GPUTexture> {
    const texture = this.device.createTexture(descriptor);
    return this.hold(texture, textureBytes(texture));
  }

  buffer(descriptor: GPUBufferDescriptor): Allocation<GPUBuffer> {
    return this.hold(this.device.createBuffer(descriptor), descriptor.size);
  }

  /** A failed allocation returns an invalid object without throwing, so this asks the device if there is any doubt. */
  async checked<T extends { destroy(): void }>(what: string, bytes: number, allocate: () => T): Promise<T> {
    const { device, peakBytes } = this;
    const needed = this.bytes + bytes + HEADROOM_BYTES;
    if (bytes < LARGE_BYTES && needed <= this.grantedBytes) return allocate();
    device.pushErrorScope('validation');
    device.pushErrorScope('out-of-memory');
    const held = allocate();
    if (needed > this.grantedBytes)
      device.createBuffer({ size: HEADROOM_BYTES, usage: GPUBufferUsage.COPY_DST }).destroy();
    const [full, invalid] = await this.waitFor(Promise.all([device.popErrorScope(), device.popErrorScope()]));
    if (!full && !invalid) {
      this.grantedBytes = Math.max(this.grantedBytes, needed);
      return held;
    }
    held.destroy();
    this.peakBytes = Math.max(peakBytes, this.bytes);
    this.grantedBytes = 0;
    throw full
      ? new OutOfMemoryError(
          `The GPU has no room for ${what}. Choose a smaller map, or close other programs that use the GPU.`,
        )
      : new DeviceError(`The GPU refused ${what}: ${invalid?.message}`);
  }

  private hold<T extends { destroy(): void }>(resource: T, bytes: number): Allocation<T> {
    this.traffic.allocations++;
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
