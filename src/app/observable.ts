/** Observable state. Whatever reads it inside `watch` or `whenChanged` is run again after it changes. */
import { effectScope, shallowReactive, watch as watchReactive } from '@vue/reactivity';

/** Makes the object's own properties observable, and not what lies within their values. */
export function observable<T extends object>(object: T): T {
  return shallowReactive(object);
}

/** Every field of a subclass is observable. */
export class Observable {
  constructor() {
    // biome-ignore lint/correctness/noConstructorReturn: a subclass's `this` must be the observed object.
    return observable(this);
  }
}

/** Waits for the code that made a change to end, so that a half-made change is never seen. */
function soon(): (job: () => void, first: boolean) => void {
  let queued = false;
  return (job, first) => {
    if (first) return job();
    if (queued) return;
    queued = true;
    queueMicrotask(() => {
      queued = false;
      job();
    });
  };
}

/** Runs `update` now, and again after each change to anything that it read. */
export function watch(update: () => unknown): void {
  watchReactive(() => void update(), null, { scheduler: soon() });
}

/** Runs `then` whenever one of the values that `read` gives is another than before. */
export function whenChanged(read: () => readonly unknown[], then: () => unknown): void {
  const compare = (now: readonly unknown[], before: readonly unknown[]): void => {
    if (now.some((value, index) => !Object.is(value, before[index]))) then();
  };
  watchReactive(read, compare, { scheduler: soon() });
}

/** Gives what stops every watch that `build` starts. */
export function stoppable(build: () => void): () => void {
  const scope = effectScope(true);
  scope.run(build);
  return () => scope.stop();
}
