/**
 * While it waits for the device, Dawn polls on every turn of Node's event loop, which burns a whole core: one that a
 * software driver needs. So each turn of a wait sleeps a little, in proportion to how long the wait has been.
 */
const NAP_SHARE = 1 / 16;
const MIN_NAP_MS = 0.05;
const MAX_NAP_MS = 1;
const never = new Int32Array(new SharedArrayBuffer(4));

export function napThrough<T>(wait: Promise<T>): Promise<T> {
  const start = performance.now();
  let next: NodeJS.Immediate;
  const nap = (): void => {
    Atomics.wait(never, 0, 0, Math.min(MIN_NAP_MS + NAP_SHARE * (performance.now() - start), MAX_NAP_MS));
    next = setImmediate(nap).unref();
  };
  next = setImmediate(nap).unref();
  return wait.finally(() => clearImmediate(next));
}
