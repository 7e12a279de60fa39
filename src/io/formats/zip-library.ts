/** zip.js, loaded on demand. This build of it has no codec of its own, and uses the platform's. */

export function loadZipReader(): Promise<typeof import('./zip-reader.ts')> {
  return import('./zip-reader.ts');
}

export function loadZipWriter(): Promise<typeof import('./zip-writer.ts')> {
  return import('./zip-writer.ts');
}
