/**
 * While it waits for the device, Dawn polls on every turn of Node's event loop, which takes a whole core that a
 * software driver needs. So each turn of a wait blocks the thread for up to 1 ms, in proportion to the wait so far.
 */
const SLEEP_SHARE = 1 / 16;
const MIN_SLEEP_MS = 0.05;
const MAX_SLEEP_MS = 1;
const never = new Int32Array(new SharedArrayBuffer(4));

export function throttlePollingDuring<T>(wait: Promise<T>): Promise<T> {
  const start = performance.now();
  let next: NodeJS.Immediate;
  const sleep = (): void => {
    Atomics.wait(never, 0, 0, Math.min(MIN_SLEEP_MS + SLEEP_SHARE * (performance.now() - start), MAX_SLEEP_MS));
    next = setImmediate(sleep).unref();
  };
  next = setImmediate(sleep).unref();
  return wait.finally(() => clearImmediate(next));
}
