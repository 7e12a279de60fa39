/** The scheduler and the recorder, on a virtual clock, with a device that only takes time. */
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { GpuMemory } from '../../src/compute/gpu/memory.ts';
import { CommandRecorder } from '../../src/compute/gpu/recorder.ts';
import { onlyRead } from '../../src/compute/gpu/storage-buffer.ts';
import { Pace } from '../../src/compute/pace.ts';
import { Scheduler } from '../../src/compute/scheduler.ts';
import { canAllocate, workingSetOf } from '../../src/generation/world/memory.ts';

beforeEach(() => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'performance'] });
  vi.stubGlobal('GPUBufferUsage', {});
});
afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
async function finished(work) {
  const [result] = await Promise.all([work, vi.runAllTimersAsync()]);
  return result;
}

/** `heardAt` gives the time at which the host hears of work that ended at another. */
function backendOf(cellsPerMs, software, heardAt) {
  const seen = { longestMs: 0, lastMs: 0 };
  let [busyUntil, cells] = [0, 0];
  const pass = { setPipeline() {}, setBindGroup() {}, dispatchWorkgroups: (x, y) => (cells += x * y), end() {} };
  const device = {
    lost: new Promise(() => {}),
    createBuffer: () => ({}),
    createCommandEncoder: () => ({ beginComputePass: () => pass, finish() {} }),
    queue: {
      writeBuffer() {},
      submit() {
        busyUntil = Math.max(busyUntil, performance.now()) + cells / cellsPerMs;
        Object.assign(seen, {
          longestMs: Math.max(seen.longestMs, cells / cellsPerMs),
          lastMs: seen.nextMs,
          nextMs: cells / cellsPerMs,
        });
        cells = 0;
      },
      onSubmittedWorkDone: () => sleep(Math.ceil(heardAt(Math.max(busyUntil, performance.now())) - performance.now())),
    },
  };
  const recorder = new CommandRecorder(device, new GpuMemory(device));
  const program = { uniforms: { pack() {} }, tile: [1, 1] };
  return {
    seen,
    software,
    pace: new Pace(),
    begin: async (call) => ({ run: (band) => recorder.dispatch(program, {}, call, band), commit() {} }),
    submit: (onDone) => recorder.submit(onDone),
    finish: () => recorder.finish(),
    measureLatencyMs: () => recorder.measureLatencyMs(),
  };
}

/** How many times as long as the work itself it takes. */
async function slowdownOf(backend, sliceMs, side, cellsPerMs, workMs) {
  const scheduler = new Scheduler(backend, { sliceMs });
  const calls = Math.ceil((workMs * cellsPerMs) / side ** 2);
  const start = performance.now();
  for (let done = 0; done < calls; done++)
    await scheduler.run({ pass: {}, rect: { x: 0, y: 0, width: side, height: side } });
  await scheduler.finish();
  return (performance.now() - start) / ((calls * side ** 2) / cellsPerMs);
}

const LATENCIES = [0, 5, 10, 15, 40, 70, 100].flatMap((ms) => [
  [`${ms} ms late`, ms, (at) => at + ms],
  [`polled every ${ms} ms`, ms, (at) => (ms ? (Math.floor(at / ms) + 1) * ms : at)],
]);

test.each(LATENCIES)(
  'with word of finished work %s, a device stays busy and its slices short',
  async (_, ms, heardAt) => {
    for (const [side, cellsPerMs, software, sliceMs] of [
      [512, 3e4, true, 25],
      [2048, 2e6, false, 8],
      [8192, 1e7, false, 8],
    ]) {
      const backend = backendOf(cellsPerMs, software, heardAt);
      expect(await finished(slowdownOf(backend, sliceMs, side, cellsPerMs, 5000))).toBeLessThan(1.5);
      expect(backend.seen.longestMs).toBeLessThan(3 * Math.max(sliceMs, ms));
    }
  },
);

test('slices follow a latency that comes and goes', async () => {
  let latencyMs = 0;
  const backend = backendOf(2e6, false, (at) => at + latencyMs);
  await finished(slowdownOf(backend, 8, 2048, 2e6, 1000));
  latencyMs = 80;
  expect(await finished(slowdownOf(backend, 8, 2048, 2e6, 5000))).toBeLessThan(1.5);
  latencyMs = 0;
  await finished(slowdownOf(backend, 8, 2048, 2e6, 15_000));
  expect(backend.seen.lastMs).toBeLessThan(16);
});

test.each([
  [8e9, 0, true],
  [8e9, 100, true],
  [3e9, 0, false],
  [3e9, 100, false],
])('a GPU of %d bytes that pages, %d ms away, has room for 8192²: %s', async (bytes, latencyMs, fits) => {
  const resident = [];
  const backend = {
    software: false,
    createField: async (type, width, height) => ({ type, width, height, destroy() {} }),
    async read(field) {
      const sizeOf = ({ type, width, height }) => width * height * (type.format === 'rgba32uint' ? 16 : 4);
      const missing = !resident.includes(field);
      if (!missing) resident.splice(resident.indexOf(field), 1);
      resident.push(field);
      while (resident.reduce((sum, own) => sum + sizeOf(own), 0) > bytes) resident.shift();
      await sleep(latencyMs + (missing ? sizeOf(field) / 8e6 : 0));
    },
  };
  expect(await finished(canAllocate(backend, workingSetOf({ width: 8192, height: 8192 })))).toBe(fits);
});

test('an array is bound as read-only unless the entry point reaches a write to it', () => {
  const code =
    'fn unused() { store_a(0u, 1u); } fn inner() { min_b(load_a(0u), 1u); } fn main() { inner(); load_c(0u); }';
  expect(onlyRead(['a', 'b', 'c'], code)).toEqual(['a', 'c']);
});
