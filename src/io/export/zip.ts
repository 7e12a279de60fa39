import { InputError } from '../../core/errors.ts';
import type { Pieces } from '../formats/pieces.ts';

export interface ExportFile {
  readonly name: string;
  /** To be read to the end before the next file is asked for. */
  readonly pieces: Pieces;
}

/** Without the 64-bit extension, which fflate does not write, less a margin for the directory. */
const MAX_BYTES = 2 ** 32 - 2 ** 24;
const TEXT = /\.(asc|json|geojson|svg|txt)$/;

/** Text is deflated. The other formats are compressed already, or would gain little for the time. */
export async function* streamZip(files: AsyncIterable<ExportFile>): Pieces {
  const { Zip, ZipDeflate, ZipPassThrough } = await import('fflate');
  const ready: Uint8Array[] = [];
  let bytes = 0;
  const zip = new Zip((error, data) => {
    if (error) throw error;
    bytes += data.length;
    ready.push(data);
  });
  for await (const { name, pieces } of files) {
    const entry = TEXT.test(name) ? new ZipDeflate(name, { level: 1 }) : new ZipPassThrough(name);
    zip.add(entry);
    for await (const piece of pieces) {
      entry.push(piece);
      if (bytes > MAX_BYTES) throw new InputError('The archive would pass 4 GB. Export fewer layers at a time.');
      yield* ready.splice(0);
    }
    entry.push(new Uint8Array(), true);
  }
  zip.end();
  yield* ready;
}
