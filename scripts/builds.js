// The parts of the package. A checkout's command line is made of the same parts.
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));

/** The licences of the packages that a bundle holds. */
const license = { fileName: 'licenses.txt' };

async function build(config) {
  const vite = await import('vite');
  await vite.build({ root: ROOT, logLevel: 'error', ...config });
}

/** `cli.mjs`, and the library as `node.mjs`. They import the package's dependencies. */
export function buildForNode(outDir) {
  return build({
    configFile: false,
    publicDir: false,
    ssr: { noExternal: ['wgsl-preprocessor'] },
    build: {
      ssr: true,
      outDir,
      license,
      emptyOutDir: false,
      rolldownOptions: {
        input: { cli: 'src/cli/main.ts', node: 'src/node/index.ts' },
        output: {
          entryFileNames: '[name].mjs',
          // Side by side, so that `serve` finds the app from whichever it is in.
          chunkFileNames: '[name]-[hash].mjs',
          postBanner: ({ name }) => (name === 'cli' ? '#!/usr/bin/env node' : ''),
        },
      },
    },
  });
}

/** The library as `index.js`. It imports only its own chunks, so one line of an import map is enough. */
export function buildForBrowser(outDir) {
  return build({
    configFile: false,
    publicDir: false,
    base: './',
    build: { outDir, license, lib: { entry: 'src/api/index.ts', formats: ['es'], fileName: 'index' } },
  });
}

export function buildApp(outDir) {
  return build({ build: { outDir, license } });
}

/** The library's declarations, without the members that are marked internal. */
export async function buildTypes(outDir) {
  const tsc = join(ROOT, 'node_modules', 'typescript', 'bin', 'tsc');
  const args = [tsc, '--project', join(ROOT, 'scripts', 'tsconfig.types.json'), '--outDir', outDir];
  await promisify(execFile)(process.execPath, args).catch(({ stdout, message }) => {
    throw new Error(stdout || message);
  });
}
