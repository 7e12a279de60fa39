/** Runs tasks one at a time, in the order that they were added. A task that fails does not stop the next. */
export class Queue {
  private tail: Promise<unknown> = Promise.resolve();

  add<T>(task: () => T | Promise<T>): Promise<T> {
    const result = this.tail.then(task);
    this.tail = result.catch(() => undefined);
    return result;
  }
}
