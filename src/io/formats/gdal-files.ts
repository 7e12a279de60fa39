/** GDAL's program and data in a browser, from beside the bundle. Node has `node/gdal-files.ts`. */
import data from 'gdal3.js/dist/package/gdal3WebAssembly.data?url&no-inline';
import wasm from 'gdal3.js/dist/package/gdal3WebAssembly.wasm?url&no-inline';

export async function loadGdalFile(kind: 'wasm' | 'data'): Promise<ArrayBuffer> {
  const response = await fetch({ wasm, data }[kind]).catch(() => undefined);
  if (!response?.ok) throw new Error('GDAL, which this file needs, did not load. Check the connection, and try again.');
  return response.arrayBuffer();
}
