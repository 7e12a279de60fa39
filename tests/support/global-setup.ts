import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build, preview } from 'vite';
import { findBrowser, launchBrowser } from './find-browser.ts';

/** Builds the app and the lab page, serves them from a deep path on loopback, and starts one Chrome for all files. */
export default async function setup(project) {
  // The command line looks for a software driver beside the browser.
  process.env.CHROME_PATH = findBrowser();
  const outDir = mkdtempSync(join(tmpdir(), 'thalweg-site-'));
  await build({ logLevel: 'error', build: { outDir, emptyOutDir: true } });
  await build({
    logLevel: 'error',
    build: { outDir, emptyOutDir: false, minify: false, rolldownOptions: { input: 'tests/support/lab.html' } },
  });
  const server = await preview({ base: '/any/path/', build: { outDir }, preview: { host: '127.0.0.1', port: 0 } });
  const browser = await launchBrowser();
  project.provide('site', server.resolvedUrls.local[0]);
  project.provide('browser', browser.wsEndpoint());
  return async () => {
    await browser.close();
    await server.close();
    rmSync(outDir, { recursive: true });
  };
}
