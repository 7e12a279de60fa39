/** The part of zip.js that writes, as a chunk of its own, since the app fetches it at every visit. */
export { Uint8ArrayReader, ZipWriter } from '@zip.js/zip.js/lib/zip-core-custom.js';
