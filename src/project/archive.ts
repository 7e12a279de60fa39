/** The `.thalweg` file: a zip of `project.json` and the packed parts. */
import { strFromU8, strToU8, unzipSync, Zip, ZipPassThrough } from 'fflate';
import { InputError } from '../core/errors.ts';
import { damagedProject, type Project, readManifest } from './manifest.ts';
import { unpack } from './parts.ts';

const MANIFEST = 'project.json';
const MAX_ENTRY_BYTES = 64 * 2 ** 20;
/** A fixed date, so that the same project is the same bytes. */
const DATE = '2000-01-01T12:00:00';

/** Hands out the file's bytes in order, as the parts come. */
export class ArchiveWriter {
  private readonly zip: Zip;

  constructor(write: (bytes: Uint8Array<ArrayBuffer>) => void) {
    this.zip = new Zip((error, bytes) => {
      if (error) throw error;
      write(bytes as Uint8Array<ArrayBuffer>);
    });
  }

  add(name: string, bytes: Uint8Array): void {
    if (bytes.length > MAX_ENTRY_BYTES)
      throw new InputError(`The project cannot be saved: its ${name} is larger than 64 MiB.`);
    const entry = Object.assign(new ZipPassThrough(name), { mtime: DATE });
    this.zip.add(entry);
    entry.push(bytes, true);
  }

  end(manifest: string): void {
    this.add(MANIFEST, strToU8(manifest));
    this.zip.end();
  }
}

function entryOf(bytes: Uint8Array, wanted: string): Uint8Array<ArrayBuffer> | undefined {
  let [seen, found] = [0, false];
  const filter = ({
    name,
    size,
    originalSize,
    compression,
  }: {
    name: string;
    size: number;
    originalSize: number;
    compression: number;
  }): boolean => {
    // An entry takes 46 bytes of the index at least, whatever count the index claims.
    if (++seen > bytes.length / 46) throw damagedProject('its index is false');
    if (name !== wanted || found) return false;
    if (Math.max(size, originalSize) > MAX_ENTRY_BYTES) throw damagedProject(`${name} claims to be larger than 64 MiB`);
    if (compression !== 0)
      throw new InputError(
        'The project has been zipped again with compression. Zip it with none (zip -0), or open the original.',
      );
    found = true;
    return true;
  };
  try {
    return unzipSync(bytes, { filter })[wanted] as Uint8Array<ArrayBuffer> | undefined;
  } catch (error) {
    throw error instanceof InputError ? error : damagedProject('it is not a whole zip file');
  }
}

export function openArchive(bytes: Uint8Array): Project {
  const entry = (name: string): Uint8Array<ArrayBuffer> => {
    const found = entryOf(bytes, name);
    if (!found) throw damagedProject(`it has no ${name}`);
    return found;
  };
  return {
    manifest: readManifest(strFromU8(entry(MANIFEST))),
    part: async (name, words) => unpack(name, entry(name), words),
  };
}
