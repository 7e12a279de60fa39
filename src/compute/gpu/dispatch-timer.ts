import type { Kernel } from '../pass.ts';
import type { Profile } from '../profile.ts';
import type { Allocation, GpuMemory } from './memory.ts';

const STAMP_BYTES = 8;

interface Lap {
  readonly pass: Kernel;
  readonly cells: number;
}

/** Times dispatches by the device's own clock, and adds them to a profile. */
export class DispatchTimer {
  private readonly queries: GPUQuerySet;
  private readonly resolved: Allocation<GPUBuffer>;
  private laps: Lap[] = [];
  private readonly readings: Promise<void>[] = [];

  constructor(
    device: GPUDevice,
    private readonly memory: GpuMemory,
    private readonly profile: Profile,
    mostLaps: number,
  ) {
    this.queries = device.createQuerySet({ type: 'timestamp', count: 2 * mostLaps });
    const usage = GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC;
    this.resolved = memory.buffer({ size: 2 * mostLaps * STAMP_BYTES, usage });
  }

  /** For a compute pass that holds one dispatch. */
  lap(pass: Kernel, cells: number): GPUComputePassTimestampWrites {
    const first = 2 * (this.laps.push({ pass, cells }) - 1);
    return { querySet: this.queries, beginningOfPassWriteIndex: first, endOfPassWriteIndex: first + 1 };
  }

  /** Ends an encoder's laps, and submits it. */
  collect(encoder: GPUCommandEncoder, submit: () => void): void {
    const { laps } = this;
    this.laps = [];
    const size = 2 * Math.max(laps.length, 1) * STAMP_BYTES;
    const staging = this.memory.buffer({ size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
    if (laps.length > 0) encoder.resolveQuerySet(this.queries, 0, 2 * laps.length, this.resolved.resource, 0);
    encoder.copyBufferToBuffer(this.resolved.resource, 0, staging.resource, 0, size);
    submit();
    const note = (): void => {
      const stamps = new BigInt64Array(staging.resource.getMappedRange());
      for (const [index, { pass, cells }] of laps.entries()) {
        this.profile.add(pass, cells, Math.max(Number(stamps[2 * index + 1] - stamps[2 * index]), 0) / 1e6);
      }
    };
    // The recorder reports a device that is lost.
    const reading = staging.resource.mapAsync(GPUMapMode.READ).then(note, () => undefined);
    this.readings.push(reading.finally(() => staging.destroy()));
  }

  async stop(): Promise<void> {
    await Promise.all(this.readings);
    this.queries.destroy();
    this.resolved.destroy();
  }
}
