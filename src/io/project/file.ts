/** Saves a map with all that it holds as a `.thalweg` file, and opens one again. */
import type { Backend } from '../../compute/backend.ts';
import type { JobOptions } from '../../compute/scheduler.ts';
import { joinPieces } from '../formats/pieces.ts';
import { openArchive, writeArchive } from './archive.ts';
import { type CaptureOptions, captureProject, type MapWithSource } from './capture.ts';
import { pack } from './parts.ts';
import { restoreProject } from './restore.ts';

export interface SaveOptions extends Pick<CaptureOptions, 'app' | keyof JobOptions> {
  /** Lets the app pack off its own thread. */
  readonly packer?: (words: Uint32Array<ArrayBuffer>) => Promise<Uint8Array>;
}

/** Hands `write` the pieces of the file, in order. */
export function streamProject(
  map: MapWithSource,
  write: (piece: Uint8Array<ArrayBuffer>) => void,
  { packer = pack, ...options }: SaveOptions = {},
): Promise<void> {
  return writeArchive(write, (add) =>
    captureProject(map, async (name, words) => add(name, await packer(words)), { ...options, wet: true }),
  );
}

export async function saveProject(map: MapWithSource, options?: SaveOptions): Promise<Uint8Array<ArrayBuffer>> {
  const pieces: Uint8Array[] = [];
  await streamProject(map, (piece) => pieces.push(piece), options);
  return joinPieces(pieces);
}

export async function openProject(backend: Backend, bytes: Uint8Array, job: JobOptions = {}): Promise<MapWithSource> {
  return restoreProject(backend, await openArchive(bytes), job);
}
