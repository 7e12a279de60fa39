/** The `.thalweg` file: a zip of `project.json` and the packed parts. */
import { strFromU8, strToU8, unzipSync, Zip, ZipPassThrough } from 'fflate';
import { InputError } from '../../core/errors.ts';
import { crc32 } from '../formats/crc.ts';
import { damagedProject, type Project, readManifest } from './manifest.ts';
import { unpack } from './parts.ts';

const MANIFEST = 'project.json';
const MAX_ENTRY_BYTES = 64 * 2 ** 20;
/** Of the zip's end record, and of an entry's record in its index, without their texts. */
const END_BYTES = 22;
const RECORD_BYTES = 46;
const END_MARK = 0x06054b50;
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

/** The checksum that the zip's index gives for its entry of this rank. fflate neither checks nor tells it. */
function statedChecksum(bytes: Uint8Array, rank: number): number {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const [short, word] = [
    (at: number): number => view.getUint16(at, true),
    (at: number): number => view.getUint32(at, true),
  ];
  let end = bytes.length - END_BYTES;
  while (word(end) !== END_MARK) end--;
  // With the 64-bit extension, a locator before the end record points to a longer one.
  const extended = word(end + 16) === 0xffffffff;
  let record = extended ? word(word(end - 12) + 48) : word(end + 16);
  for (let i = 0; i < rank; i++) record += RECORD_BYTES + short(record + 28) + short(record + 30) + short(record + 32);
  return word(record + 16);
}

function entryOf(bytes: Uint8Array, wanted: string): Uint8Array<ArrayBuffer> | undefined {
  let [seen, rank] = [0, -1];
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
    // Whatever count the index claims, it has no room for more.
    if (++seen > bytes.length / RECORD_BYTES) throw damagedProject('its index is false');
    if (name !== wanted || rank >= 0) return false;
    if (Math.max(size, originalSize) > MAX_ENTRY_BYTES) throw damagedProject(`${name} claims to be larger than 64 MiB`);
    if (compression !== 0)
      throw new InputError(
        'The project has been zipped again with compression. Zip it with none (zip -0), or open the original.',
      );
    rank = seen - 1;
    return true;
  };
  try {
    const entry = unzipSync(bytes, { filter })[wanted] as Uint8Array<ArrayBuffer> | undefined;
    if (entry && crc32(entry) !== statedChecksum(bytes, rank)) throw damagedProject(`${wanted} fails its checksum`);
    return entry;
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
