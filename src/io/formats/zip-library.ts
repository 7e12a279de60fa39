/** zip.js, loaded on demand. This build of it has no codec of its own, and uses the platform's. */
export function loadZip(): Promise<typeof import('@zip.js/zip.js/lib/zip-core-custom.js')> {
  return import('@zip.js/zip.js/lib/zip-core-custom.js');
}
