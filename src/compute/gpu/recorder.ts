import { DeviceError } from '../../core/errors.ts';
import type { Rect } from '../../core/grid.ts';
import type { Call } from '../pass.ts';
import { Profile } from '../profile.ts';
import { DispatchTimer } from './dispatch-timer.ts';
import type { GpuMemory } from './memory.ts';
import type { Program } from './program.ts';
import { leastStamp } from './tiles.ts';

/** The default alignment of a uniform offset, and so the most that a pass's uniforms may take. */
export const UNIFORM_SLOT_BYTES = 256;
const UNIFORM_SLOTS = 1024;

type Copy = (encoder: GPUCommandEncoder, staging: GPUBuffer) => void;

/** Records commands, submits them with at most two submissions in flight, and turns device faults into errors. */
export class CommandRecorder {
  readonly uniformBuffer: GPUBuffer;
  /** Every long wait for the device goes through this. */
  wait = <T>(promise: Promise<T>): Promise<T> => promise;
  private readonly uniformData = new DataView(new ArrayBuffer(UNIFORM_SLOTS * UNIFORM_SLOT_BYTES));
  private uniformBytes = 0;
  private encoder?: GPUCommandEncoder;
  private computePass?: GPUComputePassEncoder;
  private inFlight: Promise<unknown> = Promise.resolve();
  private stopwatch?: DispatchTimer;
  private failure?: DeviceError;

  constructor(
    private readonly device: GPUDevice,
    private readonly memory: GpuMemory,
  ) {
    const usage = GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST;
    this.uniformBuffer = memory.buffer({ size: this.uniformData.byteLength, usage }).resource;
    // An uncaptured error leaves wrong output behind with no other sign.
    device.onuncapturederror = (event) => {
      this.failure ??= new DeviceError(`The GPU reported an error: ${event.error.message}`);
    };
    void device.lost.then((info) => {
      this.failure ??= new DeviceError(`The GPU device was lost (${info.message.trim() || info.reason}).`);
    });
  }

  /** The encoder, for anything but a dispatch. */
  get commands(): GPUCommandEncoder {
    this.computePass?.end();
    this.computePass = undefined;
    this.encoder ??= this.device.createCommandEncoder();
    return this.encoder;
  }

  dispatch(program: Program, group: GPUBindGroup, call: Call, { x, y, width, height }: Rect): void {
    if (this.uniformBytes === this.uniformData.byteLength) this.flush();
    const area = {
      first: [x, y],
      end: [x + width, y + height],
      size: [call.width, call.height],
      origin: [call.rect.x, call.rect.y],
      tick: call.skipping?.tick ?? 0,
      since: call.skipping ? leastStamp(call.skipping) : 0,
    };
    program.uniforms.pack({ ...call.p, ...area }, this.uniformData, this.uniformBytes);
    const timestampWrites = this.stopwatch?.lap(call.pass, width * height);
    if (timestampWrites || !this.computePass) this.computePass = this.commands.beginComputePass({ timestampWrites });
    this.computePass.setPipeline(program.pipeline);
    this.computePass.setBindGroup(0, group, [this.uniformBytes]);
    this.computePass.dispatchWorkgroups(Math.ceil(width / program.tile[0]), Math.ceil(height / program.tile[1]));
    this.uniformBytes += UNIFORM_SLOT_BYTES;
  }

  /** Sends what is recorded to the device. Call it before using the device's queue directly. */
  flush(): void {
    if (!this.encoder) return;
    this.device.queue.writeBuffer(this.uniformBuffer, 0, this.uniformData.buffer, 0, this.uniformBytes);
    const { commands } = this;
    const submit = (): void => this.device.queue.submit([commands.finish()]);
    if (this.stopwatch) this.stopwatch.collect(commands, submit);
    else submit();
    this.encoder = undefined;
    this.uniformBytes = 0;
  }

  async submit(): Promise<void> {
    this.flush();
    const previous = this.inFlight;
    this.inFlight = this.device.queue.onSubmittedWorkDone().catch(() => undefined);
    await this.wait(previous);
    this.check();
  }

  async finish(): Promise<void> {
    await this.submit();
    await this.wait(this.inFlight);
    this.check();
  }

  async profile(work: () => Promise<unknown>): Promise<Profile> {
    const profile = new Profile();
    const timed = this.device.features.has('timestamp-query');
    const stopwatch = timed ? new DispatchTimer(this.device, this.memory, profile, UNIFORM_SLOTS) : undefined;
    this.flush();
    this.stopwatch = stopwatch;
    try {
      await work();
    } finally {
      this.flush();
      this.stopwatch = undefined;
      await stopwatch?.stop();
    }
    return profile;
  }

  /** The bytes that `copy` puts into a staging buffer, after all work so far. */
  download(size: number, copy: Copy): Promise<ArrayBuffer> {
    return this.inspect(size, copy, (bytes) => bytes.slice(0));
  }

  /** As `download`, without a copy of the bytes: they last only while `use` runs. */
  async inspect<T>(size: number, copy: Copy, use: (bytes: ArrayBuffer) => T): Promise<T> {
    const staging = this.memory.buffer({ size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
    try {
      copy(this.commands, staging.resource);
      this.flush();
      await this.wait(staging.resource.mapAsync(GPUMapMode.READ)).catch((error: Error) => {
        this.failure ??= new DeviceError(`The GPU could not hand back its result (${error.message.trim()}).`);
      });
      this.check();
      return use(staging.resource.getMappedRange());
    } finally {
      staging.destroy();
    }
  }

  check(): void {
    if (this.failure) throw this.failure;
  }
}
