/** GDAL's program and data in Node, from the installed package. */
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';

export async function loadGdalFile(kind: 'wasm' | 'data'): Promise<ArrayBuffer> {
  const path = createRequire(import.meta.url).resolve(`gdal3.js/dist/package/gdal3WebAssembly.${kind}`);
  return (await readFile(path)).buffer;
}
