/** Plans and shapes worlds off the page's thread. Their passes run on the page's GPU, or else here on the CPU. */
import { expose, transfer } from 'comlink';
import { type Command, CpuBackend, RemoteBackend } from '../api/backends.ts';
import { generate, type World } from '../api/index.ts';
import { drawPlates, type FullRecipe, type PlateRaster } from '../api/worlds.ts';
import { isOutOfMemory, messageOf } from '../core/errors.ts';

/** A world as plain data. */
export type PlainWorld = Omit<World, 'plan'>;

export interface WorldRequest {
  readonly recipe: FullRecipe;
  readonly sliceMs: number;
  /** Absent if the page has no GPU. */
  readonly gpu?: { readonly adapter: string; readonly software: boolean };
}

/** What the worker calls on the page. */
export interface WorldPage {
  execute(commands: readonly Command[]): Promise<unknown>;
  onProgress(done: number): void;
  onPreview(preview: PlainWorld): Promise<void>;
}

let running = new AbortController();

const service = {
  async generate(
    { recipe, sliceMs, gpu }: WorldRequest,
    page: WorldPage,
  ): Promise<{ world: PlainWorld; plates: PlateRaster } | { noRoom: string }> {
    running = new AbortController();
    const backend = gpu
      ? new RemoteBackend((commands) => page.execute(commands), gpu.adapter, gpu.software)
      : new CpuBackend();
    try {
      const { plan, ...world } = await generate(backend, recipe, {
        sliceMs,
        signal: running.signal,
        onProgress: (done) => page.onProgress(done),
        onPreview: ({ plan: _, ...preview }) => page.onPreview(transfer(preview, [preview.heights.buffer])),
      });
      return transfer({ world, plates: drawPlates(plan) }, [world.heights.buffer]);
    } catch (error) {
      if (isOutOfMemory(error)) return { noRoom: messageOf(error) };
      throw error;
    }
  },
  cancel: (): void => running.abort(),
};

export type WorldService = typeof service;
expose(service);
