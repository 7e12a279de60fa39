/** The `.thalweg` file: a zip of `project.json` and the packed parts. */
import { InputError } from '../../core/errors.ts';
import { utf8 } from '../formats/pieces.ts';
import { loadZipReader, loadZipWriter } from '../formats/zip-library.ts';
import { damagedProject } from './damaged.ts';
import { type Project, readManifest } from './manifest.ts';
import { unpack } from './parts.ts';

const MANIFEST = 'project.json';
const MAX_ENTRY_BYTES = 64 * 2 ** 20;
/** A fixed date, so that the same project is the same bytes. */
const WRITING = { level: 0, lastModDate: new Date(2000, 0, 1, 12), extendedTimestamp: false, useWebWorkers: false };

/** Hands `write` the file's bytes in order. `fill` adds the parts, and then gives the manifest. */
export async function writeArchive(
  write: (bytes: Uint8Array<ArrayBuffer>) => void,
  fill: (add: (name: string, bytes: Uint8Array) => Promise<void>) => Promise<string>,
): Promise<void> {
  const { Uint8ArrayReader, ZipWriter } = await loadZipWriter();
  const zip = new ZipWriter(new WritableStream({ write: (bytes) => void write(bytes) }), WRITING);
  const add = async (name: string, bytes: Uint8Array): Promise<void> => {
    if (bytes.length > MAX_ENTRY_BYTES)
      throw new InputError(`The project cannot be saved: its ${name} is larger than 64 MiB.`);
    await zip.add(name, new Uint8ArrayReader(bytes));
  };
  await add(MANIFEST, utf8(await fill(add)));
  await zip.close();
}

export async function openArchive(bytes: Uint8Array): Promise<Project> {
  const { Uint8ArrayReader, Uint8ArrayWriter, ZipReader } = await loadZipReader();
  const reader = new ZipReader(new Uint8ArrayReader(bytes), {
    useWebWorkers: false,
    checkSignature: true,
    strictness: 'tolerant',
  });
  const entries = await reader.getEntries().catch(() => Promise.reject(damagedProject('it is not a whole zip file')));
  const read = async (name: string): Promise<Uint8Array<ArrayBuffer>> => {
    const entry = entries.find(({ filename }) => filename === name);
    if (!entry || entry.directory) throw damagedProject(`it has no ${name}`);
    if (entry.uncompressedSize > MAX_ENTRY_BYTES) throw damagedProject(`${name} claims to be larger than 64 MiB`);
    return entry
      .getData(new Uint8ArrayWriter())
      .catch(() => Promise.reject(damagedProject(`${name} fails its checksum`)));
  };
  return {
    manifest: readManifest(new TextDecoder().decode(await read(MANIFEST))),
    part: async (name, words) => unpack(name, await read(name), words),
  };
}
