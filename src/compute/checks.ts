/**
 * A loop of kernels cannot know that it has finished without a read-back. Work that can be done over may go on without
 * waiting for that, and read all of its loops' states together at the end.
 */
import type { Deferred } from './field.ts';

/** Each says whether one loop had finished. */
export type Checks = Deferred<boolean>[];

/**
 * Does `work` with its checks deferred. If one fails, which is rare, it calls `undo` and does the work again without, so
 * that each loop waits for its own.
 */
export async function optimistically<T>(
  work: (checks?: Checks) => Promise<T>,
  undo: (result: T) => unknown,
): Promise<T> {
  const checks: Checks = [];
  const result = await work(checks);
  if ((await Promise.all(checks.map((check) => check()))).every(Boolean)) return result;
  await undo(result);
  return work();
}
