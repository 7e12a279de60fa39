/** Unpacks ZIP and gzip files in memory, up to the size of the largest file that can be read. */

import { InputError, messageOf } from '../../core/errors.ts';
import { joinPieces } from './pieces.ts';
import { damaged, type InputFile, MAX_FILE_BYTES, startsWith } from './raster.ts';
import { loadZipReader } from './zip-library.ts';

const ZIP = 'PK\x03\x04';
const GZIP = '\x1f\x8b\x08';

/** The codes of a RAW file can spell a signature. */
export function isArchive({ name, bytes }: InputFile): boolean {
  return (startsWith(bytes, ZIP) || startsWith(bytes, GZIP)) && !/\.(raw|r8|r16|r32)$/i.test(name);
}

function tooLarge(): InputError {
  return new InputError(
    `The archive unpacks to more than the ${MAX_FILE_BYTES / 1e9} GB that can be read. Unpack it, and open fewer files or compress them as GeoTIFFs.`,
  );
}

async function* gunzip(bytes: Uint8Array, most: number): AsyncGenerator<Uint8Array> {
  const reader = new Blob([bytes as BlobPart]).stream().pipeThrough(new DecompressionStream('gzip')).getReader();
  for (let length = 0; ; ) {
    const { value } = await reader.read();
    if (!value) return;
    length += value.length;
    if (length > most) throw tooLarge();
    yield value;
  }
}

async function unzip(bytes: Uint8Array, wanted: (name: string) => boolean, most: number): Promise<InputFile[]> {
  const { Uint8ArrayReader, Uint8ArrayWriter, ZipReader } = await loadZipReader();
  // Many writers give an entry's two headers different flags.
  const options = { useWebWorkers: false, checkSignature: true, strictness: 'tolerant' } as const;
  const reader = new ZipReader(new Uint8ArrayReader(bytes), options);
  const entries = (await reader.getEntries()).flatMap((entry) =>
    !entry.directory && wanted(entry.filename) ? [entry] : [],
  );
  if (entries.some(({ encrypted }) => encrypted)) {
    throw new InputError('The ZIP archive has a password. Unpack it, and open the heightmap inside.');
  }
  if (entries.reduce((sum, { uncompressedSize }) => sum + uncompressedSize, 0) > most) throw tooLarge();
  const files: InputFile[] = [];
  for (const entry of entries) files.push({ name: entry.filename, bytes: await entry.getData(new Uint8ArrayWriter()) });
  return files;
}

/** `heldBytes` have been unpacked already. `single` is true of gzip, which holds one file of any name. */
export async function unpack(
  { name, bytes }: InputFile,
  wanted: (name: string) => boolean,
  heldBytes: number,
): Promise<{ files: InputFile[]; single: boolean }> {
  const single = startsWith(bytes, GZIP);
  const most = MAX_FILE_BYTES - heldBytes;
  try {
    if (!single) return { files: await unzip(bytes, wanted, most), single };
    return { files: [{ name: name.replace(/\.gz$/i, ''), bytes: await joinPieces(gunzip(bytes, most)) }], single };
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw damaged(single ? 'gzip' : 'ZIP', `it cannot be unpacked (${messageOf(error).toLowerCase() || 'bad data'})`);
  }
}
