import { InputError } from '../../core/errors.ts';
import type { Pieces } from '../formats/pieces.ts';
import { loadZipWriter } from '../formats/zip-library.ts';

export interface ExportFile {
  readonly name: string;
  /** To be read to the end before the next file is asked for. */
  readonly pieces: Pieces;
}

/** Without the 64-bit extension, which some programs cannot read, less a margin for the directory. */
const MAX_BYTES = 2 ** 32 - 2 ** 24;
const TEXT = /\.(asc|csv|json|geojson|svg|txt)$/;

/** Text is deflated. The other formats are compressed already, or would gain little for the time. */
export async function* streamZip(files: AsyncIterable<ExportFile>): Pieces {
  const { ZipWriter } = await loadZipWriter();
  const ready: Uint8Array[] = [];
  let bytes = 0;
  const write = (piece: Uint8Array): void => {
    bytes += piece.length;
    ready.push(piece);
  };
  const zip = new ZipWriter(new WritableStream({ write }), { useWebWorkers: false, zip64: false });
  for await (const { name, pieces } of files) {
    const { readable, writable } = new TransformStream<Uint8Array>();
    const writer = writable.getWriter();
    const added = zip.add(name, readable, TEXT.test(name) ? {} : { level: 0 });
    for await (const piece of pieces) {
      // A piece may be a view of a layer, which is soon discarded.
      await Promise.race([writer.write(piece.slice()), added]);
      if (bytes > MAX_BYTES) throw new InputError('The archive would pass 4 GB. Export fewer layers at a time.');
      yield* ready.splice(0);
    }
    await Promise.all([writer.close(), added]);
  }
  await zip.close();
  yield* ready;
}
