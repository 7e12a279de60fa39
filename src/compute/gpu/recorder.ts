import { DeviceError } from '../../core/errors.ts';
import type { Rect } from '../../core/grid.ts';
import type { Call } from '../pass.ts';
import { Profile } from '../profile.ts';
import type { Traffic } from '../traffic.ts';
import { DispatchTimer } from './dispatch-timer.ts';
import type { GpuMemory } from './memory.ts';
import type { Program } from './program.ts';
import { ReadBacks } from './read-backs.ts';
import { leastStamp } from './tiles.ts';

/** The default alignment of a uniform offset, and so the most that a pass's uniforms may take. */
export const UNIFORM_SLOT_BYTES = 256;
const UNIFORM_SLOTS = 1024;
/** Work that never stops, such as drawing, may keep the queue from running empty. */
const MAX_DRAINS = 3;

/** Records commands, submits them with at most two submissions in flight, and turns device faults into errors. */
export class CommandRecorder {
  readonly uniformBuffer: GPUBuffer;
  readonly readBacks: ReadBacks;
  readonly traffic: Traffic;
  /** How the platform waits for the device. */
  wait = <T>(promise: Promise<T>): Promise<T> => promise;
  private readonly uniformData = new DataView(new ArrayBuffer(UNIFORM_SLOTS * UNIFORM_SLOT_BYTES));
  private uniformBytes = 0;
  /** Where the uniforms of the calls that repeat lie. */
  private readonly packed = new Map<Call, number>();
  private program?: Program;
  private programPass?: GPUComputePassEncoder;
  private encoder?: GPUCommandEncoder;
  private computePass?: GPUComputePassEncoder;
  private inFlight: Promise<unknown> = Promise.resolve();
  private stopwatch?: DispatchTimer;
  private failure?: DeviceError;
  private waits = 0;
  private waitingSince = 0;
  private submissions = 0;
  /** Submitters wait for this, so that the queue runs empty. */
  private measuring?: Promise<number>;

  constructor(
    private readonly device: GPUDevice,
    private readonly memory: GpuMemory,
  ) {
    const usage = GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST;
    this.uniformBuffer = memory.buffer({ size: this.uniformData.byteLength, usage }).resource;
    this.traffic = memory.traffic;
    memory.waitFor = (promise) => this.waitFor(promise);
    this.readBacks = new ReadBacks(this, memory);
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
    // The turns of a loop repeat the same few uniforms.
    const repeated = call.repeats && !this.stopwatch && width === call.rect.width && height === call.rect.height;
    let offset = repeated ? this.packed.get(call) : undefined;
    if (offset === undefined) {
      offset = this.uniformBytes;
      program.uniforms.pack({ ...call.p, ...area }, this.uniformData, offset);
      this.uniformBytes += UNIFORM_SLOT_BYTES;
      if (repeated) this.packed.set(call, offset);
    }
    const timestampWrites = this.stopwatch?.lap(call.pass, width * height);
    if (timestampWrites || !this.computePass) this.computePass = this.commands.beginComputePass({ timestampWrites });
    if (program !== this.program || this.computePass !== this.programPass)
      this.computePass.setPipeline(program.pipeline);
    [this.program, this.programPass] = [program, this.computePass];
    this.computePass.setBindGroup(0, group, [offset]);
    this.computePass.dispatchWorkgroups(Math.ceil(width / program.tile[0]), Math.ceil(height / program.tile[1]));
    this.traffic.dispatches++;
  }

  /** Sends what is recorded to the device. Call it before using the device's queue directly. */
  flush(): void {
    if (!this.encoder) return;
    if (this.uniformBytes > 0)
      this.device.queue.writeBuffer(this.uniformBuffer, 0, this.uniformData.buffer, 0, this.uniformBytes);
    const { commands } = this;
    const submit = (): void => this.device.queue.submit([commands.finish()]);
    if (this.stopwatch) this.stopwatch.collect(commands, submit);
    else submit();
    this.traffic.bytesWritten += this.uniformBytes;
    this.submissions++;
    this.packed.clear();
    this.encoder = undefined;
    this.uniformBytes = 0;
  }

  /** Starts the work so far, and waits for the submission before it. */
  async submit(onDone?: () => void): Promise<void> {
    this.flush();
    const previous = this.inFlight;
    this.inFlight = this.workDone().then(onDone);
    await this.waitFor(Promise.all([previous, this.measuring]));
    this.check();
  }

  async finish(): Promise<void> {
    this.flush();
    this.inFlight = this.workDone();
    await this.waitFor(this.inFlight);
    this.check();
  }

  /** How long word of finished work takes to arrive, when there is no work. */
  measureLatencyMs(): Promise<number> {
    const measure = async (): Promise<number> => {
      for (let drains = 0, before = -1; drains < MAX_DRAINS && before !== this.submissions; drains++) {
        before = this.submissions;
        await this.workDone();
      }
      const start = performance.now();
      await this.workDone();
      this.measuring = undefined;
      return performance.now() - start;
    };
    this.measuring ??= this.waitFor(measure());
    return this.measuring;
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

  /** Every long wait for the device goes through this. */
  async waitFor<T>(promise: Promise<T>): Promise<T> {
    if (this.waits++ === 0) this.waitingSince = performance.now();
    try {
      return await this.wait(promise);
    } finally {
      if (--this.waits === 0) this.traffic.waitMs += performance.now() - this.waitingSince;
    }
  }

  fail(error: DeviceError): void {
    this.failure ??= error;
  }

  check(): void {
    if (this.failure) throw this.failure;
  }

  private workDone(): Promise<undefined> {
    return this.device.queue.onSubmittedWorkDone().catch(() => undefined);
  }
}
