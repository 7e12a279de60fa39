/** Brings bytes back from the device. A round trip costs far more than a few kilobytes do, so small reads share one. */
import { DeviceError } from '../../core/errors.ts';
import type { Deferred } from '../field.ts';
import type { Allocation, GpuMemory } from './memory.ts';

/** Records commands that put the bytes at `offset` in `target`. */
export type Copy = (encoder: GPUCommandEncoder, target: GPUBuffer, offset: number) => void;

/** Small reads gather in a buffer of this size. */
const BATCH_BYTES = 256 << 10;
/** What a copy from a texture needs. */
const ALIGNMENT_BYTES = 256;

/** What it needs of the `CommandRecorder`. */
interface Recorder {
  readonly commands: GPUCommandEncoder;
  flush(): void;
  waitFor<T>(promise: Promise<T>): Promise<T>;
  fail(error: DeviceError): void;
  check(): void;
}

interface Batch {
  used: number;
  bytes?: Promise<ArrayBuffer>;
}

function aligned(bytes: number): number {
  return Math.ceil(bytes / ALIGNMENT_BYTES) * ALIGNMENT_BYTES;
}

export class ReadBacks {
  private readonly gathered: GPUBuffer;
  private batch: Batch = { used: 0 };
  /** Kept between reads, and undefined while one uses it. */
  private idleStaging?: Allocation<GPUBuffer>;

  constructor(
    private readonly recorder: Recorder,
    private readonly memory: GpuMemory,
  ) {
    const usage = GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
    this.gathered = memory.buffer({ size: BATCH_BYTES, usage }).resource;
    this.idleStaging = this.createStaging(BATCH_BYTES);
  }

  /** Takes a copy of the bytes now. They come back with the next read, or when they are asked for. */
  defer(size: number, copy: Copy): Deferred<ArrayBuffer> {
    if (size > BATCH_BYTES) {
      const own = this.transfer(size, copy, (bytes, offset) => bytes.slice(offset, offset + size));
      own.catch(() => undefined);
      return () => own;
    }
    if (this.batch.used + size > BATCH_BYTES) this.send();
    const { batch } = this;
    const offset = batch.used;
    copy(this.recorder.commands, this.gathered, offset);
    batch.used += aligned(size);
    return async () => {
      // Reads that are asked for together join this one meanwhile.
      await undefined;
      if (!batch.bytes) this.send();
      return (await (batch.bytes as Promise<ArrayBuffer>)).slice(offset, offset + size);
    };
  }

  /** The bytes, after all work so far. They start at `offset`, and last only while `use` runs. */
  transfer<T>(size: number, copy: Copy, use: (bytes: ArrayBuffer, offset: number) => T | Promise<T>): Promise<T> {
    const { batch, recorder } = this;
    const offset = batch.used;
    const kept = offset + size <= BATCH_BYTES ? this.idleStaging : undefined;
    const staging = kept ?? this.createStaging(offset + size);
    if (kept) this.idleStaging = undefined;
    if (offset > 0) recorder.commands.copyBufferToBuffer(this.gathered, 0, staging.resource, 0, offset);
    copy(recorder.commands, staging.resource, offset);
    this.batch = { used: 0 };
    const mapped = this.map(staging.resource, offset + size);
    batch.bytes = mapped.then((bytes) => bytes.slice(0, offset));
    batch.bytes.catch(() => undefined);
    return mapped
      .then((bytes) => use(bytes, offset))
      .finally(() => {
        if (!kept) return staging.destroy();
        kept.resource.unmap();
        this.idleStaging = kept;
      });
  }

  private send(): void {
    const nothing = (): void => undefined;
    this.transfer(0, nothing, nothing).catch(nothing);
  }

  private async map(staging: GPUBuffer, size: number): Promise<ArrayBuffer> {
    const { recorder } = this;
    recorder.flush();
    this.memory.traffic.readBacks++;
    this.memory.traffic.bytesRead += size;
    await recorder.waitFor(staging.mapAsync(GPUMapMode.READ, 0, size)).catch((error: Error) => {
      recorder.fail(new DeviceError(`The GPU could not hand back its result (${error.message.trim()}).`));
    });
    recorder.check();
    return staging.getMappedRange(0, size);
  }

  private createStaging(size: number): Allocation<GPUBuffer> {
    return this.memory.buffer({ size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
  }
}
