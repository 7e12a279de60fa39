import { proxy } from 'comlink';
import { BackendHost } from '../api/backends.ts';
import { withPatchClasses } from '../api/editing.ts';
import type { Backend, JobOptions } from '../api/index.ts';
import type { FullRecipe, PlateRaster } from '../api/worlds.ts';
import { TooLargeError } from '../core/errors.ts';
import { WorkerClient } from './worker-client.ts';
import type { PlainWorld, WorldPage, WorldService } from './worlds.worker.ts';

export interface WorldJob extends Required<JobOptions> {
  readonly sliceMs: number;
  onPreview(preview: PlainWorld): Promise<void>;
}

/** Generates worlds in a worker. The worker is kept, through a cancel too, so that the next needs no network. */
export class WorldMaker extends WorkerClient<WorldService> {
  constructor() {
    super(() => new Worker(new URL('./worlds.worker.ts', import.meta.url), { type: 'module' }), 'makes worlds');
  }

  async generate(
    backend: Backend,
    recipe: FullRecipe,
    { signal, sliceMs, onProgress, onPreview }: WorldJob,
  ): Promise<{ world: PlainWorld; plates: PlateRaster }> {
    signal.throwIfAborted();
    const host = new BackendHost(backend);
    let previewed = Promise.resolve();
    const page: WorldPage = {
      execute: (commands) => host.execute(commands),
      onProgress: (done) => void (signal.aborted || onProgress(done)),
      onPreview: (preview) => {
        previewed = signal.aborted ? previewed : onPreview(preview);
        return previewed;
      },
    };
    const gpu = backend.kind === 'gpu' ? { adapter: backend.adapter, software: backend.software } : undefined;
    try {
      const made = await this.call(
        (service) =>
          new Promise<Awaited<ReturnType<WorldService['generate']>>>((resolve, reject) => {
            signal.addEventListener('abort', () => reject(signal.reason));
            service.generate({ recipe, sliceMs, gpu }, proxy(page)).then(resolve, reject);
          }),
      );
      if ('noRoom' in made) throw new TooLargeError(made.noRoom);
      return { ...made, world: { ...made.world, waterways: withPatchClasses(made.world.waterways) } };
    } catch (error) {
      if (signal.aborted) void this.start().service.cancel();
      // A preview's failure is the cause, and its own error has its class.
      await previewed;
      throw host.errors.get((error as Error).message) ?? error;
    } finally {
      await host.close();
    }
  }
}
