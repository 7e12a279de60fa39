import { ArchiveWriter } from './archive.ts';
import { type CaptureOptions, captureProject, type Work } from './capture.ts';
import { pack } from './parts.ts';

/** The pieces of a `.thalweg` file, in order. `packer` lets the app pack off its own thread. */
export async function projectFile(
  work: Work,
  options: Omit<CaptureOptions, 'wet' | 'changed'> = {},
  packer: (words: Uint32Array<ArrayBuffer>) => Promise<Uint8Array> = pack,
): Promise<Uint8Array<ArrayBuffer>[]> {
  const pieces: Uint8Array<ArrayBuffer>[] = [];
  const archive = new ArchiveWriter((bytes) => pieces.push(bytes));
  archive.end(
    await captureProject(work, async (name, words) => archive.add(name, await packer(words)), {
      ...options,
      wet: true,
    }),
  );
  return pieces;
}
