/** Saves a map with all that it holds as a `.thalweg` file, and opens one again. */

import type { Backend } from '../../compute/backend.ts';
import type { JobOptions } from '../../compute/scheduler.ts';
import { checkArgument } from '../../core/arguments.ts';
import { sameSize } from '../../core/grid.ts';
import type { MapWithSource } from '../../engine/build.ts';
import { Terrain } from '../../engine/terrain.ts';
import { joinPieces } from '../formats/pieces.ts';
import { openArchive, writeArchive } from './archive.ts';
import { type CaptureOptions, captureProject } from './capture.ts';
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
  checkArgument(
    typeof map?.name === 'string' && map.terrain instanceof Terrain && map.source?.heights instanceof Float32Array,
    'saveProject',
    '{ name, terrain, source }: a text, a Terrain, and the heightmap that it began as',
  );
  const { grid } = map.terrain;
  checkArgument(
    sameSize(map.source.grid ?? grid, grid) && map.source.heights.length === grid.width * grid.height,
    'saveProject',
    `a source of the terrain’s size, ${grid.width}×${grid.height}`,
  );
  const pieces: Uint8Array[] = [];
  await streamProject(map, (piece) => pieces.push(piece), options);
  return joinPieces(pieces);
}

export async function openProject(
  backend: Backend,
  bytes: Uint8Array | ArrayBuffer,
  job: JobOptions = {},
): Promise<MapWithSource> {
  checkArgument(
    backend?.kind && (bytes instanceof Uint8Array || bytes instanceof ArrayBuffer),
    'openProject',
    'a backend that has been opened, and the file’s bytes as a Uint8Array or an ArrayBuffer',
  );
  return restoreProject(backend, await openArchive(bytes instanceof Uint8Array ? bytes : new Uint8Array(bytes)), job);
}
