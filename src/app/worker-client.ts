import { type Remote, wrap } from 'comlink';

/** A worker, whose service is called through Comlink. It is started when it is first needed. */
export class WorkerClient<Service> {
  private running?: { readonly worker: Worker; readonly service: Remote<Service>; readonly ended: AbortController };

  constructor(
    private readonly create: () => Worker,
    /** What it does, to end "The part of Thalweg that…". */
    private readonly purpose: string,
  ) {}

  start(): NonNullable<WorkerClient<Service>['running']> {
    if (this.running) return this.running;
    const worker = this.create();
    worker.onerror = () =>
      this.end(
        new Error(`The part of Thalweg that ${this.purpose} did not load. Check the connection, and try again.`),
      );
    this.running = { worker, service: wrap<Service>(worker), ended: new AbortController() };
    return this.running;
  }

  /** `signal` ends the worker at once, in the middle of a call too. */
  async call<T>(use: (service: Remote<Service>) => Promise<T>, signal?: AbortSignal): Promise<T> {
    signal?.throwIfAborted();
    const { service, ended } = this.start();
    const settled = new AbortController();
    return new Promise<T>((resolve, reject) => {
      signal?.addEventListener('abort', () => this.end(signal.reason), { signal: settled.signal });
      ended.signal.addEventListener('abort', () => reject(ended.signal.reason), { signal: settled.signal });
      use(service).then(resolve, reject);
    }).finally(() => settled.abort());
  }

  /** As `call`, and then the worker ends, which gives its memory back at once. */
  callOnce<T>(use: (service: Remote<Service>) => Promise<T>, signal?: AbortSignal): Promise<T> {
    return this.call(use, signal).finally(() => this.end());
  }

  end(reason?: unknown): void {
    this.running?.worker.terminate();
    this.running?.ended.abort(reason);
    this.running = undefined;
  }
}
