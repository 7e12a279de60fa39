import { ArchiveWriter } from './archive.ts';
import { type CaptureOptions, captureProject, type MapWithSource, type PartSink } from './capture.ts';
import { pack } from './parts.ts';

type FileOptions = Omit<CaptureOptions, 'wet' | 'earlier'>;

/** Hands `write` the pieces of a `.thalweg` file, in order. `packer` lets the app pack off its own thread. */
export async function streamProject(
  work: MapWithSource,
  write: (piece: Uint8Array<ArrayBuffer>) => void,
  options: FileOptions = {},
  packer: (words: Uint32Array<ArrayBuffer>) => Promise<Uint8Array> = pack,
): Promise<void> {
  const archive = new ArchiveWriter(write);
  const sink: PartSink = async (name, words) => archive.add(name, await packer(words));
  archive.end(await captureProject(work, sink, { ...options, wet: true }));
}

export async function projectFile(work: MapWithSource, options?: FileOptions): Promise<Uint8Array<ArrayBuffer>[]> {
  const pieces: Uint8Array<ArrayBuffer>[] = [];
  await streamProject(work, (piece) => pieces.push(piece), options);
  return pieces;
}
