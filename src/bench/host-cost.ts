/** Measures what a job costs the host, which a faster GPU does not shorten. */
import type { Backend } from '../compute/backend.ts';
import type { Traffic } from '../compute/traffic.ts';

/** The mid-range GPU of the estimates. */
const READ_BACK_MS = 2;
const TRANSFER_BYTES_PER_MS = 5e6;
const DISPATCH_MS = 0.01;

export interface HostCost extends Omit<Traffic, 'waitMs'> {
  /** The job's time, less its waits for the device. */
  readonly scriptMs: number;
  /** The longest that a timer was held up. */
  readonly longestTaskMs: number;
}

const nextTimer = (): Promise<void> => new Promise((resolve) => setTimeout(resolve));

export async function hostCostOf(backend: Backend, job: () => Promise<unknown>): Promise<HostCost> {
  await backend.finish();
  await nextTimer();
  const [before, start] = [{ ...backend.traffic }, performance.now()];
  let [tickedAt, longestTaskMs] = [start, 0];
  const tick = (): void => {
    longestTaskMs = Math.max(longestTaskMs, performance.now() - tickedAt);
    tickedAt = performance.now();
  };
  const timer = setInterval(tick, 1);
  try {
    await job();
    await backend.finish();
    tick();
  } finally {
    clearInterval(timer);
  }
  const added = (name: keyof Traffic): number => backend.traffic[name] - before[name];
  return {
    readBacks: added('readBacks'),
    bytesRead: added('bytesRead'),
    bytesWritten: added('bytesWritten'),
    dispatches: added('dispatches'),
    allocations: added('allocations'),
    scriptMs: performance.now() - start - added('waitMs'),
    longestTaskMs,
  };
}

/** The host's share of a job on a mid-range GPU. The kernels' own time is not in it. */
export function estimatedMs({ readBacks, bytesRead, bytesWritten, dispatches, scriptMs }: HostCost): number {
  return (
    scriptMs + READ_BACK_MS * readBacks + (bytesRead + bytesWritten) / TRANSFER_BYTES_PER_MS + DISPATCH_MS * dispatches
  );
}
